"""Branches, tags and refs through REST, checked against Git."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial

import pytest

from conformance.checks.git.notes import (
    FILES,
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.git.tricks import REF_TRICKS
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.errors import setting_up
from conformance.model.history import blob_sha


def _create(notes: Notes, ref: str, sha: str) -> Reply:
    return notes.http.post(f"{notes.repo.path}/git/refs", json={"ref": ref, "sha": sha})


@pytest.mark.requirement("GIT-042")
def test_branches_and_tags_are_those_of_git(notes: Notes) -> None:
    notes.work.run("tag", "--annotate", "--message=First release", "v1")
    notes.work.push("v1")
    (draft,) = notes.branch_off("alice/draft", {"draft.md": "A draft"})

    def listed(kind: str) -> list[tuple[str, str]]:
        found = notes.http.get(f"{notes.repo.path}/{kind}").docs()
        return [(each.text("name"), each.text("commit.sha")) for each in found]

    expect("the branches", listed("branches")).holds_exactly(
        [(notes.base, notes.first), ("alice/draft", draft)]
    )
    expect("the tags", listed("tags")).equals([("v1", notes.first)])
    branch = notes.http.get(f"{notes.repo.path}/branches/alice/draft").doc()
    expect("the branch's commit", branch.text("commit.sha")).equals(draft)
    notes.http.get(f"{notes.repo.path}/branches/missing").expect(404)


@pytest.mark.requirement("GIT-043")
def test_refs_are_read_by_name_and_by_prefix(notes: Notes) -> None:
    (draft,) = notes.branch_off("draft", {"draft.md": "A draft"})
    notes.work.push("HEAD:refs/heads/draft-2", "HEAD:refs/tags/draft")

    ref = notes.http.get(f"{notes.repo.path}/git/ref/heads/draft").doc()
    matching = notes.http.get(f"{notes.repo.path}/git/matching-refs/heads/dra").docs()

    expect("the ref", [ref["ref"], ref.at("object.sha")]).equals(["refs/heads/draft", draft])
    expect("the matches", pluck(matching, "ref")).holds_exactly(
        ["refs/heads/draft", "refs/heads/draft-2"]
    )
    notes.http.get(f"{notes.repo.path}/git/ref/heads/dra").expect(404)


@pytest.mark.requirement("GIT-044")
def test_a_created_ref_shows_in_git(notes: Notes) -> None:
    tip = notes.advance({"more.md": "More"})
    created = dict.fromkeys(("refs/heads/alice/draft", "refs/tags/v1"), notes.first)

    for ref in created:
        _create(notes, ref, notes.first).expect_ok()
        _create(notes, ref, tip).expect_refusal()

    expect("the refs", notes.refs()).equals({notes.base_ref: tip, **created})


@pytest.mark.requirement("GIT-045")
def test_a_ref_moves_forward_unless_forced(notes: Notes) -> None:
    behind, ahead = notes.branch_off("source", {"a.md": "A"}, {"b.md": "B"})
    notes.work.push("HEAD:refs/heads/draft")
    move = partial(notes.http.patch, f"{notes.repo.path}/git/refs/heads/draft")

    move(json={"sha": ahead}).expect_ok()
    move(json={"sha": behind}).expect_refusal()
    move(json={"sha": behind, "force": False}).expect_refusal()
    expect("the branch", notes.refs().get("refs/heads/draft")).equals(ahead)
    move(json={"sha": behind, "force": True}).expect_ok()
    expect("the forced branch", notes.refs().get("refs/heads/draft")).equals(behind)


@pytest.mark.requirement("GIT-046")
def test_a_deleted_ref_goes_alone(notes: Notes) -> None:
    kept = (notes.base_ref, "refs/heads/alice/draft-2", "refs/tags/alice/draft")
    notes.work.push(*(f"HEAD:{ref}" for ref in ("refs/heads/alice/draft", *kept)))

    notes.http.delete(f"{notes.repo.path}/git/refs/heads/alice/draft").expect_ok()

    expect("the refs", notes.refs()).equals(dict.fromkeys(kept, notes.first))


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
