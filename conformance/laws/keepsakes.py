"""Law 4, over time: a scene is stored, and later found again through every door."""

import time
from typing import Any

import msgspec

from conformance.client.agent import Agent
from conformance.laws.findings import Findings, violation_for
from conformance.laws.looking import look
from conformance.laws.reads import judge_doors
from conformance.laws.scene import Scene
from conformance.model.chapter import Chapter
from conformance.model.differences import between
from conformance.model.state import Fields, Key, State
from conformance.world.world import World


class Keepsake(msgspec.Struct):
    things: list[tuple[Key, dict[str, Any]]]
    symptoms: dict[str, str]  # What was wrong from the start, and so has not gone wrong since.
    stored_at: float


def keep(scene: Scene, chapter: Chapter) -> Keepsake:
    stored_at = time.time()
    judge_doors(scene, chapter.doors)
    return Keepsake(
        [(key, dict(it)) for key, it in scene.state.items()], scene.findings.symptoms, stored_at
    )


def revisit(
    world: World, chapter: Chapter, keepsake: Keepsake, agents: dict[str, Agent], requirement: str
) -> Scene:
    """A thing that has changed is blamed on `requirement`, and a door on its own."""
    scene = Scene(world, Findings(), agents)
    scene.muted |= keepsake.symptoms
    kept = State({key: Fields(frozen(thing)) for key, thing in keepsake.things})
    # Nothing that was fetched then is taken on trust now.
    trusted = kept.without(*kept.of("commit"))
    scene.become(trusted.put_all({key: {"texts": {}} for key in kept.of("page")}))
    observed = look(scene, trusted, chapter.kinds)
    for change in between(kept, kept, observed):
        scene.disputed.add((change.key, change.field))
        scene.blame(
            requirement,
            violation_for(change, kept, scene.read_at.get(change.key), ", as it was stored,"),
        )
    scene.become(observed)
    judge_doors(scene, chapter.doors)
    return scene


def frozen(value: Any) -> Any:
    """JSON has lists where the state has tuples."""
    if isinstance(value, dict):
        return {name: frozen(it) for name, it in value.items()}
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value
