"""Plays a chapter of the sweep on a scene of its own."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, groupby
from typing import TypeVar

from conformance.client.agent import Agent
from conformance.client.sharing import Org
from conformance.errors import SetupFailed, TargetDown, Unsupported, Violation
from conformance.laws.faces import judging as faces
from conformance.laws.findings import Breach, Findings, Interruption, violation_for
from conformance.laws.levels import judge_levels
from conformance.laws.looking import look
from conformance.laws.parameters import judge_parameters
from conformance.laws.reads import judge_doors
from conformance.laws.scene import Scene
from conformance.laws.writes import EVENTS_ARE_TRUE, Step, furnish
from conformance.model.chapter import Chapter, Place
from conformance.model.command import Command
from conformance.model.differences import between
from conformance.model.query import Query
from conformance.model.state import ORG, OWNER, REPO, SCENE, Key, person
from conformance.spec.catalogue import catalogue
from conformance.spec.clients import clients
from conformance.world.world import World

Use = TypeVar("Use", Command, Query)


def findings_of(world: World, chapter: Chapter) -> Findings:
    """Many requirements rest on one chapter, so a run plays it once."""
    return world.ledger.once(f"sweep-{chapter.name}", lambda: _play(world, chapter), Findings)


def requirements_of(chapter: Chapter) -> list[str]:
    found = chapter.requirements | ({EVENTS_ARE_TRUE} if "log" in chapter.kinds else set())
    found |= faces.REQUIREMENTS if chapter.faces else set()
    return [id for id in catalogue() if id in found]


def for_clients(world: World, uses: Sequence[Use]) -> list[Use]:
    """A run for some clients spends no request on judging a route that none of them calls."""
    names = world.run.selection.clients
    routes = {route for name in names for it in clients()[name].values() for route in it.routes}
    return [use for use in uses if use.route in routes or not names]


def narrowed(world: World, chapter: Chapter) -> Chapter:
    return replace(
        chapter,
        steps=for_clients(world, chapter.steps),
        doors=for_clients(world, chapter.doors),
        varied=for_clients(world, chapter.varied),
    )


def open_scene(world: World, chapter: Chapter, findings: Findings) -> Scene:
    """With the chapter's people and organization, and nothing else yet."""
    agents = {part: world.agent(part) for part in (OWNER, *chapter.guests) if part != "erin"}
    org = None
    if chapter.place is not Place.ALONE:
        org = world.spare_org() if chapter.place is Place.SPARE_ORG else world.org()
        if "erin" in chapter.guests:
            agents["erin"] = world.outsider_to(org)
    return scene_of(world, agents, org, findings)


def scene_of(
    world: World,
    agents: dict[str, Agent],
    org: Org | None,
    findings: Findings,
    *,
    reads_org: bool = True,
) -> Scene:
    scene = Scene(world, findings, agents)
    scene.introduce()
    if org:
        scene.state = scene.state.put(person("org"), login=org.login).put(ORG)
        scene.become(look(scene, scene.state, ("org", "member") if reads_org else ()))
    return scene


def furnished(world: World, chapter: Chapter, findings: Findings) -> Scene:
    scene = open_scene(world, chapter, findings)
    furnish(scene, chapter.furnishing, chapter.furnished_kinds)
    return scene


@contextmanager
def own_loans(world: World) -> Iterator[None]:
    """Give back what the world lends inside, without waiting for the end of the check."""
    outer, world.at_exit = world.at_exit, ExitStack()
    try:
        with world.at_exit, world.judging_crashes(sparing=True):
            yield
    finally:
        world.at_exit = outer


def _play(world: World, chapter: Chapter) -> Findings:
    findings, chapter = Findings(), narrowed(world, chapter)
    if not (chapter.steps or chapter.varied):
        return findings
    world.recast(without_orgs=chapter.place is Place.ALONE)
    if chapter.place is not Place.ALONE:
        world.recast_for_orgs()
    with own_loans(world), recording(world, findings, requirements_of(chapter)):
        if not chapter.capability or world.has(chapter.capability):  # type: ignore[arg-type]
            _play_steps(world, chapter, findings)
    return findings


@contextmanager
def recording(world: World, findings: Findings, requirements: Iterable[str]) -> Iterator[None]:
    """Note how a play ends early. Or each of its requirements would play it anew."""
    try:
        yield
    except SetupFailed as failure:
        cause = failure.requirement, Breach.of(world, failure.violation)
        findings.blocked = dict.fromkeys(requirements, cause)
    except Unsupported:
        pass
    except TargetDown:
        raise
    except Exception as error:  # noqa: BLE001
        findings.cut_short = Interruption.of(error)


