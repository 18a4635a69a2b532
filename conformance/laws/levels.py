"""After each change of a grant, tries what each person can do, through each door."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from hashlib import sha1

from conformance.client.git import Store, remote_url
from conformance.client.reply import Reply
from conformance.client.wire import ZERO, Wire, update_accepted
from conformance.errors import Violation
from conformance.laws.scene import Scene
from conformance.model.command import Command
from conformance.model.commands.issues import EditIssue
from conformance.model.commands.repos import EditRepo
from conformance.model.derived import level_of
from conformance.model.history import tip
from conformance.model.levels import Level
from conformance.model.queries import graphql, issues
from conformance.model.queries.sharing import guests
from conformance.model.query import Query
from conformance.model.state import OWNER, REPO, Key, Missing, State

# The level that an attempt needs, whether it was allowed, and its place in the transcript.
Attempts = Iterator[tuple[Level, bool, int | None]]


def judge_levels(
    scene: Scene,
    requirements: Iterable[str],
    before: State,
    step: int | None,
    *,
    bystander: bool = True,
) -> None:
    """Try those whose level should have changed or, if there are none, a bystander in turn."""
    state, people = scene.state, guests(scene.state)
    if REPO not in state or not state[REPO]["private"] or not people:
        return
    changed = [part for part in people if level_of(before, part) != level_of(state, part)]
    selected = [id for id in requirements if id in scene.selected]
    for requirement in selected:
        attempts = _DOORS[requirement]
        with suppress(Missing):
            if requirement not in scene.served:  # A refusal counts only if the owner is allowed.
                if not all(allowed for _, allowed, _ in attempts(scene, OWNER)):
                    continue
                scene.served.add(requirement)
            scene.findings.proven.add(requirement)
            other = people[(step or 0) % len(people)]
            for part in changed or ([other] if bystander and requirement == selected[0] else []):
                _judge(scene, requirement, part, attempts(scene, part), step)


def _judge(scene: Scene, requirement: str, part: str, attempts: Attempts, step: int | None) -> None:
    if scene.state.value(Key("member", part), "role") == "admin":
        return  # Servers differ on what an organization's other owners may do.
    level = level_of(scene.state, part)
    for needed, allowed, exchange in attempts:
        if allowed != (level >= needed):
            wanted, got = ("refused", "allowed") if allowed else ("allowed", "refused")
            expected = (
                f"{part}, whose level is {level.word}, to be {wanted} what needs {needed.word}"
            )
            scene.blame(
                requirement, Violation(expected, f"that it was {got}", exchange=exchange), step
            )


def _through(
    reading: Query, *writes: Callable[[Key, State], Command]
) -> Callable[[Scene, str], Attempts]:
    def attempts(scene: Scene, part: str) -> Attempts:
        state, agent = scene.state, scene.doors.agents[part]
        memory = state.find("issue") or Key("issue")
        answer = scene.doors.send(reading.request(state, memory, reading.chosen()), agent)
        yield Level.READ, answer.accepted, answer.exchange
        for command in (write(memory, state) for write in writes):
            answer = scene.write(command.request(state), agent)
            yield command.needs, answer.accepted, answer.exchange

    return attempts


def _same_title(memory: Key, state: State) -> Command:
    return EditIssue(memory, title=state[memory]["title"])


def _through_git(scene: Scene, part: str) -> Attempts:
    commit = tip(scene.state, "main")
    wire = Wire(scene.doors.agents[part], remote_url(scene.world.target, scene.repo(), Store.CODE))
    reply: Reply = wire.discover()
    yield Level.READ, reply.ok, reply.exchange
    reply = wire.update(f"refs/heads/{scene.world.name()}", ZERO, commit, _EMPTY_PACK)
    yield Level.WRITE, update_accepted(reply), reply.exchange


_HEADER = b"PACK\0\0\0\2\0\0\0\0"
_EMPTY_PACK = _HEADER + sha1(_HEADER, usedforsecurity=False).digest()
_DOORS = {
    "LIFECYCLE-002": _through(
        issues.GET_ISSUE, _same_title, lambda *_: EditRepo(REPO, has_issues=True)
    ),
    "LIFECYCLE-003": _through(
        graphql.ISSUE, lambda memory, state: _same_title(memory, state).graphql()
    ),
    "LIFECYCLE-004": _through_git,
}
