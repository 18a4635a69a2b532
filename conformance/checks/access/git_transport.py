"""The matrix for fetching and pushing: a repository, its wiki and its memories' history.

Each is tried with git, and by hand without the discovery that git starts with, since a server
may guard only that.
"""

import re
from dataclasses import replace

import pytest

from conformance.checks.access.git_subjects import notes_of, tips
from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    PUBLIC,
    REVOKED,
    Answer,
    Change,
    Family,
    Look,
    Scene,
    Stage,
    across,
    expect_allowed,
    expect_refused,
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Clone, Git, Store, remote_url
from conformance.client.git_program import Outcome
from conformance.client.reply import Reply
from conformance.client.wiki import Wiki
from conformance.client.wire import (
    ZERO,
    Wire,
    sent_a_pack,
    update_accepted,
    whole_pack,
)
from conformance.errors import Violation, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

CODE = Family(works="ACCESS-113")
WIKI = Family(works="ACCESS-107")
HISTORY = Family(works="ACCESS-123")


def _filled(stage: Stage, store: Store) -> str:
    """Put the secret into `store`, and return the newest commit."""
    if store is Store.CODE:
        return notes_of(stage).first
    if store is Store.WIKI:
        Wiki.of(stage.world, stage.owner, stage.repo).write(stage.fresh_name(), stage.text)
    else:
        stage.new_memory()

    def newest() -> str:
        reply = _wire(stage, store, stage.owner).discover().expect_ok()
        if found := re.search(r"([0-9a-f]{40}) refs/heads/", reply.text):
            return found[1]
        raise reply.violation("a branch")

    with setting_up(store.cloning):
        return stage.world.eventually(newest) if store is Store.HISTORY else newest()


def _wire(stage: Stage, store: Store, agent: Agent) -> Wire:
    return Wire(agent, remote_url(stage.world.target, stage.repo, store))


def _of_command(outcome: Outcome, shown: str = "") -> Answer:
    summary = f"exit {outcome.exit_status} after {outcome.http_status}"
    return Answer(outcome.ok, outcome.refused, summary, outcome.messages + shown, outcome.exchange)


def _of_request(reply: Reply, accepted: bool) -> Answer:
    """The smart protocol may refuse within a 200."""
    refused = not accepted and reply.status < 500
    return replace(Answer.of(reply), accepted=accepted, refused=refused)


def _clone(stage: Stage, store: Store) -> Look:
    _filled(stage, store)

    def attempt(agent: Agent) -> Answer:
        tried = Git(stage.world, agent).try_clone(stage.repo, store)
        files = tried.expect_ok().run("log", "-p", "--all") if tried.outcome.ok else ""
        return _of_command(tried.outcome, files)

    return Look(attempt, shows=stage.secret)


def _ask_for_a_pack(stage: Stage, store: Store) -> Look:
    newest = _filled(stage, store)

    def attempt(agent: Agent) -> Answer:
        reply = _wire(stage, store, agent).want(newest)
        return _of_request(reply, sent_a_pack(reply))

    return Look(attempt)


def _ahead(stage: Stage, store: Store) -> tuple[Clone, str, str]:
    """A work tree with a commit to push, the ref to push it to and that ref's old id."""
    if store is Store.CODE:
        return notes_of(stage).work, f"refs/heads/{stage.fresh_name()}", ZERO
    old = _filled(stage, store)
    work = Git(stage.world, stage.owner).clone(stage.repo, store)
    work.commit({f"{stage.fresh_name()}.md": "Pushed"})
    return work, f"refs/heads/{work.branch}", old


def _push(stage: Stage, store: Store) -> Change:
    work, ref, _ = _ahead(stage, store)

    def attempt(agent: Agent) -> Answer:
        return _of_command(Git(stage.world, agent).borrow(work).try_push(f"HEAD:{ref}"))

    return Change(attempt, tips(stage, store))


def _send_a_pack(stage: Stage, store: Store) -> Change:
    work, ref, old = _ahead(stage, store)
    new, pack = work.sha(), whole_pack(work)

    def attempt(agent: Agent) -> Answer:
        reply = _wire(stage, store, agent).update(ref, old, new, pack)
        return _of_request(reply, update_accepted(reply))

    return Change(attempt, tips(stage, store))


@CODE.operation(Level.READ)
def clone_the_repository(stage: Stage) -> Look:
    return _clone(stage, Store.CODE)


