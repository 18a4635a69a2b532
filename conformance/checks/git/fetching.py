"""Cloning and fetching."""

import pytest

from conformance.checks.git.notes import (
    DAY,
    FILES,
    FIRST_DAY,
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Clone, Git, Store
from conformance.client.wire import Wire
from conformance.errors import setting_up
from conformance.world.world import World


@pytest.mark.requirement("GIT-001")
def test_a_clone_holds_what_was_pushed(notes: Notes) -> None:
    notes.branch_off("a-draft", {"draft.md": "Not merged"})
    notes.advance({"記憶 🐞/a b.md": "one\r\ntwo", "raw.bin": bytes(range(256)), "empty": ""})

    clone = notes.git.try_clone(notes.repo).expect_ok()

    expect("the branch checked out", clone.branch).equals(notes.base)
    expect("the commits", clone.log()).equals(notes.work.log())
    expect("the files", clone.files()).equals(notes.work.files())
    expect("the other branch", clone.sha("origin/a-draft")).equals(notes.work.sha("a-draft"))
    # Told nothing of HEAD, git tries the name of its own default branch, which may happen to fit.
    offered = notes.git.try_ls_remote(notes.repo).expect_ok().text.splitlines()
    expect("the refs on offer", offered).contains(f"{notes.work.sha()}\tHEAD")


@pytest.mark.requirement("GIT-003")
def test_a_fetch_brings_what_is_new(notes: Notes) -> None:
    # Git sends a small edit of a long file as a delta against what the server has.
    playbook = "".join(f"Step {number}\n" for number in range(500))
    notes.advance({"playbook.md": playbook})
    reader = notes.git.try_clone(notes.repo).expect_ok()
    reader.commit({"mine.md": "Never pushed"})
    newest = notes.advance({"playbook.md": f"{playbook}Last step\n", "notes.md": None})

    reader.try_remote("fetch", "origin").expect_ok()

    reader.verify()
    expect("the fetched branch", reader.sha(f"origin/{notes.base}")).equals(newest)
    expect("its files", reader.files(newest)).equals(notes.work.files())


@pytest.mark.requirement("GIT-004")
def test_an_empty_repository_clones(world: World, alice: Agent) -> None:
    git, repo = Git(world, alice), alice.create_repo(auto_init=False)

    clone = git.try_clone(repo).expect_ok()

    expect("the commits", clone.log()).equals([])
    first = clone.commit(FILES)
    clone.try_push().expect_ok()
    expect("the refs", git.refs(repo)).equals({f"refs/heads/{clone.branch}": first})


def _three_commits(notes: Notes) -> list[str]:
    """Newest first."""
    second = notes.work.commit({"notes.md": "Not on Fridays\n"})
    return [notes.advance({"more.md": "More"}), second, notes.first]


def _shas(clone: Clone) -> list[str]:
    return [commit.sha for commit in clone.log()]


@pytest.mark.requirement("GIT-005")
def test_a_shallow_clone_is_as_deep_as_asked(notes: Notes) -> None:
    shas = _three_commits(notes)

    clone = notes.git.try_clone(notes.repo, Store.CODE, "--depth=1").expect_ok()

    expect("the commits", _shas(clone)).equals(shas[:1])
    expect("the files", clone.files()).equals(notes.work.files())


@pytest.mark.requirement("GIT-005")
def test_a_long_history_is_cut_where_asked(notes: Notes) -> None:
    notes.edit_daily(40)
    notes.work.push("daily")
    shas = [commit.sha for commit in notes.work.log("daily")]
    since = f"--shallow-since={FIRST_DAY + 30 * DAY + DAY // 2} +0000"

    for option, count in (("--depth=3", 3), (since, 10), ("--depth=99", 40)):
        attempt = notes.git.try_clone(notes.repo, Store.CODE, "--branch=daily", option)

        if option != since or attempt.outcome.ok:  # A server need not offer to cut by date.
            expect(f"the commits with {option}", _shas(attempt.expect_ok())).equals(shas[:count])


@pytest.mark.requirement("GIT-006")
@pytest.mark.parametrize("version", [0, 2])
def test_a_shallow_clone_is_a_working_clone(notes: Notes, version: int) -> None:
    options = ("--depth=1", f"--config=protocol.version={version}")
    shas = _three_commits(notes)
    with setting_up("GIT-005"):
        clone = notes.git.try_clone(notes.repo, Store.CODE, *options).expect_ok()

    shas.insert(0, notes.advance({"newer.md": "Newer"}))
    clone.try_pull().expect_ok()
    shas.insert(0, clone.commit({"newest.md": "From a shallow clone"}))
    clone.try_push().expect_ok()
    # One counts from the tip, and the other from where the clone ends.
    deepening = clone.try_remote("fetch", "--depth=4" if version else "--deepen=1")
    if "does not support --deepen" not in deepening.messages:  # A server need not advertise it.
        deepening.expect_ok()
        expect("the commits, once deepened", _shas(clone)).equals(shas[:4])
    clone.try_remote("fetch", "--unshallow").expect_ok()

    clone.verify()
    expect("the commits", _shas(clone)).equals(shas)


@pytest.mark.requirement("GIT-010")
def test_a_compressed_request_is_answered(notes: Notes) -> None:
    # Git compresses a request of over 1,024 bytes, and asking for one branch takes 50.
    entry = "commit refs/heads/draft-{0}\ncommitter a <a@example.invalid> 1 +0000\ndata 2\n{0}\n"
    script = "".join(entry.format(number) for number in range(10, 40))
    notes.work.try_local("fast-import", stdin=script.encode()).expect_ok()
    notes.work.push("--all")

    clone = notes.git.try_clone(notes.repo).expect_ok()

    expect("the last branch", clone.sha("origin/draft-39")).equals(notes.work.sha("draft-39"))


@pytest.mark.requirement("GIT-011")
def test_git_is_challenged_and_then_let_in(world: World, alice: Agent, notes: Notes) -> None:
    for service in ("git-upload-pack", "git-receive-pack"):
        url = f"{notes.git.url(notes.repo)}/info/refs?service={service}"
        challenge = world.anonymous.get(url).expect(401).headers.get("www-authenticate", "")
        expect("the challenge", challenge.lower()).contains("basic")

    clone = Git(world, alice, waits_for_challenge=True).try_clone(notes.repo).expect_ok()
    pushed = clone.commit({"more.md": "More"})
    clone.try_push().expect_ok()

    expect("the refs", notes.refs()).equals({notes.base_ref: pushed})


@pytest.mark.requirement("GIT-018")
def test_discovery_is_smart_and_never_cached(alice: Agent, notes: Notes) -> None:
    for service in ("git-upload-pack", "git-receive-pack"):
        reply = Wire(alice, notes.git.url(notes.repo)).discover(service).expect(200)

        expect("the content type", reply.headers.get("content-type")).equals(
            f"application/x-{service}-advertisement"
        )
        expect("the first line", reply.text[4:].splitlines()[:1]).equals([f"# service={service}"])
        expect("Cache-Control", reply.headers.get("cache-control", "")).satisfies(
            "to forbid caching", lambda value: "no-cache" in value or "no-store" in value
        )


@pytest.mark.requirement("GIT-019")
def test_both_protocol_versions_work(notes: Notes) -> None:
    settings = [f"--config=protocol.version={version}" for version in (0, 2)]
    clones = [notes.git.try_clone(notes.repo, Store.CODE, it).expect_ok() for it in settings]
    newest = notes.advance({"more.md": "More"})

    for clone in clones:
        # Git names 16 of its own commits in a request, and so needs a second to find a common one.
        own = notes.first
        for number in range(20):
            own = clone.run("commit-tree", "HEAD^{tree}", "-p", own, "-m", f"Draft {number}")
        clone.run("branch", "drafts", own)
        clone.try_pull().expect_ok()
        expect("the commits", _shas(clone)).equals([newest, notes.first])
