"""Writes to the repository itself, and to its direct grants."""

from typing import Any, ClassVar

from conformance.model import shapes
from conformance.model.command import Command, Deletion
from conformance.model.levels import Level
from conformance.model.state import ORG, OWNER, REPO, SCENE, Key, State, as_set, login, one_of

OUTLIVE_THE_REPOSITORY = ("scene", "person", "org", "member", "org-invitation", "team", "seat")


def spelled(level: int, state: State) -> str:
    """The profile's own word: a backend may take an unknown one for its default."""
    return Level(level).github_word if state[SCENE]["speaks_github"] else Level(level).word


def perhaps_unassigned(state: State, part: str) -> State:
    """Someone who loses access may lose their assignments with it."""
    return state.put_all(
        {
            key: {"assignees": one_of(it["assignees"], as_set(set(it["assignees"]) - {part}))}
            for key, it in state.of("issue", "pull").items()
            if part in it.get("assignees", ())
        }
    )


class Administration(Command):
    area: ClassVar = "repos"
    needs = suffices = Level.ADMIN


class CreateRepo(Administration):
    operation, mutation = "repos/create-for-authenticated-user", "createRepository"
    payload = "repository { id name owner { login } url }"
    reply, creates = shapes.REPOSITORY, True
    requirement = "REPOS-001"
    by_field: ClassVar = dict.fromkeys(("homepage", "has_issues", "has_wiki"), "REPOS-901")

    def effect(self, state: State) -> State:
        return super().effect(state).put(REPO, owner=OWNER)


class CreateOrgRepo(CreateRepo):
    operation = "repos/create-in-org"
    requirement = "ORGS-003"

    def effect(self, state: State) -> State:
        return super().effect(state).put(REPO, owner="org")


class CreateSibling(Administration):
    operation, reply, creates = CreateRepo.operation, shapes.SIBLING, True
    requirement, owner = CreateRepo.requirement, OWNER

    def effect(self, state: State) -> State:
        return super().effect(state).put(self.subject, owner=self.owner)


class CreateOrgSibling(CreateSibling):
    operation, requirement, owner = CreateOrgRepo.operation, CreateOrgRepo.requirement, "org"


class EditRepo(Administration):
    operation = "repos/update"
    reply = shapes.REPOSITORY
    by_field: ClassVar = {
        "description": "REPOS-014",
        "private": "REPOS-015",
        "name": "REPOS-016",
        "default_branch": "GIT-082",
    }

    def involves(self, state: State) -> tuple[Key, ...]:
        """A new name moves everything."""
        return () if "name" in self.fields else super().involves(state)


class Transfer(Administration):
    """To the organization, unless `to` names someone."""

    operation = "repos/transfer"
    requirement = frame = "REPOS-020"
    lags = True

    def involves(self, state: State) -> tuple[Key, ...]:
        """It moves everything."""
        return ()

    def applies(self, state: State) -> bool:
        """Servers differ on whether a pending invitation survives it."""
        is_due = ORG in state and state[REPO]["owner"] != "org" and not state.of("invitation")
        return is_due or "to" in self.fields

    def effect(self, state: State) -> State:
        return state.put(REPO, owner=self.fields.get("to", "org"))

    def outcomes(self, state: State) -> list[State]:
        """Some servers end the direct grants of the organization's own members."""
        ended = moved = self.effect(state)
        for part in (key.name for key in state.of("member")):
            ended = perhaps_unassigned(ended.without(Key("grant", part)), part)
        return [moved, ended]

    def body(self, state: State) -> Any:
        return {"new_owner": login(state, self.fields.get("to", "org"))}


class DeleteRepo(Deletion, Administration):
    operation = "repos/delete"
    requirement = "REPOS-025"

    def effect(self, state: State) -> State:
        left = State(state.of(*OUTLIVE_THE_REPOSITORY))
        return left.put_all({team: {"level": 0} for team in left.of("team")})


class Share(Administration):
    """Its subject is the invitation, though some servers grant at once."""

    operation = "repos/add-collaborator"
    reply = shapes.INVITATION
    requirement = "REPOS-003"
    by_field: ClassVar = {"level": "REPOS-026", "inviter": "REPOS-901"}

    def applies(self, state: State) -> bool:
        return REPO in state

    def effect(self, state: State) -> State:
        return self.outcomes(state)[0]

    def outcomes(self, state: State) -> list[State]:
        part, level = self.subject.name, self.fields["level"]
        granted = state.without(self.subject).put(Key("grant", part), who=part, level=level)
        if Key("grant", part) in state:
            return [perhaps_unassigned(granted, part)]
        invited = state.put(self.subject, who=part, level=level, inviter=one_of(None, self.caller))
        return [invited, granted]

    def body(self, state: State) -> Any:
        return {"permission": spelled(self.fields["level"], state)}


class Unshare(Deletion, Administration):
    operation = "repos/remove-collaborator"
    requirement, lags_on_github = "REPOS-004", True

    def effect(self, state: State) -> State:
        return perhaps_unassigned(super().effect(state), self.subject.name)


class EditInvitation(Administration):
    operation = "repos/update-invitation"
    reply = shapes.INVITATION
    requirement, offer = "REPOS-042", ""

    def body(self, state: State) -> Any:
        return {"permissions": Level(self.fields["level"]).word}


class CancelInvitation(Deletion, Administration):
    operation = "repos/delete-invitation"
    offer = "REPOS-036"


class Answer(Deletion):
    """What only the person that the subject names can do."""

    area: ClassVar = "repos"
    needs = suffices = Level.NONE

    def __init__(self, subject: Key, /, **fields: Any) -> None:
        super().__init__(subject, **fields)
        self.caller = subject.name


class Decline(Answer):
    operation = "repos/decline-invitation-for-authenticated-user"
    requirement = "REPOS-034"


class Accept(Answer):
    operation = "repos/accept-invitation-for-authenticated-user"
    requirement = "REPOS-003"
    by_field: ClassVar = {"level": "REPOS-026"}
    also = ("level",)

    def effect(self, state: State) -> State:
        part, level = self.subject.name, state[self.subject]["level"]
        return super().effect(state).put(Key("grant", part), who=part, level=level)
