"""Plays operations on a scene's stages, and reports every cell that went wrong."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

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
    rule = Rule("be refused", lambda operation, who: who.level < operation.needs, _refusals)
    _judge(world, scene, families, rule)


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
    """The operations that concern anyone, each with a stage: one for all, unless they spoil it."""
    stage = build(world)
    due = [op for op in operations if any(rule.concerns(op, who) for who in stage.standings)]
    acts = [[op for op in due if not op.spoils], *([op] for op in due if op.spoils)]
    for position, act in enumerate(filter(None, acts)):
        if position:
            stage = build(world)
        if stage.revoke:
            _rehearse(stage, act)
            stage.revoke()
        yield from ((stage, operation) for operation in act)


def _rehearse(stage: Stage, operations: Sequence[Operation]) -> None:
    """Use the access that is about to go, so that any cache of the backend holds it."""
    for who in stage.standings:
        if not who.agent.can_see(stage.repo):
            raise SetupFailed("ACCESS-002", Violation("a grant to give access", "a refusal"))
        for operation in operations:
            with suppress(Violation, SetupFailed):  # The real attempt meets it again.
                if not operation.spoils and (trial := operation.prepare(stage)):
                    trial.attempt(who.agent)


def _refusals(stage: Stage, operation: Operation, standings: Sequence[Standing]) -> Iterator[Cell]:
    """Everyone tries the same call, and then the owner proves that it could have worked."""
    trial = operation.prepare(stage)
    if trial is None:
        return
    if isinstance(trial, Look) and trial.lags:
        _prove(stage, operation, trial)  # Until it shows, its absence means nothing.
    state = _state(stage, trial)
    unconfirmed: list[Cell] = []
    for who in standings:
        answer = trial.attempt(who.agent)
        changed = _state(stage, trial) != state
        if harm := "and it took effect" if changed else _leak(stage, trial, who, answer):
            yield Cell(operation, who, answer, harm)
        else:
            filtered = isinstance(trial, Look) and trial.filters and answer.accepted
            fault = None if answer.refused or filtered else "which is no refusal"
            unconfirmed.append(Cell(operation, who, answer, fault))
        if changed:
            if operation.spoils:
                return
            trial = operation.prepare(stage) or trial
            state = _state(stage, trial)
    if not (isinstance(trial, Look) and trial.lags):
        _prove(stage, operation, trial, state)
    yield from unconfirmed


def _successes(stage: Stage, operation: Operation, standings: Sequence[Standing]) -> Iterator[Cell]:
    for who in standings:
        trial = operation.prepare(stage)
        if trial is None:
            return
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
