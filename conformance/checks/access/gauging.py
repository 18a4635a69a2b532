"""Measures the level that a backend enforces, by trying one operation of each level."""

from collections.abc import Callable

from conformance.checks.access.matrix import Stage
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.sharing import share, unshare
from conformance.model.levels import Level

Regrant = Callable[[Level], None]


def expect_level(stage: Stage, agent: Agent, level: Level, when: str) -> None:
    """`when` ends a sentence: "after the removal"."""
    memory, title, description = stage.memory, stage.fresh_name(), stage.fresh_name()
    path = f"{stage.repo.path}/issues/{memory.number}"
    replies = {
        Level.READ: agent.http.get(path),
        Level.WRITE: agent.http.patch(path, json={"title": title}),
        Level.ADMIN: agent.http.patch(stage.repo.path, json={"description": description}),
    }
    for needed, reply in replies.items():
        if not (reply.ok if needed <= level else 400 <= reply.status < 500):
            outcome = "allowed" if needed <= level else "refused"
            raise reply.violation(
                f"the level {level.word} {when}, so what needs {needed.word} to be {outcome}"
            )
    if level < Level.WRITE:
        seen = stage.owner.http.get(path).doc().text("title")
        expect(f"the title that a refused edit left {when}", seen).differs_from(title)


def direct_grant(stage: Stage, agent: Agent) -> Regrant:
    """A way to set `agent`'s direct grant to any level, none included."""

    def regrant(level: Level) -> None:
        if level:
            share(stage.repo, by=stage.owner, to=agent, level=level)
        else:
            unshare(stage.repo, by=stage.owner, collaborator=agent)

    return regrant


def team_grant(stage: Stage, *members: Agent) -> Regrant:
    """The same for a new team of `members`, on the stage of an organization."""
    team = stage.organization.create_team(*members)
    return lambda level: team.grant(stage.repo, level) if level else team.revoke(stage.repo)
