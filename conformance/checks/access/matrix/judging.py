"""Plays operations on a scene's stages, and reports every cell that went wrong."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from conformance.checks.access.matrix.operations import Answer, Change, Family, Look, Operation
from conformance.checks.access.matrix.scenes import Build, Scene
from conformance.checks.access.matrix.stage import Stage, Standing
from conformance.client.agent import Agent
from conformance.errors import SetupFailed, Unsupported, Violation
from conformance.model.levels import Level
from conformance.world.world import World


@dataclass(frozen=True)
class Cell:
    operation: Operation
    standing: Standing
    answer: Answer
    fault: str | None

    def __str__(self) -> str:
        return (
            f"{self.operation.name}, as {self.standing.name}: {self.answer.summary}, {self.fault}"
        )


@dataclass(frozen=True)
class Rule:
    demand: str
    concerns: Callable[[Operation, Standing], bool]
    # Yields a cell as soon as it is known. Raises if the operation fails even for the owner.
    play: Callable[[Stage, Operation, Sequence[Standing]], Iterator[Cell]]


def expect_refused(world: World, scene: Scene, *families: Family) -> None:
    """Below the level needed, each operation is refused, changes nothing and leaks nothing."""

    def concerns(operation: Operation, who: Standing) -> bool:
        # Backends ration requests that no account signs. A run for clients spends them on what
        # clients do, and leaves the rest to the stranger.
        spared = who.agent.login == "" and operation.optional and bool(world.run.selection.clients)
        return who.level < operation.needs and not spared

    _judge(world, scene, families, Rule("be refused", concerns, _refusals))


def expect_allowed(world: World, scene: Scene, *families: Family) -> None:
    """From the level that suffices, each operation is accepted and has its effect."""
    rule = Rule("work", lambda operation, who: who.level >= operation.suffices, _successes)
    _judge(world, scene, families, rule)


def _judge(world: World, scene: Scene, families: Sequence[Family], rule: Rule) -> None:
    operations = [operation for family in families for operation in family.operations]
    faults: list[Cell] = []
    unproven: list[tuple[Operation, Violation | SetupFailed]] = []
    proven = 0
    for build in scene.builds:
        for stage, operation in _programme(world, build, operations, rule):
            standings = [who for who in stage.standings if rule.concerns(operation, who)]
            cells: list[Cell] = []
            try:
                with world.step(operation.name):
                    cells.extend(rule.play(stage, operation, standings))
                proven += len(cells)
            except (Violation, SetupFailed) as error:
                unproven.append((operation, error))
            faults += [cell for cell in cells if cell.fault]

    world.measurements[f"cells, {scene.source}"] = proven
    if unproven:
        world.measurements[f"left out, {scene.source}"] = sorted(
            {operation.name for operation, _ in unproven}
        )
    if faults:
        raise Violation(
            f"each of these to {rule.demand} ({scene.source})",
            "\n".join(map(str, faults)),
            exchange=faults[0].answer.exchange,
        )
    for operation, cause in unproven:
        if not operation.optional:
            raise cause if isinstance(cause, SetupFailed) else SetupFailed(operation.works, cause)
    if not proven:
        raise Unsupported("the backend has none of these operations")


def _programme(
    world: World, build: Build, operations: Sequence[Operation], rule: Rule
) -> Iterator[tuple[Stage, Operation]]:
    """The operations that concern anyone, each with a stage, which serves until one spoils it."""
    stage = build(world)
    due = [op for op in operations if any(rule.concerns(op, who) for who in stage.standings)]
    harmless, spoilers = [op for op in due if not op.spoils], [op for op in due if op.spoils]
    acts = [harmless + spoilers[:1], *([op] for op in spoilers[1:])]
    for position, act in enumerate(filter(None, acts)):
        if position:
            stage = build(world)
        if stage.revoke:
            act[:] = _rehearsed(stage, act)
            stage.revoke()
        yield from ((stage, operation) for operation in act)


def _rehearsed(stage: Stage, operations: Sequence[Operation]) -> list[Operation]:
    """Use the access that is about to go, so that any cache of the backend holds it."""
    for who in stage.standings:
        if not who.agent.can_see(stage.repo):
            raise SetupFailed("ACCESS-002", Violation("a grant to give access", "a refusal"))
        if any(op.spoils for op in operations):  # An edit that changes nothing stands in for them.
            who.agent.http.patch(stage.repo.path, json={"has_issues": True})
    return [op if op.spoils else _rehearse(stage, op) for op in operations]


def _rehearse(stage: Stage, operation: Operation) -> Operation:
    """A read uses nothing up, so what is returned repeats the very request that was cached."""
    with suppress(Violation, SetupFailed):  # The real attempt meets it again.
        if trial := operation.prepare(stage):
            for who in stage.standings:
                trial.attempt(who.agent)
            if isinstance(trial, Look):
                return replace(operation, prepare=lambda _: trial)
    return operation


def _refusals(stage: Stage, operation: Operation, standings: Sequence[Standing]) -> Iterator[Cell]:
    """Everyone tries the same call, and then the owner proves that it could have worked."""
    trial = operation.prepare(stage)
    if trial is None:
        return
    lags = isinstance(trial, Look) and trial.lags
    if lags:
        _prove(stage, operation, trial)  # Until it shows, its absence means nothing.
    state = _state(stage, trial)
    tries: list[tuple[Standing, Answer]] = []
    for who in standings:
        with stage.world.quota_permitting():
            tries.append((who, trial.attempt(who.agent)))
    if _state(stage, trial) != state:
        accepted = [(who, answer) for who, answer in tries if answer.accepted]
        effect = "and it took effect" if accepted else "and yet a refused attempt took effect"
        yield from (Cell(operation, who, answer, effect) for who, answer in accepted or tries)
        return
    unconfirmed: list[Cell] = []
    for who, answer in tries:
        if leak := _leak(stage, trial, who, answer):
            yield Cell(operation, who, answer, leak)
        else:
            filtered = isinstance(trial, Look) and trial.filters and answer.accepted
            fault = None if answer.refused or filtered else "which is no refusal"
            unconfirmed.append(Cell(operation, who, answer, fault))
    if not lags:
        _prove(stage, operation, trial, state)
    yield from unconfirmed


def _successes(stage: Stage, operation: Operation, standings: Sequence[Standing]) -> Iterator[Cell]:
    for who in standings:
        trial = operation.prepare(stage)
        if trial is None:
            return
        with stage.world.quota_permitting():
            answer, fault = _perform(stage, trial, who.agent, _state(stage, trial))
            if fault and operation.optional:
                _prove(stage, operation, trial, _state(stage, trial))
            yield Cell(operation, who, answer, fault)


def _state(stage: Stage, trial: Look | Change) -> object:
    return trial.observe(stage.owner) if isinstance(trial, Change) else None


def _leak(stage: Stage, trial: Look | Change, who: Standing, answer: Answer) -> str | None:
    if who.level is Level.NONE and stage.secret in answer.text:
        return "with the secret in it"
    if isinstance(trial, Look) and trial.filters and answer.accepted and trial.shown_in(answer):
        return "with nothing left out"
    return None


def _prove(stage: Stage, operation: Operation, trial: Look | Change, state: object = None) -> None:
    answer, fault = _perform(stage, trial, stage.owner, state)
    if fault:
        expected = f"the owner to be able to {operation.name}"
        raise Violation(expected, f"{answer.summary}, {fault}", exchange=answer.exchange)


def _perform(
    stage: Stage, trial: Look | Change, agent: Agent, state: object
) -> tuple[Answer, str | None]:
    """The answer to an attempt that should work, and what is wrong with it."""
    answer = trial.attempt(agent)
    if not answer.accepted:
        return answer, "which is no success"
    if isinstance(trial, Change):
        return answer, "but it had no effect" if _state(stage, trial) == state else None
    if trial.shown_in(answer) or (trial.lags and _shows_in_time(stage.world, trial, agent)):
        return answer, None
    return answer, "without what was asked for"


def _shows_in_time(world: World, look: Look, agent: Agent) -> bool:
    def shows() -> bool:
        if not look.shown_in(look.attempt(agent)):
            raise Violation("what was prepared", "nothing yet")
        return True

    with suppress(Violation):
        return world.eventually(shows)
    return False
