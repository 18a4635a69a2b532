"""Pull requests: proposing, reviewing and merging."""

import pytest

TEXT = "".join(f"line {number}\n" for number in range(10))


def propose(remote, **fields):
    return remote.call(
        "POST", "/pulls", **{"title": "Learn", "head": "topic", "base": "main"} | fields
    )


def merge(remote, **fields):
    return remote.call("PUT", "/pulls/1/merge", **fields)


@pytest.fixture
def pull(remote, work):
    """Two commits on `topic`, and one on `main` that edits another line of the same file."""
    work.commit({"memory.md": TEXT})
    work("branch", "topic")
    work.commit({"memory.md": TEXT.replace("line 1", "main")}, "On main")
    work("switch", "topic")
    work.commit({"memory.md": TEXT.replace("line 8", "topic")}, "Edit")
    work.commit({"lesson.md": "lesson\n"}, "Add")
    work("push", "origin", "main", "topic")
    reply = propose(remote)
    assert reply.status_code == 201
    return reply.json()


def test_a_pull_request_shows_its_own_changes(remote, work, pull):
    counts = [pull[key] for key in ("commits", "changed_files", "additions", "deletions")]
    assert (counts, pull["mergeable"]) == ([2, 2, 2, 1], True)
    files = remote.get("/pulls/1/files").json()
    assert [(f["filename"], f["status"]) for f in files] == [
        ("lesson.md", "added"),
        ("memory.md", "modified"),
    ]
    assert [c["commit"]["message"] for c in remote.get("/pulls/1/commits").json()] == [
        "Edit",
        "Add",
    ]
    diff = remote.get("/pulls/1", accept="application/vnd.github.v3.diff").text
    assert diff.strip() == work("diff", "main...topic").replace("@@ line 4", "@@")


def test_its_diff_and_patch_are_served_to_readers_and_apply(remote, guest, work, pull):
    work("switch", "--detach", "topic~2")
    work("apply", "--check", stdin=remote.follow(pull["diff_url"]).content)
    work("am", stdin=remote.follow(pull["patch_url"]).content)

    described = ("log", "-2", "--format=%T %an %ae %at %B")
    assert work(*described) == work(*described, "topic")
    assert {guest.follow(pull[key]).status_code for key in ("diff_url", "patch_url")} == {404}


@pytest.mark.parametrize("path", ["/pulls/1", "/issues/1"])
def test_reopening_needs_the_branch_and_follows_it(remote, work, pull, path):
    remote.call("PATCH", path, state="closed")
    work("push", "origin", ":topic")
    assert remote.call("PATCH", path, state="open").status_code == 422

    tip = work.commit({"later.md": "later\n"})
    work("push", "origin", "topic")
    assert remote.call("PATCH", path, state="open").json()["state"] == "open"
    assert remote.get("/pulls/1").json()["head"]["sha"] == tip


def test_it_is_an_issue_too(remote, pull):
    assert remote.call("POST", "/issues", title="Next").json()["number"] == 2
    remote.call("POST", "/issues/1/comments", body="Good")
    remote.call("POST", "/issues/1/labels", labels=["lesson"])

    seen = remote.get("/pulls/1").json()
    assert (seen["comments"], seen["labels"][0]["name"]) == (1, "lesson")
    assert remote.get("/issues/1").json()["pull_request"]["url"] == pull["url"]
    assert "pull_request" not in remote.get("/issues/2").json()
    assert remote.get("/pulls/2").status_code == 404


@pytest.mark.parametrize(
    ("method", "commits", "parents"), [("merge", 5, 2), ("squash", 3, 1), ("rebase", 4, 1)]
)
def test_each_method_keeps_both_sides(git, remote, pull, method, commits, parents):
    assert remote.get("/pulls/1/merge").status_code == 404
    sha = merge(remote, merge_method=method, sha=pull["head"]["sha"]).json()["sha"]

    copy = git.clone(remote.git_url(), "copy")
    assert copy.read("memory.md") == TEXT.replace("line 1", "main").replace("line 8", "topic")
    assert (copy.count(), len(copy("log", "-1", "--format=%P").split())) == (commits, parents)
    remote.call("DELETE", "/git/refs/heads/topic")
    merged = remote.get("/pulls/1").json()
    assert (merged["state"], merged["merged"], merged["commits"]) == ("closed", True, 2)
    assert merged["merge_commit_sha"] == sha == copy("rev-parse", "HEAD")
    assert merged["merged_by"]["login"] == remote.login
    assert remote.get("/pulls/1/merge").status_code == 204
    assert merge(remote).status_code == 405
    for path in ("/pulls/1", "/issues/1"):
        assert remote.call("PATCH", path, state="open").status_code == 422


