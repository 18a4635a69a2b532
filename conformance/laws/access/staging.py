"""A trial's scene: stocked for its families, with a grant that comes and goes."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from conformance.client.agent import Agent
from conformance.client.sharing import Org, Team, share, unshare
from conformance.errors import SetupFailed
from conformance.laws.chapters import scene_of
from conformance.laws.findings import Findings
from conformance.laws.looking import look
from conformance.laws.writes import furnish
from conformance.model.access.families import Case, Family
from conformance.model.access.subjects import COLLABORATOR, INVITEE, NEWCOMER, Round
from conformance.model.access.trials import ANONYMOUS, BAD_TOKEN, Trial, Turn
from conformance.model.command import Command
from conformance.model.commands.repos import CreateOrgRepo, CreateRepo, Share
from conformance.model.differences import between
from conformance.model.levels import Level
from conformance.model.state import OWNER, REPO, Key, Missing, State
from conformance.model.sweep.furnishing import fresh
from conformance.world.world import World

_MOVED_BY_OTHERS = {"issue", "pull", "page"}  # By a new comment, commit or label.
_SHARING = {"repo", "grant", "invitation"}


class Staging:
    def __init__(
        self, world: World, trial: Trial, families: Sequence[Family], findings: Findings
    ) -> None:
        self.world, self.trial, self.families = world, trial, families
        self.round = Round(f"secret-{world.name()}", world.word())
        self.org = _organization(world, trial)
        self.scene = scene_of(world, self._cast(), self.org, findings, reads_org=bool(families))
        self.scene.glances = True
        forged = world.anonymous.signed(BAD_TOKEN, secrets.token_hex(20))
        for part, http in ((ANONYMOUS, world.anonymous), (BAD_TOKEN, forged)):
            self.scene.doors.agents[part] = Agent("", http, world.name)
        create = CreateOrgRepo if self.org else CreateRepo
        settings = {"private": trial.private, "description": self.round.text, "has_wiki": True}
        furnish(self.scene, [create(REPO, name=fresh(), **settings)], ("repo",))
        if REPO not in self.scene.state:
            requirement, breach = self.scene.lacking[REPO]
            raise SetupFailed(requirement, breach.recalled(world))
        self._homes: dict[str, dict[str, str]] = {}

    def _cast(self) -> dict[str, Agent]:
        parts = (OWNER, "bob", COLLABORATOR, INVITEE, NEWCOMER)
        agents = {part: self.world.agent(part) for part in parts}
        if self.org and self.trial.org in ("spare", Level.ADMIN):
            lent = self.world.outsider_to(self.org) if self.families else self.world.agent("erin")
            agents["erin"] = lent
        for part in ("bob", COLLABORATOR) if self.org and self.trial.org == "spare" else ():
            self.world.shut_out(self.world.spare_org(), agents[part])
        return agents

    def kinds(self, families: Sequence[Family]) -> set[str]:
        stocked = (it.subject.kind for family in families for it in family.subjects(self.round))
        return {"repo", *stocked, *(kind for family in families for kind in family.kinds)}

    def look(self, kinds: set[str]) -> State:
        self.scene.become(look(self.scene, self.scene.state, kinds))
        return self.scene.state

    def restock(self, families: Sequence[Family]) -> None:
        """Twice if need be, since a backend may ignore a field when it creates a thing."""
        commands = [it for family in families for it in family.subjects(self.round)]
        for _ in range(2):
            if short := [it for it in families if any(self._due(it.subjects(self.round)))]:
                kinds = self.kinds(short) | (_MOVED_BY_OTHERS & self.kinds(families))
                furnish(self.scene, self._due(commands), kinds)

    def _due(self, commands: Sequence[Command]) -> Iterator[Command]:
        scene = self.scene
        for command in commands:
            is_refused = command.name in scene.refused - scene.served
            if not is_refused and _would_change(command, scene.state):
                yield command

    def next_round(self) -> None:
        self.round = self.round._replace(word=self.world.word())

    def stand(self, turn: Turn) -> bool:
        """Give the turn's part its standing. False where the backend has no such standing."""
        if turn.invited:
            return self._invite(turn)
        has_it = turn.source == "default" and turn.part == "bob"  # He is a member all along.
        if turn.case in (Case.TOO_LOW, Case.REVOKED) and not has_it:
            self._grant(turn)
            self.look(self.kinds(self.families) & {"grant", "invitation", "mark"})
        return True

    def _invite(self, turn: Turn) -> bool:
        scene, invitation = self.scene, Key("invitation", turn.part)
        if self.org and turn.source == "default":
            teams = []
            with suppress(SetupFailed):  # Without teams, there is still the default to withhold.
                self.team.grant(scene.repo(), Level.ADMIN)
                teams.append(self.team)
            return self.org.invite(scene.doors.agents[turn.part], *teams) is not None
        furnish(scene, self._due([Share(invitation, level=int(Level.ADMIN))]), _SHARING)
        return scene.state.value(invitation, "id") is not None

    def _grant(self, turn: Turn) -> None:
        agent, level = self.scene.doors.agents[turn.part], turn.level
        repo, owner = self.scene.repo(), self.scene.doors.agents[OWNER]
        match turn.source:
            case "direct" if level:
                share(repo, by=owner, to=agent, level=level)
            case "direct":
                unshare(repo, by=owner, collaborator=agent)
            case "team" if level:
                self.team.grant(repo, level)
            case "team":
                self.team.revoke(repo)
            case "default" if self.org and not level:
                self.org.remove(agent)
            case "default" if self.org and turn.part == "erin":
                self.org.shut_out(agent)  # Or the invitation would bring a team's grant.
                self.org.admit(agent)

    @cached_property
    def team(self) -> Team:
        is_to_invite_to = self.trial.org is Level.ADMIN
        members = [] if is_to_invite_to else [self.world.agent("bob")]
        return (self.org or self.world.org()).create_team(*members)

    def bare(self, turn: Turn) -> "Staging":
        """An empty repository on which the turn's part stands as it does here."""
        staging = Staging(self.world, self.trial, (), self.scene.findings)
        if turn.source == "team":
            staging.team = self.team
        if turn.level and turn.source != "default":
            staging.stand(turn)
        return staging

    def home(self, part: str) -> dict[str, str]:
        """How a path names a repository of the part's own."""
        if part not in self._homes:
            repo = self.scene.doors.agents[part].create_repo()
            self._homes[part] = {"owner": repo.owner, "repo": repo.name}
        return self._homes[part]


def _organization(world: World, trial: Trial) -> Org | None:
    if trial.org is None:
        return None
    return world.spare_org() if trial.org == "spare" else world.org(trial.org)


def _would_change(command: Command, state: State) -> bool:
    try:
        if not command.applies(state):
            return False
    except Missing:
        return False
    try:
        after = command.effect(state)
    except Missing:
        return True  # It waits for what the next look shows.
    return bool(between(state, after, state, command.subject))
