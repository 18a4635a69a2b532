"""Shallow clones that end at a ref."""

import pytest

from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.client.expect import expect
from conformance.client.git import Store
from conformance.errors import holding_to


@pytest.mark.requirement("GIT-100", "GIT-903")
def test_a_clone_can_exclude_a_ref_but_not_an_unknown_one(notes: Notes) -> None:
    notes.work.push(f"{notes.first}:refs/tags/old")
    newest = notes.advance({"more.md": "More"})

    clone = notes.git.try_clone(notes.repo, Store.CODE, "--shallow-exclude=old").expect_ok()
    unknown = notes.git.try_clone(notes.repo, Store.CODE, "--shallow-exclude=nope")

    with holding_to("GIT-903"):
        expect("the commits", [commit.sha for commit in clone.log()]).equals([newest])
    expect("whether an unknown ref could be excluded", unknown.outcome.ok).equals(False)
