"""Files, and changes to files, as REST spells them."""

from base64 import b64decode, b64encode

from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.git import as_bytes
from conformance.client.redaction import show
from conformance.errors import Violation

# One of each kind, to the files that `notes` starts with.
THREE_CHANGES = {"new.md": "New\n", "notes.md": "Not on Fridays\n", "ops/rota.md": None}


def file_body(content: str | bytes, **fields: str) -> dict[str, str]:
    """The request that writes a file."""
    return {"message": "Write a note", "content": b64encode(as_bytes(content)).decode(), **fields}


def content_of(file: Doc) -> bytes:
    try:
        return b64decode(file.text("content"))
    except ValueError:
        raise Violation('"content" to be Base64', show(file["content"])) from None


def expect_three_changes(files: list[Doc]) -> None:
    expect("the changes", [(file["filename"], file["status"]) for file in files]).holds_exactly(
        [("new.md", "added"), ("notes.md", "modified"), ("ops/rota.md", "removed")]
    )
