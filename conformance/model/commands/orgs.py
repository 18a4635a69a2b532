"""Writes to the organization, its members and its teams. Only an owner may make most."""

from typing import Any, ClassVar

from conformance.model import shapes
from conformance.model.command import Deletion
from conformance.model.commands.repos import Administration, Answer, perhaps_unassigned, spelled
from conformance.model.levels import Level
from conformance.model.state import ANYTHING, ORG, REPO, Key, State, as_set, person


def seat(team: Key, part: str) -> Key:
    return Key("seat", f"{team.name}/{part}")


def seated(state: State, team: Key, part: str, role: object) -> State:
    return state.put(seat(team, part), team=team.name, who=part, role=role)


class OrgWrite(Administration):
    area = "orgs"


class EditOrg(OrgWrite):
    operation = "orgs/update"
    reply, offer = shapes.ORGANIZATION, ""
    by_field: ClassVar = {"default": "ORGS-058"}

    def body(self, state: State) -> Any:
        body = dict(self.fields)
        if "default" in body:
            body["default_repository_permission"] = Level(body.pop("default")).word
        return body


class InviteMember(OrgWrite):
    operation = "orgs/create-invitation"
    reply, creates = shapes.ORG_INVITATION, True
    requirement = "ORGS-016"

    def applies(self, state: State) -> bool:
        return super().applies(state) and Key("member", self.subject.name) not in state

    def effect(self, state: State) -> State:
        teams = as_set(self.fields.get("teams", ()))
        return state.put(self.subject, who=self.subject.name, role=self.fields["role"], teams=teams)

    def body(self, state: State) -> Any:
        invitee = state[person(self.subject.name)]
        return {
            "invitee_login": invitee["login"],
            "invitee_id": invitee["id"],
            "role": "admin" if self.fields["role"] == "admin" else "direct_member",
            "team_ids": [state[Key("team", it)]["id"] for it in self.fields.get("teams", ())],
        }


class CancelOrgInvitation(Deletion, OrgWrite):
    operation = "orgs/cancel-invitation"
    requirement = "ORGS-021"


class DeclineOrgInvitation(Answer):
    operation, area = "orgs/decline-invitation", "orgs"
    requirement = "ORGS-021"


class Join(Answer):
    operation, area = "orgs/accept-invitation", "orgs"
    requirement = "ORGS-002"
    by_field: ClassVar = {"role": "ORGS-017"}
    also = ("role",)

    def effect(self, state: State) -> State:
        part, invitation = self.subject.name, state[self.subject]
        for team in invitation["teams"]:
            state = seated(state, Key("team", team), part, ANYTHING)
        return super().effect(state).put(Key("member", part), who=part, role=invitation["role"])


class JoinAsOnGitHub(Join):
    operation = "orgs/update-membership-for-authenticated-user"
    requirement, offer = "ORGS-901", ""

    def body(self, state: State) -> Any:
        return {"state": "active"}


class SetRole(OrgWrite):
    operation = "orgs/set-membership-for-user"
    reply, offer = shapes.MEMBER, "ORGS-028"

    def effect(self, state: State) -> State:
        """Some servers show an owner as the maintainer of each of their teams."""
        is_owner = "admin" in (self.fields["role"], state[self.subject]["role"])
        seats = state.of("seat", who=self.subject.name) if is_owner else {}
        return super().effect(state).put_all({key: {"role": ANYTHING} for key in seats})


class RemoveMember(Deletion, OrgWrite):
    operation = "orgs/remove-member"
    requirement = "ORGS-007"

    def effect(self, state: State) -> State:
        part = self.subject.name
        left = state.without(self.subject, *state.of("seat", who=part))
        return perhaps_unassigned(left, part)

    def outcomes(self, state: State) -> list[State]:
        """Servers differ on whether direct grants and invitations outlive a membership."""
        left, part = self.effect(state), self.subject.name
        return [left, left.without(Key("grant", part)), left.without(Key("invitation", part))]


class EndMembership(RemoveMember):
    operation = "orgs/remove-membership-for-user"


class RemoveOutsideCollaborator(Deletion, OrgWrite):
    operation = "orgs/remove-outside-collaborator"
    requirement, offer = "ORGS-052", ""

    def applies(self, state: State) -> bool:
        return self.subject in state and Key("member", self.subject.name) not in state

    def effect(self, state: State) -> State:
        return perhaps_unassigned(super().effect(state), self.subject.name)


class EditTeam(OrgWrite):
    operation = "teams/update-in-org"
    reply = shapes.TEAM
    requirement = frame = "ORGS-035"

    def effect(self, state: State) -> State:
        renamed = {"slug": ANYTHING} if "name" in self.fields else {}
        return super().effect(state).put(self.subject, **renamed)


class CreateTeam(OrgWrite):
    operation = "teams/create"
    reply, creates = shapes.TEAM, True
    requirement = "ORGS-004"

    def applies(self, state: State) -> bool:
        return ORG in state and super().applies(state)

    def effect(self, state: State) -> State:
        return super().effect(state).put(self.subject, level=0)


class DeleteTeam(Deletion, OrgWrite):
    operation = "teams/delete-in-org"
    requirement = frame = "ORGS-036"

    def applies(self, state: State) -> bool:
        """Servers differ on what becomes of an invitation to it."""
        invited = (it.get("teams", ()) for it in state.of("org-invitation").values())
        return self.subject in state and not any(self.subject.name in it for it in invited)

    def effect(self, state: State) -> State:
        return state.without(self.subject, *state.of("seat", team=self.subject.name))


class Seat(OrgWrite):
    operation = "teams/add-or-update-membership-for-user-in-org"
    requirement = frame = "ORGS-005"
    by_field: ClassVar = {"role": "ORGS-039"}

    def about(self, state: State) -> tuple[Key, ...]:
        return Key("team", self.subject.name.partition("/")[0]), self.subject

    def applies(self, state: State) -> bool:
        member = Key("member", self.subject.name.partition("/")[2])
        return self.about(state)[0] in state and state[member]["role"] == "member"

    def effect(self, state: State) -> State:
        part = self.subject.name.partition("/")[2]
        return seated(state, self.about(state)[0], part, self.fields["role"])


class Unseat(Deletion, OrgWrite):
    operation = "teams/remove-membership-for-user-in-org"
    requirement = frame = "ORGS-008"

    def about(self, state: State) -> tuple[Key, ...]:
        return Key("team", state[self.subject]["team"]), self.subject


class GrantTeam(OrgWrite):
    operation = "teams/add-or-update-repo-permissions-in-org"
    requirement = "ORGS-043"

    def applies(self, state: State) -> bool:
        return self.subject in state and state[REPO]["owner"] == "org"

    def body(self, state: State) -> Any:
        return {"permission": spelled(self.fields["level"], state)}


class RevokeTeam(OrgWrite):
    operation = "teams/remove-repo-in-org"
    requirement = frame = "ORGS-009"

    def applies(self, state: State) -> bool:
        return bool(state[self.subject]["level"])

    def effect(self, state: State) -> State:
        return state.put(self.subject, level=0)
