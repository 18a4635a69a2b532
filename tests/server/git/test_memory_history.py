"""`OWNER/REPO.issues.git`."""

import pytest

from reference_server.domain.git.objects import GitKind
from reference_server.domain.repos import RepoName
from reference_server.services.context import Context
from reference_server.services.git import git_transport, memory_history
from tests.server.git.program import Git

PAGE = "issues/0000-0099/1.md"


def test_the_log_shows_every_earlier_text_and_who_changed_it(git, remote, guest):
    remote.share(guest, "push")
    remote.agent.remember("Deploys", "Freeze on Fridays", labels=["decision"])
    guest.call("PATCH", "/issues/1", body="Freeze on Thursdays")
    remote.call("PATCH", "/issues/1", body="Never freeze")
    guest.call("PATCH", "/issues/1", state="closed")

    copy = git.clone(remote.git_url(".issues.git"), "copy")

    assert copy("log", "--reverse", "--format=%an %s").splitlines() == [
        f"{remote.login} Create #1: Deploys",
        f"{guest.login} Edit #1: Deploys",
        f"{remote.login} Edit #1: Deploys",
        f"{guest.login} Close #1: Deploys",
    ]
    patches = copy("log", "-p").splitlines()
    assert {"+Freeze on Fridays", "+Freeze on Thursdays", "+Never freeze"} <= set(patches)
    assert {'state: "closed"', 'labels: ["decision"]'} <= set(copy.read(PAGE).splitlines())


def test_it_fast_forwards_and_holds_comments(git, remote):
    copy = git.clone(remote.git_url(".issues"), "copy")
    remote.agent.remember("Talk")
    kept, gone = (remote.call("POST", "/issues/1/comments", body=text).json() for text in "AB")
    copy("pull", "--ff-only")
    remote.call("PATCH", f"/issues/comments/{kept['id']}", body="Reworded")
    remote.call("DELETE", f"/issues/comments/{gone['id']}")
    copy("pull", "--ff-only")

    assert copy.count() == 5
    assert copy.read(PAGE).endswith(f"by {remote.login} at {kept['created_at']}\n\nReworded\n")


def test_it_obeys_read_permission_and_refuses_pushes(git, remote, guest):
    remote.agent.remember()
    assert "not found" in git.refused("clone", guest.git_url(".issues.git"))
    copy = git.clone(remote.git_url(".issues.git"), "copy")
    copy.commit({PAGE: "Forged"})
    assert "read-only" in copy.refused("push")


@pytest.fixture
def build(store, alice):
    """Bring Alice's history up to date, and return git in the server's own copy of it."""
    with store.reading() as tx:
        ctx = Context(store, tx.accounts.get(alice.login))
    repo = ctx.repo(RepoName(*alice.repo.split("/")))

    def build():
        git_transport.advertise_fetch(ctx, repo.id, GitKind.ISSUES, version=2)
        return Git(store.git.open(repo.id, GitKind.ISSUES).folder.path)

    build.repo = repo
    return build


def test_a_rebuild_gives_the_same_commits(store, alice, build):
    for number in range(1, 41):
        alice.remember(f"Memory {number}")
        alice.post(f"{alice.path}/issues/1/comments", body=f"Comment {number}")
        if number % 15 == 0:
            build()
    stepwise = build()("rev-parse", "main")

    memory_history.erase(store, build.repo)

    rebuilt = build()
    rebuilt.fsck()
    assert (rebuilt("rev-parse", "main"), rebuilt.count("main")) == (stepwise, 80)


@pytest.mark.parametrize("crashed", [False, True])
def test_a_deleted_issue_leaves_no_object_behind(store, alice, build, crashed):
    secret = alice.remember("Pasted", "hunter2")
    alice.remember("Kept")
    assert "hunter2" in build()("log", "-p", "main")

    with store.writing() as tx:
        tx.db.execute("DELETE FROM issues WHERE id = ?", (secret["id"],))
    if not crashed:
        memory_history.erase(store, build.repo)
        assert not store.git.open(build.repo.id, GitKind.ISSUES).folder.path.exists()

    everything = build().attempt("cat-file", "--batch-all-objects", "--batch").stdout
    assert b"Kept" in everything
    assert b"hunter2" not in everything