def _play_steps(world: World, chapter: Chapter, findings: Findings) -> None:
    scene = open_scene(world, chapter, findings)
    doors = [query for query in chapter.doors if query.requirements & scene.selected]
    if chapter.faces and faces.REQUIREMENTS & scene.selected:
        doors, scene.doors.on_answer = list(chapter.doors), faces.Faces(scene).judge
    furnish(scene, chapter.furnishing, chapter.furnished_kinds)
    wanted = scene.selected.intersection(chapter.neighbour.values())
    neighbour = furnished(world, chapter, Findings()) if wanted else None
    if chapter.place is Place.SPARE_ORG:
        world.afterwards(lambda start=scene.state: furnish(scene, chapter.undoing(start), ()))  # type: ignore[misc]
    # A door that has been asked may have a cache to go stale.
    written = {"issue", *(it.subject.kind for it in chain(*chapter.meanwhile, chapter.steps))}
    judge_doors(scene, [it for it in doors if it.shape.kind in written or it.about in written])
    for commands in chapter.meanwhile:
        before = scene.state
        furnish(scene, commands, {it.subject.kind for it in commands})
        judge_doors(scene, doors, before)
    if not _take_steps(scene, chapter, doors):
        findings.unjudged = dict.fromkeys(requirements_of(chapter), "--fail-fast stopped the run")
        return
    judge_doors(scene, doors)
    varied = (it for it in chapter.varied if it.requirements_of_choices & scene.selected)
    for _, queries in groupby(varied, lambda it: it.area):
        judge_parameters(scene, list(queries), chapter.kinds)
    if chapter.law in scene.selected and REPO in scene.state:
        _judge_the_rest(scene, chapter)
    if neighbour:
        _judge_neighbour(scene, neighbour, chapter)


def _take_steps(scene: Scene, chapter: Chapter, doors: list[Query]) -> bool:
    """Return whether all were taken. Those that bear on nothing selected only prepare the rest."""
    step = Step(scene, chapter.kinds)
    is_watched = doors or scene.selected & {*chapter.levels, EVENTS_ARE_TRUE}

    def is_due(command: Command) -> bool:
        return bool(is_watched or command.requirements & scene.selected)

    last = next(filter(is_due, reversed(chapter.steps)), None)
    for is_judged, commands in groupby(chapter.steps, is_due):
        if not is_judged:
            furnish(scene, (it for it in commands if it.refusal is None), chapter.kinds)
            continue
        for command in commands:
            before = scene.state
            if (exchange := step(command, is_last=command is last)) is not None:
                is_new = not step.is_repeat or scene.world.run.selection.depth == "deep"
                judge_doors(scene, doors, before, exchange, is_repeat=not is_new)
                judge_levels(scene, chapter.levels, before, exchange, bystander=is_new)
            if scene.world.run.fail_fast and _failed_musts(scene):
                return False
    step.finish()
    return True


def _failed_musts(scene: Scene) -> list[str]:
    failed = scene.findings.breaches.keys() & scene.selected - scene.world.run.baseline.keys()
    return [id for id in failed if catalogue()[id].level == "MUST"]


def _judge_the_rest(scene: Scene, chapter: Chapter) -> None:
    """The kinds that were furnished, and that no look has read since."""
    kinds = chapter.furnished_kinds - {*chapter.kinds, *scene.lacking}
    kinds -= {"ref"} if chapter.levels else set()  # Levels push.
    for _, violation in _changes(scene, kinds, SCENE, ", which no step was about,"):
        scene.blame(chapter.law, violation)


def _judge_neighbour(scene: Scene, neighbour: Scene, chapter: Chapter) -> None:
    """It has the same names and numbers, so a write that forgets its repository lands there too."""
    scene.findings.proven |= {*chapter.neighbour.values()} - scene.findings.blocked.keys()
    where = ", in a repository that no step was about,"
    for kind, violation in _changes(neighbour, chapter.kinds, None, where):
        scene.blame(chapter.neighbour.get(kind, chapter.neighbour[""]), violation)


def _changes(
    scene: Scene, kinds: Collection[str], subject: Key | None, where: str
) -> Iterator[tuple[str, Violation]]:
    before = scene.state
    for it in between(before, before, look(scene, before, kinds), subject):
        yield it.key.kind, violation_for(it, before, scene.read_at.get(it.key), where)
