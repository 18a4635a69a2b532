"""Memories as a Git repository. Its file names and layout are the backend's own affair."""

from functools import partial

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Clone, Git, Store
from conformance.client.sharing import share
from conformance.client.things import Repo
from conformance.client.wire import Wire, update_accepted, whole_pack
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.fixture
def repo(alice: Agent) -> Repo:
    return alice.create_repo()


def _text(clone: Clone) -> str:
    return "\n".join(clone.texts().values()) if clone.log() else ""


def _clone_showing(world: World, repo: Repo, *texts: str) -> Clone:
    """A clone whose files hold `texts`. A backend may write its history a little late."""
    git = Git(world, world.agent("alice"))

    def attempt() -> Clone:
        clone = git.clone(repo, Store.HISTORY)
        expect("the files' text", _text(clone)).contains(*texts)
        return clone

    return world.eventually(attempt)


def _pull_news(world: World, clone: Clone) -> str:
    """Fast-forward to new commits, and return who and what they say they are."""
    known = clone.sha()

    def attempt() -> None:
        with setting_up("GIT-063"):
            clone.try_pull().expect_ok()
        expect("the newest commit", clone.sha()).differs_from(known)

    world.eventually(attempt)
    return clone.run("log", "--format=fuller", f"{known}..HEAD")


def _expect_written(clone: Clone, text: str, *, by: Agent) -> None:
    expect("`git log -p`", clone.run("log", "-p")).contains(text)
    touching = clone.run("log", "--reverse", "--format=%an %ae %cn %ce %B", "-z", f"-S{text}")
    expect(f'the commit that adds "{text}"', touching.partition("\0")[0]).contains(by.login)


@pytest.mark.requirement("GIT-060")
def test_a_clone_holds_every_memory(world: World, alice: Agent, repo: Repo) -> None:
    active = alice.remember(repo, "Deploys freeze on Fridays", "金曜は凍結 🐞\nAsk the lead first")
    alice.comment(active, "Confirmed in the retro")
    stale = alice.remember(repo, "Staging lives in Dublin", "Until the move")
    alice.comment(stale, "Moved since")
    alice.forget(stale)

    texts = (active.title, *active.body.splitlines(), stale.title, stale.body)
    _clone_showing(world, repo, *texts, "Confirmed in the retro", "Moved since")


@pytest.mark.requirement("GIT-061")
def test_the_log_shows_every_text_and_its_author(
    world: World, alice: Agent, bob: Agent, repo: Repo
) -> None:
    share(repo, by=alice, to=bob, level=Level.WRITE)
    drafts = [(author, world.word(), world.word()) for author in (alice, bob, alice)]
    memory = alice.remember(repo, *drafts[0][1:])
    for author, title, body in drafts[1:]:
        author.edit(memory, title=title, body=body)
    bob.forget(memory)

    clone = _clone_showing(world, repo, *drafts[-1][1:])

    for author, title, body in drafts:
        _expect_written(clone, title, by=author)
        _expect_written(clone, body, by=author)


@pytest.mark.requirement("GIT-062")
def test_the_log_shows_every_comment(world: World, alice: Agent, bob: Agent, repo: Repo) -> None:
    share(repo, by=alice, to=bob, level=Level.WRITE)
    first, second, reply = (world.word() for _ in range(3))
    memory = alice.remember(repo, "Deploys freeze on Fridays")
    comment = bob.comment(memory, first)
    bob.http.patch(comment.path, json={"body": second}).expect_ok()
    alice.comment(memory, reply)

    clone = _clone_showing(world, repo, second, reply)

    for text, author in ((first, bob), (second, bob), (reply, alice)):
        _expect_written(clone, text, by=author)


@pytest.mark.requirement("GIT-063")
def test_the_history_fast_forwards(world: World, alice: Agent, repo: Repo) -> None:
    memory = alice.remember(repo, "Deploys freeze", "On Fridays")
    with setting_up("GIT-060"):
        clone = _clone_showing(world, repo, memory.body)

    def expect_pulled(text: str) -> None:
        with setting_up("GIT-063"):  # A rewritten history is not worth waiting for.
            clone.try_pull().expect_ok()
        expect("the files' text", _text(clone)).contains(text)

    alice.remember(repo, "Staging lives in Dublin")
    world.eventually(partial(expect_pulled, "Dublin"))
    alice.edit(memory, body="On Thursdays")
    world.eventually(partial(expect_pulled, "On Thursdays"))

    again = Git(world, alice).clone(repo, Store.HISTORY)
    expect("the newest commit of a second clone", again.sha()).equals(clone.sha())


