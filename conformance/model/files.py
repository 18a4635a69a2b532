"""What a path in a tree can hold. An ordinary text file is just its text."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha1

PLAIN, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"


@dataclass(frozen=True)
class Entry:
    mode: str
    content: bytes  # Of a link, its target. Of a submodule, its commit's sha.

    @property
    def sha(self) -> str:
        return self.content.decode() if self.mode == SUBMODULE else blob_sha(self.content)

    @property
    def is_binary(self) -> bool:
        return b"\0" in self.content

    @property
    def diffed(self) -> str:
        """The text that a diff compares."""
        if self.mode == SUBMODULE:
            return f"Subproject commit {self.sha}\n"
        return "" if self.is_binary else self.content.decode(errors="replace")


File = str | Entry
Files = Mapping[str, File]
Changes = Mapping[str, File | None]  # By path. None deletes the file.


def entry_of(file: File) -> Entry:
    return Entry(PLAIN, file.encode()) if isinstance(file, str) else file


def file_of(entry: Entry) -> File:
    with suppress(UnicodeDecodeError):
        if entry.mode == PLAIN and not entry.is_binary:
            return entry.content.decode()
    return entry


def object_id(kind: str, content: bytes) -> str:
    header = b"%b %d\0" % (kind.encode(), len(content))
    return sha1(header + content, usedforsecurity=False).hexdigest()


def blob_sha(content: str | bytes) -> str:
    """The name that `git hash-object` gives to `content`."""
    return object_id("blob", content.encode() if isinstance(content, str) else content)
