"""What the checks of `verify` share: one look at each scene, and how it differs from the file."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from conformance.errors import Violation, setting_up
from conformance.laws.findings import violation_for
from conformance.laws.scene import Scene
from conformance.model.differences import between
from conformance.model.state import State
from conformance.upgrade.file import Planted, PlantedScene
from conformance.upgrade.scenes import revisited
from conformance.world.world import World

TOKENS_WORK, REPOSITORY_STAYS = "IDENTITY-002", "REPOS-905"
OURS = "written-by-verify"  # Names all that `verify` adds, which the next one passes over.


@dataclass
class Site:
    world: World
    planted: Planted
    _scenes: dict[int, Scene] = field(default_factory=dict)

    def scene(self, planted: PlantedScene) -> Scene:
        """A dead token or a lost repository fails one requirement, and blocks the others."""
        if id(planted) not in self._scenes:
            with setting_up(TOKENS_WORK):
                for part in planted.parts:
                    self.world.agent(part).http.get("/user").expect_ok()
            scene = self._scenes[id(planted)] = revisited(self.world, planted)
            # What has changed is held against its own kind, and not against search as well.
            changes = between(planted.state, planted.state, as_planted(scene.state))
            scene.disputed |= {(it.key, it.field) for it in changes}
        scene = self._scenes[id(planted)]
        with setting_up(REPOSITORY_STAYS):
            expect_unchanged(scene, planted.state, ["repo"], whole=False)
        return scene


def expect_unchanged(
    scene: Scene, before: State, kinds: Collection[str], *, whole: bool = True
) -> None:
    for kind in kinds:
        if kind in scene.lacking:
            raise scene.lacking[kind][1].recalled(scene.world)
    now = as_planted(scene.state)
    found = [it for it in between(before, before, now) if it.key.kind in kinds]
    found = [it for it in found if whole or not it.field]
    # A lost comment, and not the count or the time that it changed.
    for it in sorted(found, key=lambda it: (bool(it.field), it.field.endswith("_at")))[:1]:
        raise violation_for(it, now.put_all(before), scene.read_at.get(it.key))
    for key in before.of("log") if "log" in kinds else ():
        events = Counter(before[key]["events"]) - Counter(now.value(key, "events", ()))
        for event in events:
            lost = f'the event "{" ".join(filter(None, event))}" to stay in a timeline'
            raise Violation(lost, "none", exchange=scene.read_at.get(key))


def as_planted(state: State) -> State:
    ours = [key for key, it in state.items() if OURS in f"{key.name} {it.get('title')}"]
    ours += [key for key, it in state.of("comment").items() if OURS in str(it.get("body"))]
    return state.without(*ours)
