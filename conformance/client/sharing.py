"""Set-up verbs for sharing: collaborators, organizations and teams."""

from dataclasses import dataclass, field

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.levels import Level


def _grant(by: Agent, path: str, level: Level) -> Reply:
    """The profile's own word goes first: a backend may take an unknown one for its default."""
    first, second = level.word, level.github_word
    if by.speaks_github:
        first, second = second, first
    reply = by.http.put(path, json={"permission": first})
    if not reply.ok and second != first:
        reply = by.http.put(path, json={"permission": second})
    return reply.expect_ok()


@setting_up("REPOS-003")
def invite(repo: Repo, *, by: Agent, to: Agent, level: Level) -> int | None:
    """Return the invitation's id, or None where the backend grants access at once."""
    reply = _grant(by, f"{repo.path}/collaborators/{to.login}", level)
    answer = reply.json() if reply.content.strip() else None
    return answer.number("id") if isinstance(answer, Doc) and "id" in answer else None


@setting_up("REPOS-003")
def share(repo: Repo, *, by: Agent, to: Agent, level: Level) -> None:
    invitation = invite(repo, by=by, to=to, level=level)
    if invitation is not None:
        to.http.patch(f"/user/repository_invitations/{invitation}").expect_ok()


@setting_up("REPOS-004")
def unshare(repo: Repo, *, by: Agent, collaborator: Agent) -> None:
    by.http.delete(f"{repo.path}/collaborators/{collaborator.login}").expect_ok()


@dataclass(frozen=True)
class Org:
    login: str
    owner: Agent

    @property
    def path(self) -> str:
        return f"/orgs/{self.login}"

    @setting_up("ORGS-002")
    def members(self) -> list[str]:
        return pluck(self.owner.http.get_all(f"{self.path}/members"), "login")

    @setting_up("ORGS-002")
    def admit(self, agent: Agent) -> None:
        """By ClawMem's invitation routes or, where they are missing, by GitHub's."""
        invited = self.owner.http.post(
            f"{self.path}/invitations", json={"invitee_login": agent.login}
        )
        if invited.ok:
            path = f"/user/organization_invitations/{invited.doc().number('id')}"
            agent.http.extension("PATCH", path).expect_ok()
            return
        offered = self.owner.http.put(
            f"{self.path}/memberships/{agent.login}", json={"role": "member"}
        )
        if not offered.ok:
            invited.expect_ok()
        if offered.doc().get("state") != "active":
            path = f"/user/memberships/orgs/{self.login}"
            agent.http.patch(path, json={"state": "active"}).expect_ok()

    @setting_up("ORGS-002")
    def invite(self, agent: Agent, *teams: "Team") -> int | None:
        """Return the invitation's id, or None where the backend admits a member at once."""
        http, path = self.owner.http, f"{self.path}/invitations"
        seats = {"team_ids": [team.id() for team in teams]}
        reply = http.post(path, json={"invitee_login": agent.login, **seats})
        if reply.status == 422:  # GitHub knows an invitee by id alone.
            id = agent.http.get("/user").doc().number("id")
            reply = http.post(path, json={"invitee_id": id, **seats})
        reply.expect_ok()
        return None if agent.login in self.members() else reply.doc().number("id")

    @setting_up("ORGS-007")
    def remove(self, agent: Agent) -> None:
        reply = self.owner.http.delete(f"{self.path}/members/{agent.login}")
        if not reply.ok:
            self.owner.http.delete(f"{self.path}/memberships/{agent.login}").expect_ok()

    @setting_up("ORGS-007")
    def shut_out(self, agent: Agent, *, verify: bool = True) -> None:
        """Leave `agent` neither a member nor invited, whichever it was."""
        if agent.login in self.members():
            self.remove(agent)
            if verify:
                expect("the members after a removal", self.members()).lacks(agent.login)
        pending = self.owner.http.get(f"{self.path}/invitations", params={"per_page": 100})
        for invitation in pending.docs() if pending.ok else []:
            invitee = invitation.get("login") or invitation.get("invitee", {}).get("login")
            if invitee == agent.login:
                self.owner.http.delete(f"{self.path}/invitations/{invitation['id']}")

    @setting_up("ORGS-003")
    def create_repo(self, *, private: bool = True, **fields: object) -> Repo:
        body = {"name": self.owner.fresh_name(), "private": private, **fields}
        return Repo.of(self.owner.http.post(f"{self.path}/repos", json=body).doc())

    @setting_up("ORGS-004")
    def create_team(self, *members: Agent) -> "Team":
        body = {"name": self.owner.fresh_name(), "privacy": "closed"}
        created = self.owner.http.post(f"{self.path}/teams", json=body).doc()
        team = Team(self, created.text("slug"), created.get("id"))
        for member in members:
            team.add(member)
        return team


@dataclass(frozen=True)
class Team:
    org: Org
    slug: str
    known_id: int | None = field(default=None, compare=False, repr=False)

    @property
    def path(self) -> str:
        return f"{self.org.path}/teams/{self.slug}"

    @setting_up("ORGS-004")
    def id(self) -> int:
        return self.known_id or self.org.owner.http.get(self.path).doc().number("id")

    @setting_up("ORGS-005")
    def members(self) -> list[str]:
        """Without the owner, whom some backends put in every new team."""
        logins = pluck(self.org.owner.http.get_all(f"{self.path}/members"), "login")
        return [login for login in logins if login != self.org.owner.login]

    @setting_up("ORGS-005")
    def add(self, member: Agent, role: str = "member") -> None:
        path = f"{self.path}/memberships/{member.login}"
        self.org.owner.http.put(path, json={"role": role}).expect_ok()

    @setting_up("ORGS-008")
    def remove(self, member: Agent) -> None:
        self.org.owner.http.delete(f"{self.path}/memberships/{member.login}").expect_ok()

    @setting_up("ORGS-006")
    def grant(self, repo: Repo, level: Level) -> None:
        _grant(self.org.owner, f"{self.path}/repos/{repo.full_name}", level)

    @setting_up("ORGS-009")
    def revoke(self, repo: Repo) -> None:
        self.org.owner.http.delete(f"{self.path}/repos/{repo.full_name}").expect_ok()
