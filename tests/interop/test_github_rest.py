"""Our replies, our OpenAPI document and our citations, held against GitHub's description."""

import json
import re
import sys
from functools import cache

import pytest

from conformance.laws.faces.declared import faces
from conformance.spec.catalogue import catalogue
from conformance.spec.operations import operation_at, operations, resolved
from tests.commands import clawmem
from tests.interop import github_description as github
from tests.server.processes import running

SHARED = {it: theirs for it in operations().values() if (theirs := github.counterpart(it))}
# Not in the description, though clients call them. Extensions need no entry.
UNDESCRIBED = {
    "GET /organizations/{org_id}",
    "GET /repositories/{repository_id}",
    "GET /repos/{owner}/{repo}/contents",
    "GET /repos/{owner}/{repo}/git/matching-refs",
    "GET /repos/{owner}/{repo}/git/refs",
    "GET /repos/{owner}/{repo}/git/refs/{ref}",
    "GET /repos/{owner}/{repo}/raw/{path}",
    "POST /login/device/code",
    "POST /login/oauth/access_token",
}
# Where we are stricter, because the plugins read these: a label's name, and a comment's text.
STRICTER = {"labels[] may be string", "labels[].name may be absent", "body may be absent"}
_ITEM = re.compile(r"^\$(\.items)?(\[\])?\.")


@pytest.fixture(scope="module")
def replies(tmp_path_factory):
    """Of each operation's example, and of the areas that bring things into the most states."""
    folder = tmp_path_factory.mktemp("recorded")
    areas = [f"--area={area}" for area in ("repos", "issues", "orgs", "pulls")]
    command = sys.executable, "-m", "tests.interop.recording_server"
    with running(folder, command=command) as server:
        run = clawmem(folder, "run", "--target", server.url, "--requirement=CONTRACT-001", *areas)
    assert run.status == 0, run.out
    recorded = map(json.loads, (folder / "replies").read_bytes().splitlines())
    return [(operation_at(method, path), status, body) for method, path, status, body in recorded]


@cache
def reply_validator(operation, status):
    response = SHARED[operation]["responses"].get(str(status))
    assert response, f"GitHub never answers {operation} with {status}"
    return github.validator(github.json_schema(response) or {})


def test_real_replies_have_githubs_statuses_and_shapes(replies):
    shared = [reply for reply in replies if reply[0] in SHARED]
    faults = set()
    for operation, status, body in shared:
        validator = reply_validator(operation, status)
        if operation.id in ("users/get-by-id", "users/get-by-username"):
            body.pop("user_kind", None)  # ClawMem's own field, where GitHub allows no others.
        for error in validator.iter_errors(body) if body is not None else ():
            faults.add((operation.id, *error.instance_path, error.message[-200:]))

    assert faults == set()
    assert {operation for operation, _, _ in shared} == set(SHARED)
    issue = next(body for it, _, body in shared if it.id == "issues/get")
    assert not reply_validator(operations()["issues/get"], 200).is_valid(issue | {"user": "ann"})


def test_every_operation_is_githubs_or_an_extension():
    others = {str(it) for it in operations().values() if it not in SHARED and not it.is_extension}
    assert others == UNDESCRIBED


def test_each_face_has_the_fields_that_githubs_schema_requires():
    schemas = github.description()["components"]["schemas"]
    named = {name: face for name, face in faces().items() if name in schemas}
    assert len(named) >= 30
    for name, face in named.items():
        ours, required = {it for it in face.required if "." not in it}, schemas[name]["required"]
        assert ours <= set(required) <= {*ours, *face.usual.split()}, name


def test_every_cited_operation_is_githubs():
    sources = [source for requirement in catalogue().values() for source in requirement.sources]
    cited = {it.place for it in sources if (it.url or "").endswith("/rest-api-description")}
    assert cited
    assert cited - set(github.by_id()) == set()


def test_the_document_allows_every_reply_that_github_describes():
    found = set()
    for operation, theirs in SHARED.items():
        for status, response in theirs["responses"].items():
            if not status.startswith("2"):
                continue
            if status not in operation.definition["responses"]:
                found.add((operation.group, f"{operation.id} may answer {status}"))
            elif (ours := operation.reply_schema(status)) and (it := github.json_schema(response)):
                found |= {(operation.group, _ITEM.sub("", fault)) for fault in refused(it, ours)}
    assert {fault for _, fault in found} == STRICTER
    assert {group for group, fault in found if fault.startswith("body")} == {"comments"}


def test_github_takes_the_documents_examples():
    found = set()
    for operation, theirs in SHARED.items():
        if operation.body and (schema := github.json_schema(theirs.get("requestBody", {}))):
            errors = github.validator(schema).iter_errors(operation.body.get("example", {}))
            found |= {f"{operation.id}: {error.message}" for error in errors}
    assert found == set()


def choices(schema):
    """The plain schemas of which a value must meet one, each with a single type."""
    schema = resolved(schema)
    if parts := schema.get("allOf"):
        return choices(parts[0])
    if parts := schema.get("anyOf") or schema.get("oneOf"):
        return [choice for part in parts for choice in choices(part)]
    types = schema.get("type", "object" if "properties" in schema else [])
    return [schema | {"type": it} for it in ([types] if isinstance(types, str) else types)]


def refused(theirs, ours, place="$"):
    """What `theirs` allows and `ours` does not."""
    faults = []
    for given in choices(theirs):
        kinds = {given["type"], "number" if given["type"] == "integer" else None}
        fits = [refused_by(given, it, place) for it in choices(ours) if it["type"] in kinds]
        faults += min(fits, key=len, default=[f"{place} may be {given['type']}"])
    return faults


def refused_by(given, ours, place):
    if given["type"] == "array":
        return refused(given.get("items", {}), ours["items"], f"{place}[]")
    words = set(given.get("enum", ())) - set(ours["enum"]) if "enum" in ours else ()
    fields = given.get("properties", {})
    absent = set(ours.get("required", ())) - set(given.get("required", ()))
    return [
        *(f"{place} may be {word}" for word in words),
        *(f"{place}.{name} may be absent" for name in absent),
        *(
            fault
            for name, schema in ours.get("properties", {}).items()
            for fault in refused(fields.get(name, {}), schema, f"{place}.{name}")
        ),
    ]