@CODE.operation(Level.READ)
def ask_the_repository_for_a_pack(stage: Stage) -> Look:
    return _ask_for_a_pack(stage, Store.CODE)


@CODE.operation(Level.WRITE)
def push_to_the_repository(stage: Stage) -> Change:
    return _push(stage, Store.CODE)


@CODE.operation(Level.WRITE)
def send_the_repository_a_pack(stage: Stage) -> Change:
    return _send_a_pack(stage, Store.CODE)


@WIKI.operation(Level.READ)
def clone_the_wiki(stage: Stage) -> Look:
    return _clone(stage, Store.WIKI)


@WIKI.operation(Level.READ)
def ask_the_wiki_for_a_pack(stage: Stage) -> Look:
    return _ask_for_a_pack(stage, Store.WIKI)


@WIKI.operation(Level.WRITE)
def push_to_the_wiki(stage: Stage) -> Change:
    return _push(stage, Store.WIKI)


@WIKI.operation(Level.WRITE)
def send_the_wiki_a_pack(stage: Stage) -> Change:
    return _send_a_pack(stage, Store.WIKI)


@HISTORY.operation(Level.READ)
def clone_the_history(stage: Stage) -> Look:
    return _clone(stage, Store.HISTORY)


@HISTORY.operation(Level.READ)
def ask_the_history_for_a_pack(stage: Stage) -> Look:
    return _ask_for_a_pack(stage, Store.HISTORY)


@pytest.mark.requirement("ACCESS-122")
@across((*GRANTED, *PUBLIC))
def test_nobody_pushes_to_the_history(world: World, scene: Scene) -> None:
    """No cell of the matrix, where the owner would have to succeed."""
    for build in scene.builds:
        stage = build(world)
        change = _send_a_pack(stage, Store.HISTORY)
        before = change.observe(stage.owner)
        for who in stage.standings:
            answer = change.attempt(who.agent)
            if not answer.refused:
                raise Violation(f"a push by {who.name} to be refused", answer.summary)
        expect("the history's refs", repr(change.observe(stage.owner))).equals(repr(before))


@pytest.mark.requirement("ACCESS-121")
@across(OUTSIDERS)
def test_outsiders_cannot_fetch_the_history(world: World, scene: Scene) -> None:
    expect_refused(world, scene, HISTORY)


@pytest.mark.requirement("ACCESS-123")
@across(GRANTED)
def test_a_grant_opens_the_history(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, HISTORY)


@pytest.mark.requirement("ACCESS-124")
@across(REVOKED)
def test_revocation_closes_the_history(world: World, scene: Scene) -> None:
    expect_refused(world, scene, HISTORY)


@pytest.mark.requirement("ACCESS-115")
@across(PUBLIC)
def test_anyone_clones_a_public_repository(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, CODE)


@pytest.mark.requirement("ACCESS-109")
@across(PUBLIC)
def test_anyone_clones_a_public_wiki(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, WIKI)


@pytest.mark.requirement("ACCESS-111")
@across(OUTSIDERS)
def test_outsiders_cannot_use_the_remote(world: World, scene: Scene) -> None:
    expect_refused(world, scene, CODE)


@pytest.mark.requirement("ACCESS-112")
@across((*GRANTED, *PUBLIC))
def test_readers_cannot_change_the_remote(world: World, scene: Scene) -> None:
    expect_refused(world, scene, CODE)


@pytest.mark.requirement("ACCESS-113")
@across(GRANTED)
def test_a_grant_opens_the_remote(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, CODE)


@pytest.mark.requirement("ACCESS-114")
@across(REVOKED)
def test_revocation_closes_the_remote(world: World, scene: Scene) -> None:
    expect_refused(world, scene, CODE)


@pytest.mark.requirement("ACCESS-105")
@across(OUTSIDERS)
def test_outsiders_cannot_use_the_wiki_remote(world: World, scene: Scene) -> None:
    expect_refused(world, scene, WIKI)


@pytest.mark.requirement("ACCESS-106")
@across((*GRANTED, *PUBLIC))
def test_readers_cannot_change_the_wiki_remote(world: World, scene: Scene) -> None:
    expect_refused(world, scene, WIKI)


@pytest.mark.requirement("ACCESS-107")
@across(GRANTED)
def test_a_grant_opens_the_wiki_remote(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, WIKI)


@pytest.mark.requirement("ACCESS-108")
@across(REVOKED)
def test_revocation_closes_the_wiki_remote(world: World, scene: Scene) -> None:
    expect_refused(world, scene, WIKI)
