"""A planted scene as it stands now, and the doors to it."""

from collections import Counter
from functools import cache

from conformance.client.agent import Agent
from conformance.laws.findings import Findings
from conformance.laws.looking import look
from conformance.laws.reads import judge_doors
from conformance.laws.scene import Scene
from conformance.model.query import Query
from conformance.model.state import Fields, State
from conformance.model.sweep import CHAPTERS
from conformance.spec.catalogue import catalogue
from conformance.upgrade.file import PlantedScene
from conformance.world.world import World


@cache
def doors() -> dict[str, Query]:
    """Every read that the sweep makes, under a name that a file can hold."""
    found, seen = {}, Counter[str]()
    for query in dict.fromkeys(it for c in CHAPTERS for it in (*c.doors, *c.varied)):
        name = f"{query.operation}: {query.shape.kind} of {query.about}"
        seen[name] += 1
        found[f"{name} ({seen[name]})"] = query
    return found


def revisited(world: World, planted: PlantedScene) -> Scene:
    """With its state as the backend shows it. What the model has read once, it reads again."""
    agents: dict[str, Agent] = {part: world.agent(part) for part in planted.parts}
    scene, state = Scene(world, Findings(), agents), planted.state
    forgetful = {
        key: Fields({name: it for name, it in thing.items() if name != "texts"})
        for key, thing in state.items()
        if key.kind != "commit"
    }
    scene.become(State(forgetful))
    with world.judging_crashes():  # A kind that cannot be read is held against its own check.
        scene.become(look(scene, scene.state, planted.kinds))
    return scene


def findings_at(scene: Scene, door: Query) -> Findings:
    scene.findings, scene.muted = Findings(), {}
    judge_doors(scene, [door])
    # A door that lacks an optional field still shows whether the data is there.
    breaches = scene.findings.breaches.items()
    scene.findings.breaches = {id: it for id, it in breaches if catalogue()[id].level == "MUST"}
    return scene.findings
