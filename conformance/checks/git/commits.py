"""Commits, comparisons, trees and blobs through REST, checked against Git."""

from datetime import UTC, datetime

import pytest

from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect


@pytest.mark.requirement("GIT-049")
def test_commits_are_listed_as_git_has_them(notes: Notes) -> None:
    authored = datetime.fromisoformat("2021-03-04T05:06:07+05:30")
    options = (f"--date={authored.isoformat()}", "--author=Zoë 記憶 <zoe@example.invalid>")
    sha = notes.work.commit({"more.md": "More"}, "Add more\n\nBecause 🐞", *options)
    committed = datetime.fromtimestamp(int(notes.work.run("log", "-1", "--format=%ct")), UTC)
    notes.work.push()

    listed = notes.http.get(f"{notes.repo.path}/commits").docs()

    expect("the commits", pluck(listed, "sha")).equals([sha, notes.first])
    commit = listed[0].doc("commit")
    expect("the parents", pluck(listed[0].docs("parents"), "sha")).equals([notes.first])
    expect("the message", commit.text("message").strip()).equals("Add more\n\nBecause 🐞")
    expect("the author", [commit.at("author.name"), commit.at("author.email")]).equals(
        ["Zoë 記憶", "zoe@example.invalid"]
    )
    expect("the author's date", commit.time("author.date")).equals(authored)
    expect("the committer's date", commit.time("committer.date")).equals(committed)


@pytest.mark.requirement("GIT-050")
def test_the_list_of_commits_is_filtered_and_paged(notes: Notes) -> None:
    rota, other = notes.branch_off(
        "draft", {"ops/rota.md": "Only Bob"}, {"ops-old/rota.md": "A decoy"}
    )

    def listed(**params: str | int) -> list[str]:
        return pluck(notes.http.get(f"{notes.repo.path}/commits", params=params).docs(), "sha")

    expect("the default branch's", listed()).equals([notes.first])
    expect("the draft's", listed(sha="draft")).equals([other, rota, notes.first])
    expect("a file's", listed(sha="draft", path="ops/rota.md")).equals([rota, notes.first])
    expect("the second page", listed(sha="draft", per_page=2, page=2)).equals([notes.first])


@pytest.mark.requirement("GIT-080")
def test_what_git_lacks_is_refused(alice: Agent) -> None:
    repo, unknown = alice.create_repo(auto_init=True), "1" * 40
    commits = f"{repo.path}/commits"
    tip = alice.http.get(commits).docs()[0].text("sha")

    for path in (
        f"commits/{unknown}",
        "commits?sha=missing",
        "branches/missing",
        f"compare/{tip}...missing",
        f"git/trees/{unknown}",
    ):
        alice.http.get(f"{repo.path}/{path}").expect(404, 422)
    alice.http.patch(f"{repo.path}/git/refs/heads/missing", json={"sha": tip}).expect(404, 422)
    alice.http.delete(f"{repo.path}/git/refs/heads/missing").expect(404, 422)
    alice.http.get(f"{alice.create_repo(auto_init=False).path}/commits").expect(409)
