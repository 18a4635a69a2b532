"""Closing keywords, in pull requests and in commits."""

import pytest

from reference_server.domain.issues.mentions import closed_issues


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("close #1 closes #2 closed #3 fix #4 fixes #5 fixed #6", [1, 2, 3, 4, 5, 6]),
        ("Resolve #1, RESOLVES: #2 (resolved:#3).", [1, 2, 3]),
        ("Fixes a/b#1 and fixes http://here/a/b/issues/2", [1, 2]),
        ("Fixes GH-1, #2", [1]),
        ("prefixes #1, fixing #2, fix the #3, fixes #4th, fixes http://there/a/b/issues/5", []),
        ("`fixes #1` <!-- fixes #2 --> fix `this` #3\n```\nfixes #4\n```", []),
    ],
)
def test_keywords(text, numbers):
    assert [it.number for it in closed_issues(text, "here")] == numbers


@pytest.fixture
def states(remote, work):
    """Three open issues, and a default branch."""
    work.commit({"a": "a"})
    work("push", "origin", "main", "main:other")
    for _ in range(3):
        remote.agent.remember()
    return lambda: [remote.get(f"/issues/{number}").json()["state"] for number in (1, 2, 3)]


def propose(remote, work, base, body):
    work("switch", "--create", "topic")
    work.commit({"b": "b"}, "Mend it\n\nCloses #2")
    work("push", "origin", "topic")
    remote.call("POST", "/pulls", title="Mend", head="topic", base=base, body=body)


@pytest.mark.parametrize("method", ["merge", "squash", "rebase", "push"])
def test_a_merge_closes_what_its_body_and_commits_name(remote, work, states, method):
    propose(remote, work, "main", "Fixes #1, as #3 suggests. Closes #4")
    assert states() == ["open"] * 3

    if method == "push":
        work("push", "origin", "topic:main")
    else:
        remote.call("PUT", "/pulls/4/merge", merge_method=method)

    assert states() == ["closed", "closed", "open"]
    assert remote.get("/pulls/4").json()["merged"]
    issue, [event] = remote.get("/issues/2").json(), remote.get("/issues/2/events").json()
    assert (issue["state_reason"], issue["closed_by"]["login"]) == ("completed", remote.login)
    assert "Closes #2" in remote.get(f"/git/commits/{event['commit_id']}").json()["message"]


def test_another_base_closes_nothing(remote, work, states):
    propose(remote, work, "other", "Fixes #1")
    assert remote.call("PUT", "/pulls/4/merge").json()["merged"]
    assert states() == ["open"] * 3


def test_a_commit_closes_once_by_any_route(remote, work, states):
    work.commit({}, "Fix #1")
    work("push", "origin", "main")
    remote.call("PATCH", "/issues/1", state="open")
    sha = work.commit({}, "Fix #2")
    work("push", "origin", "main:other")

    remote.call("PATCH", "/git/refs/heads/main", sha=sha)
    remote.call("PUT", "/contents/c", message="Fix #3", content="")

    assert states() == ["open", "closed", "closed"]


@pytest.mark.parametrize(("level", "state"), [("read", "open"), ("write", "closed")])
def test_closing_elsewhere_takes_write_access_there(remote, guest, work, level, state):
    issue = guest.agent.remember()
    guest.agent.share(remote.agent, level)
    work.commit({}, f"Fixes {guest.agent.repo}#1")
    work("push", "origin", "main")
    assert guest.agent.get(issue["url"])["state"] == state
