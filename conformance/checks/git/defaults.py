"""What a read gets when it names no file or no branch."""

import pytest

from conformance.checks.git.files import content_of
from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.client.expect import expect
from conformance.client.observe import expect_fields
from conformance.errors import Unsupported, holding_to


@pytest.mark.requirement("GIT-059", "GIT-903")
def test_the_default_branch_moves_and_stays(notes: Notes) -> None:
    path = notes.repo.path
    (tip,) = notes.branch_off("next", {"notes.md": "Next\n"})

    notes.http.patch(path, json={"default_branch": "next"}).expect_ok()
    notes.http.patch(path, json={"default_branch": "missing"}).expect(422)
    notes.http.delete(f"{path}/git/refs/heads/next").expect_refusal()
    notes.advance({"notes.md": "No longer the default\n"})

    expect_fields("the repository", notes.http.get(path).doc(), {"default_branch": "next"})
    file = content_of(notes.http.get(f"{path}/contents/notes.md").doc())
    with holding_to("GIT-903"):
        expect("the file", file).equals(b"Next\n")
    expect("the commit that a clone checks out", notes.clone().sha()).equals(tip)


@pytest.mark.requirement("GIT-082")
def test_git_and_rest_agree_on_the_default_branch(notes: Notes) -> None:
    (tip,) = notes.branch_off("next", {"notes.md": "Next\n"})
    path = notes.repo.path

    notes.http.patch(path, json={"default_branch": "next"}).if_offered("a new default branch")
    if notes.http.get(path).doc().get("default_branch") != "next":
        raise Unsupported("an edit does not change the default branch")

    expect("the commit that a clone checks out", notes.clone().sha()).equals(tip)