@pytest.mark.requirement("GIT-064")
def test_labelling_and_closing_are_recorded(
    world: World, alice: Agent, bob: Agent, repo: Repo
) -> None:
    share(repo, by=alice, to=bob, level=Level.WRITE)
    alice.create_labels(repo, "kind:decision")
    memory = alice.remember(repo, "Deploys freeze on Fridays")
    with setting_up("GIT-060"):
        clone = _clone_showing(world, repo, memory.title)

    bob.edit(memory, labels=["kind:decision"])
    expect("the commit for a label", _pull_news(world, clone)).contains(bob.login)
    expect("the files' text", _text(clone)).contains("kind:decision")
    bob.forget(memory)
    expect("the commit for closing", _pull_news(world, clone)).contains(bob.login)


@pytest.mark.requirement("GIT-065")
def test_the_history_refuses_pushes(world: World, alice: Agent, repo: Repo) -> None:
    git, memory = Git(world, alice), alice.remember(repo, "Deploys freeze on Fridays")
    with setting_up("GIT-060"):
        clone = _clone_showing(world, repo, memory.title)
    before, tip, ref = git.refs(repo, Store.HISTORY), clone.sha(), f"refs/heads/{clone.branch}"
    forged = clone.commit(dict.fromkeys(clone.files(), "Deploy any day"))

    for refspec in (f"HEAD:{ref}", "HEAD:refs/heads/forged", f":{ref}"):
        clone.try_push(refspec).expect_refusal()
    # A server may guard only the discovery that git starts with.
    reply = Wire(alice, git.url(repo, Store.HISTORY)).update(ref, tip, forged, whole_pack(clone))

    if update_accepted(reply):
        raise reply.violation("the update to be refused")
    expect("the refs", git.refs(repo, Store.HISTORY)).equals(before)
    expect("the memory", alice.read(memory).title).equals(memory.title)


@pytest.mark.requirement("GIT-066")
def test_edits_and_fetches_at_once_lose_nothing(world: World, alice: Agent, repo: Repo) -> None:
    memory, git = alice.remember(repo, "Deploys freeze", "On Fridays"), Git(world, alice)
    bodies = [world.word() for _ in range(6)]
    edits = [partial(alice.http.patch, memory.path, json={"body": body}) for body in bodies]
    fetch = partial(Wire(alice, git.url(repo, Store.HISTORY)).discover, "git-upload-pack")

    replies = world.at_once([*edits, fetch, fetch, fetch])

    for reply in replies[len(edits) :]:
        reply.expect_ok()
    stored = [body for body, reply in zip(bodies, replies, strict=False) if reply.ok]
    last = alice.comment(memory, world.word())
    clone = _clone_showing(world, repo, alice.read(memory).body, last.body)
    expect("`git log -p`", clone.run("log", "-p")).contains(memory.body, *stored)


@pytest.mark.requirement("GIT-067")
def test_no_text_corrupts_the_history(world: World, alice: Agent, repo: Repo) -> None:
    titles = ("../escape", ".git", "Same", "Same", "same", "a/b\\c: <x@y>", "記" * 120)
    bodies = [world.word() for _ in titles]
    for title, body in zip(titles, bodies, strict=True):
        alice.remember(repo, title, f"---\nauthor x <y> 0 +0000\n\n{body}", labels=["topic:a/.git"])

    _clone_showing(world, repo, *bodies)


@pytest.mark.requirement("GIT-068")
def test_a_history_holds_only_its_own_memories(world: World, alice: Agent, repo: Repo) -> None:
    neighbour, former, own = (world.word() for _ in range(3))
    alice.remember(world.commons(), neighbour)
    alice.remember(repo, former)
    with setting_up("GIT-060"):
        _clone_showing(world, repo, former)
    alice.http.delete(repo.path).expect_ok()
    successor = alice.create_repo(name=repo.name)
    alice.remember(successor, own)

    clone = _clone_showing(world, successor, own)

    expect("`git log -p`", clone.run("log", "--all", "-p")).lacks(neighbour, former)
