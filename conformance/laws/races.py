"""Writes at the same time leave the state that some order of them would."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations

from conformance.errors import Unsupported, Violation
from conformance.laws.chapters import for_clients, furnished
from conformance.laws.findings import Findings, violation_for
from conformance.laws.looking import look
from conformance.laws.scene import Scene
from conformance.laws.writes import identified, send
from conformance.model.chapter import Chapter
from conformance.model.command import Command
from conformance.model.differences import between
from conformance.model.state import SCENE, Missing, State
from conformance.world.world import World


def judge_races(world: World, chapter: Chapter, races: Sequence[Sequence[Command]]) -> None:
    scene = furnished(world, chapter, Findings())
    control = None
    for commands in races:
        violation = _outcome(scene, chapter, commands, at_once=True)
        # What goes wrong one write at a time, too, is no race, and the sweep's to report.
        control = control or (furnished(world, chapter, Findings()) if violation else None)
        if violation and control and not _outcome(control, chapter, commands, at_once=False):
            raise violation
    if not scene.findings.proven:
        raise Unsupported("the backend offers no two of these writes")


def _outcome(
    scene: Scene, chapter: Chapter, given: Sequence[Command], *, at_once: bool
) -> Violation | None:
    before, commands = scene.state, []
    for command in for_clients(scene.world, given):
        with suppress(Missing):
            command.bound(before).request(before)
            commands.append(command.bound(before))
    if len(commands) < 2:
        return None
    writes = [partial(send, scene, command) for command in commands]
    answers = scene.world.at_once(writes) if at_once else [write() for write in writes]
    accepted = [pair for pair in zip(commands, answers, strict=True) if pair[1].accepted]
    outcomes = []
    for order in permutations(accepted):
        state: State = before
        with suppress(Missing):
            for command, answer in order:
                state = identified(command.effect(state), command, answer)
            outcomes.append(state)
    observed = look(scene, outcomes[0] if outcomes else before, chapter.kinds)
    scene.become(observed)
    scene.findings.proven |= {"raced"} if len(accepted) > 1 else set()
    found = min((between(before, it, observed, SCENE) for it in outcomes), key=len, default=[])
    for difference in found:
        where = ", in the nearest order of the writes,"
        violation = violation_for(difference, observed, scene.read_at.get(difference.key), where)
        violation.routes = scene.routes_of(*(answer.exchange for answer in answers))
        return violation
    return None
