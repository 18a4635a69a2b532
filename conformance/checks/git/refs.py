"""Branches, tags and refs through REST, checked against Git."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from conformance.checks.git.notes import (
    FILES,
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.git.tricks import REF_TRICKS
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_offered
from conformance.client.reply import Reply
from conformance.errors import holding_to, setting_up
from conformance.model.files import blob_sha


def _create(notes: Notes, ref: str, sha: str) -> Reply:
    return notes.http.post(f"{notes.repo.path}/git/refs", json={"ref": ref, "sha": sha})


@pytest.mark.requirement("GIT-043", "GIT-903")
def test_refs_are_read_by_name_and_by_prefix(notes: Notes) -> None:
    (draft,) = notes.branch_off("draft", {"draft.md": "A draft"})
    notes.work.push("HEAD:refs/heads/draft-2", "HEAD:refs/tags/draft")

    ref = notes.http.get(f"{notes.repo.path}/git/ref/heads/draft").doc()
    matching = notes.http.get(f"{notes.repo.path}/git/matching-refs/heads/dra").docs()

    expect_offered("GIT-903", ref, {"ref": "refs/heads/draft"})
    expect_offered("GIT-903", ref.doc("object"), {"sha": draft})
    names = pluck(matching, "ref")
    with holding_to("GIT-903"):
        expect("the matches", names).lacks("refs/tags/draft")
    expect("the matches", names).holds_exactly(["refs/heads/draft", "refs/heads/draft-2"])
    notes.http.get(f"{notes.repo.path}/git/ref/heads/dra").expect(404)


@pytest.mark.requirement("GIT-047")
def test_an_unsound_ref_is_not_created(notes: Notes) -> None:
    for ref in REF_TRICKS:
        _create(notes, ref, notes.first).expect_refusal()
    for sha in ("1" * 40, blob_sha(FILES["notes.md"])):
        _create(notes, "refs/heads/draft", sha).expect_refusal()

    expect("the refs", notes.refs()).equals({notes.base_ref: notes.first})
    with setting_up("GIT-044"):
        _create(notes, "refs/heads/draft", notes.first).expect_ok()


@pytest.mark.requirement("GIT-048")
def test_a_conditional_read_sees_a_push(notes: Notes) -> None:
    paths = ("git/ref/heads/draft", "branches/draft", "contents/notes.md?ref=draft")
    urls = [f"{notes.repo.path}/{path}" for path in paths]
    # An old commit under a new name: its date says nothing of when the ref appeared.
    notes.work.commit({"notes.md": "Old"}, "Long ago", "--date=2001-02-03T04:05:06Z")
    since = {
        "If-Modified-Since": format_datetime(datetime.now(UTC) - timedelta(days=1), usegmt=True)
    }
    for url in urls:
        notes.http.get(url)  # Fills whatever cache there is with a 404.

    notes.work.push("HEAD:refs/heads/draft")

    conditional = {url: notes.http.get(url, headers=since) for url in urls}
    served = {url: reply for url in urls if (reply := notes.http.get(url)).ok}
    with setting_up("GIT-034"):
        expect("the routes that show the new branch", list(served)).differs_from([])
    for url in served:
        conditional[url].expect(200)

    notes.work.commit({"notes.md": "New"})
    notes.work.push("HEAD:refs/heads/draft")

    for url, old in served.items():
        fresh = notes.http.get(url, headers={"If-None-Match": old.headers.get("etag", '"none"')})
        expect("the reply after a push", fresh.expect(200).text).differs_from(old.text)