def test_a_conflict_is_refused_until_it_is_fixed(remote, work, pull):
    work.commit({"memory.md": TEXT.replace("line 1", "clash")})
    work("push", "origin", "topic")
    refs = work("ls-remote")

    assert remote.get("/pulls/1").json()["mergeable"] is False
    for method in ("merge", "squash", "rebase"):
        assert merge(remote, merge_method=method).status_code == 405
    assert work("ls-remote") == refs

    fixed = work.commit({"memory.md": TEXT})
    work("push", "origin", "topic")
    assert work("ls-remote", "origin", "refs/pull/1/head").split()[0] == fixed
    assert remote.get("/pulls/1").json()["mergeable"] is True
    assert merge(remote, sha=pull["head"]["sha"]).status_code == 409
    assert merge(remote, sha=fixed).status_code == 200


@pytest.mark.parametrize(
    "fields",
    [{}, {"head": "absent"}, {"base": "absent"}, {"head": "main"}, {"head": "stranger:topic"}],
)
def test_proposals_that_make_no_sense_take_no_number(remote, pull, fields):
    assert propose(remote, **fields).status_code == 422
    assert remote.get("/issues/2").status_code == 404


def test_editing_closing_and_listing(remote, work, pull):
    work("push", "origin", "main:other")
    edited = remote.call("PATCH", "/pulls/1", title="New", base="other", state="closed").json()
    assert (edited["title"], edited["base"]["ref"], edited["merged"]) == ("New", "other", False)
    assert merge(remote).status_code == 405
    assert propose(remote, head=f"{remote.login}:topic", draft=True).json()["draft"]
    assert remote.call("PUT", "/pulls/2/merge").status_code == 405

    def numbers(query):
        return [found["number"] for found in remote.get(f"/pulls?{query}").json()]

    assert numbers("") == [2]
    assert numbers(f"state=all&head={remote.login}:topic") == [2, 1]
    assert numbers("state=all&base=other") == [1]
    assert remote.call("PATCH", "/pulls/1", state="open").json()["state"] == "open"


def test_deleting_the_branch_closes_it(remote, work, pull):
    work("push", "origin", ":topic")
    assert remote.get("/issues/1").json()["state"] == "closed"
    assert remote.call("PATCH", "/pulls/1", state="open").status_code == 422


def test_a_merge_made_with_git_counts(remote, work, pull):
    work("switch", "main")
    work("merge", "--no-edit", "topic")
    work("push", "origin", "main")

    merged = remote.get("/pulls/1").json()
    assert (merged["merged"], merged["commits"]) == (True, 2)


def test_reviews(remote, guest, pull):
    def review(who, **fields):
        return who.call("POST", "/pulls/1/reviews", **fields)

    remote.share(guest, "pull")
    assert review(guest, event="APPROVE").status_code == merge(guest).status_code == 403
    remote.share(guest, "push")
    assert review(remote, event="APPROVE").status_code == 422
    assert review(guest, event="REQUEST_CHANGES").status_code == 422
    assert review(guest, event="REQUEST_CHANGES", body="Cite it").status_code == 200
    pending = review(guest, body="Better").json()

    def states(who):
        return [found["state"] for found in who.get("/pulls/1/reviews").json()]

    assert states(guest) == ["CHANGES_REQUESTED", "PENDING"]
    assert states(remote) == ["CHANGES_REQUESTED"]
    guest.call("POST", f"/pulls/1/reviews/{pending['id']}/events", event="APPROVE")
    approval = remote.get(f"/pulls/1/reviews/{pending['id']}").json()
    assert (approval["state"], approval["body"]) == ("APPROVED", "Better")
    assert approval["commit_id"] == pull["head"]["sha"]
