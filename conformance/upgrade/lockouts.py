"""Those who were locked out still are, and those who were let in still get in."""

from collections.abc import Callable
from contextlib import suppress

from conformance.client.agent import Agent
from conformance.client.git import Store, remote_url
from conformance.client.wire import Wire
from conformance.errors import Unsupported, Violation
from conformance.laws.scene import Scene
from conformance.model.commands.issues import EditIssue
from conformance.model.derived import level_of
from conformance.model.levels import Level
from conformance.model.query import Query
from conformance.model.state import OWNER, Missing
from conformance.model.sweep.furnishing import OPEN
from conformance.upgrade.site import Site

Attempt = Callable[[Scene, Agent], tuple[bool, int | None]]  # Whether allowed, and the exchange.


def levels_hold(attempts: dict[Level, Attempt], site: Site) -> None:
    """Everyone may do what the grants that were planted allow, and no more."""
    proven = False
    for planted_scene in site.planted.scenes:
        scene = site.scene(planted_scene)
        people = {
            "anonymous": Agent("", site.world.anonymous, site.world.name),
            **scene.doors.agents,
        }
        with suppress(Missing):
            if not attempts[Level.READ](scene, people.pop(OWNER))[0]:
                continue  # Then a refusal proves nothing.
            proven = True
            for part, agent in people.items():
                _expect_level(scene, agent, level_of(planted_scene.state, part), attempts)
    if not proven:
        raise Unsupported("the owner cannot read the scene through this door")


def _expect_level(scene: Scene, agent: Agent, level: Level, attempts: dict[Level, Attempt]) -> None:
    for needed, attempt in attempts.items():
        if Level.READ < needed <= level:
            continue  # It would change what was planted. Writers are tried with new things.
        allowed, exchange = attempt(scene, agent)
        if allowed != (level >= needed):
            wanted, got = ("refused", "allowed") if allowed else ("allowed", "refused")
            who = f"{agent.http.actor}, whose level was {level.word},"
            expected = f"{who} to be {wanted} what needs {needed.word}"
            raise Violation(expected, f"that it was {got}", exchange=exchange)


def reading(query: Query, scene: Scene, agent: Agent) -> tuple[bool, int | None]:
    answer = scene.doors.send(query.request(scene.state, OPEN, query.chosen()), agent)
    return answer.accepted, answer.exchange


def editing(scene: Scene, agent: Agent) -> tuple[bool, int | None]:
    same_title = EditIssue(OPEN, title=scene.state[OPEN]["title"])
    answer = scene.write(same_title.request(scene.state), agent)
    return answer.accepted, answer.exchange


def fetching(scene: Scene, agent: Agent) -> tuple[bool, int | None]:
    reply = Wire(agent, remote_url(scene.world.target, scene.repo(), Store.CODE)).discover()
    return reply.ok, reply.exchange
