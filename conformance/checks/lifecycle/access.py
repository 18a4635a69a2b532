"""Whatever happens to grants, each actor can do exactly what the strongest allows, at once."""

from collections.abc import Callable

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from conformance.checks.lifecycle.exploring import Story, explore, pick, picks
from conformance.checks.lifecycle.gauges import Gauge, GitGauge, GraphqlGauge, RestGauge
from conformance.client.expect import expect
from conformance.client.sharing import invite, unshare
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.grants import Grants
from conformance.model.levels import Level
from conformance.world.world import World

actors = st.sampled_from(("erin", "bob"))
levels = st.sampled_from((Level.READ, Level.WRITE, Level.ADMIN))


class Access(Story):
    """Bob is always a member of the organization; erin comes and goes."""

    def __init__(self, world: World, gauge: Callable[[World, Repo], Gauge]) -> None:
        super().__init__(world)
        self.make_gauge = gauge
        self.owner = world.agent("alice")
        self.invitations: dict[str, int] = {}

    @initialize(default=st.sampled_from((Level.NONE, Level.READ)), in_org=st.booleans())
    def begin(self, default: Level, in_org: bool) -> None:
        owner = "the organization" if in_org else "alice"
        self.tell(
            f"Bob is in an organization whose default is {default.word}; {owner} makes a repository"
        )
        self.org = self.world.org(default)
        self.agents = {"bob": self.world.agent("bob"), "erin": self.world.outsider_to(self.org)}
        self.team = self.org.create_team()
        self.repo = self.org.create_repo() if in_org else self.owner.create_repo()
        self.gauge = self.make_gauge(self.world, self.repo)
        self.model = Grants(default, in_org, members={"bob"})

    @rule(actor=actors, level=levels)
    def invite_or_change(self, actor: str, level: Level) -> None:
        if actor in self.model.invited:  # Servers differ on a second invitation's level.
            self._answer(actor, accept=True)
            return
        self.tell(f"Alice offers {actor} {level.word} access")
        invitation = invite(self.repo, by=self.owner, to=self.agents[actor], level=level)
        if invitation is None:
            self.model.direct[actor] = level
        else:
            self.model.invited[actor], self.invitations[actor] = level, invitation

    @precondition(lambda self: self.model.invited)
    @rule(which=picks, accept=st.booleans())
    def accept_or_decline(self, which: int, accept: bool) -> None:
        self._answer(pick(sorted(self.model.invited), which), accept)

    @precondition(lambda self: self.model.direct.keys() - self.model.invited)
    @rule(which=picks)
    def revoke(self, which: int) -> None:
        actor = pick(sorted(self.model.direct.keys() - self.model.invited), which)
        self.tell(f"Alice removes {actor} as a collaborator")
        unshare(self.repo, by=self.owner, collaborator=self.agents[actor])
        del self.model.direct[actor]

    @precondition(lambda self: "erin" not in self.model.members)
    @rule()
    def join(self) -> None:
        self.tell("Erin joins the organization")
        self.org.admit(self.agents["erin"])
        self.model.members.add("erin")

    # Servers differ on whether a direct grant outlives its holder's membership.
    @precondition(
        lambda self: "erin" in self.model.members - {*self.model.direct, *self.model.invited}
    )
    @rule()
    def leave(self) -> None:
        self.tell("Erin is removed from the organization")
        self.org.remove(self.agents["erin"])
        self.model.leave("erin")

    @rule(which=picks)
    def join_or_leave_the_team(self, which: int) -> None:
        actor = pick(sorted(self.model.members), which)
        leaving = actor in self.model.team
        self.tell(f"{actor.title()} {'leaves' if leaving else 'joins'} the team")
        (self.team.remove if leaving else self.team.add)(self.agents[actor])
        self.model.team ^= {actor}

    @precondition(lambda self: self.model.owned_by_org)
    @rule(level=levels)
    def grant_or_revoke_the_team(self, level: Level) -> None:
        if level is self.model.team_grant:
            self.tell("The team loses its grant")
            self.team.revoke(self.repo)
            self.model.team_grant = Level.NONE
        else:
            self.tell(f"The team is granted {level.word} access")
            self.team.grant(self.repo, level)
            self.model.team_grant = level

    # Servers differ on whether a pending invitation survives a transfer.
    @precondition(lambda self: not self.model.owned_by_org and not self.model.invited)
    @rule()
    def transfer(self) -> None:
        self.tell("Alice transfers the repository to the organization")
        request = {"new_owner": self.org.login}
        self.owner.http.post(f"{self.repo.path}/transfer", json=request).expect_ok()
        self.repo = Repo(self.org.login, self.repo.name, self.repo.id)
        self.world.eventually(lambda: self.owner.http.get(self.repo.path).expect_ok())
        self.model.owned_by_org = True

    @invariant()
    def the_strongest_grant_decides(self) -> None:
        for name, agent in self.agents.items():
            level = self.model.level_of(name)
            for needed, allowed in self.gauge.attempts(agent, self.repo):
                subject = (
                    f"whether {name}, whose level is {level.word}, can do what needs {needed.word}"
                )
                expect(subject, allowed).equals(level >= needed)

    def _answer(self, actor: str, accept: bool) -> None:
        self.tell(f"{actor.title()} {'accepts' if accept else 'declines'} the invitation")
        path = f"/user/repository_invitations/{self.invitations.pop(actor)}"
        with setting_up("REPOS-003"):
            self.agents[actor].http.request("PATCH" if accept else "DELETE", path).expect_ok()
        if accept:
            self.model.accept(actor)
        else:
            del self.model.invited[actor]


@pytest.mark.requirement("LIFECYCLE-002")
def test_rest_follows_every_change_of_grants(world: World) -> None:
    explore(world, lambda: Access(world, RestGauge), stories=6, steps=15)


@pytest.mark.requirement("LIFECYCLE-003")
def test_graphql_follows_every_change_of_grants(world: World) -> None:
    explore(world, lambda: Access(world, GraphqlGauge), stories=4, steps=12)


@pytest.mark.requirement("LIFECYCLE-004")
def test_git_follows_every_change_of_grants(world: World) -> None:
    explore(world, lambda: Access(world, GitGauge), stories=3, steps=10)
