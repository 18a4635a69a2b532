"""Writes to issues and milestones. Most take a pull request for an issue too."""

from collections.abc import Mapping
from typing import Any, ClassVar

from conformance.model import shapes
from conformance.model.command import Command, Deletion
from conformance.model.levels import Level
from conformance.model.state import (
    ANYTHING,
    OWNER,
    REPO,
    Key,
    Open,
    State,
    as_set,
    login,
    one_of,
    person,
)

EMPTY = dict(body="", labels=(), assignees=(), milestone=None, locked=False, closed_at=None)  # noqa: C408
_CLOSED_BECAUSE = {"state_reason": "ISSUES-019", **dict.fromkeys(("closed_at", "closed_by"), "")}


def since_creation(state: State, key: Key) -> Open:
    created = state.value(key, "created_at") or ""
    return Open("no earlier than its creation", lambda it: not it or it >= created)


def entering(
    phase: str, state: State, key: Key, by: str, reason: str | None = None
) -> dict[str, Any]:
    """The fields that come with being opened or closed. A backend may leave the details empty."""
    if state.value(key, "state", "open") == phase == "closed":  # Some servers close it anew.
        return dict.fromkeys(("state_reason", "closed_at", "closed_by"), ANYTHING)
    if phase == "open":
        reopened = one_of(None, "reopened")
        return {"state": phase, "state_reason": reopened, "closed_at": None, "closed_by": ANYTHING}
    why = reason or one_of(None, "completed")
    when = since_creation(state, key)
    return {"state": phase, "state_reason": why, "closed_at": when, "closed_by": one_of(None, by)}


def names_exist(state: State, fields: Mapping[str, Any]) -> bool:
    """Servers differ on labels that do not exist yet, and on assignees without access."""
    named = [Key("label", name) for name in fields.get("labels", ())]
    named += [Key("grant", part) for part in fields.get("assignees", ()) if part != OWNER]
    named += [Key("milestone", fields["milestone"])] if fields.get("milestone") else []
    return all(key in state for key in named)


class IssueWrite(Command):
    area = "issues"
    reply: ClassVar[shapes.Shape | None] = shapes.ISSUE

    def applies(self, state: State) -> bool:
        return super().applies(state) and names_exist(state, self.fields)

    def effect(self, state: State) -> State:
        fields = dict(self.fields)
        for name in fields.keys() & {"labels", "assignees"}:
            fields[name] = as_set(fields[name])
        if "state" in fields:
            reason = fields.get("state_reason")
            fields |= entering(fields["state"], state, self.subject, self.caller, reason)
        return state.put(self.subject, **fields)

    def body(self, state: State) -> Any:
        body = dict(self.fields)
        if "assignees" in body:
            body["assignees"] = [login(state, part) for part in body["assignees"]]
        if body.get("milestone"):
            body["milestone"] = state[Key("milestone", body["milestone"])]["number"]
        return body

    def input(self, state: State) -> Mapping[str, Any]:
        spelled: dict[str, Any] = {}
        for name, value in self.fields.items():
            match name:
                case "labels":
                    spelled["labelIds"] = [Key("label", label) for label in value]
                case "assignees":
                    spelled["assigneeIds"] = [person(part) for part in value]
                case "milestone":
                    spelled["milestoneId"] = value and Key("milestone", value)
                case _:
                    spelled[name] = value.upper() if name == "state" else value
        return spelled


class CreateIssue(IssueWrite):
    operation, mutation, payload = "issues/create", "createIssue", "issue { id url }"
    creates = True
    requirement, also = "ISSUES-001", ("author",)
    by_field: ClassVar = {
        **_CLOSED_BECAUSE,
        "locked": "",
        "author": "ISSUES-016",
        "labels": "LABELS-005",
        "assignees": "ISSUES-041",
        "milestone": "ISSUES-066",
    }

    def effect(self, state: State) -> State:
        return super().effect(state.put(self.subject, **EMPTY, state="open", author=self.caller))

    def input(self, state: State) -> Mapping[str, Any]:
        return {"repositoryId": REPO, **super().input(state)}


class EditIssue(IssueWrite):
    operation, mutation = "issues/update", "updateIssue"
    requirement, frame = "ISSUES-003", "ISSUES-008"
    by_field: ClassVar = {
        **_CLOSED_BECAUSE,
        "state": "ISSUES-004",
        "labels": "LABELS-006",
        "assignees": "ISSUES-041",
        "milestone": "ISSUES-066",
        "locked": "ISSUES-067",
    }
    keeps: ClassVar = {"author": "ISSUES-016"}

    def applies(self, state: State) -> bool:
        """Taking away a milestone that it does not have would show nothing."""
        is_idle = self.fields == {"milestone": None} and not state.value(self.subject, "milestone")
        return not is_idle and super().applies(state)

    def effect(self, state: State) -> State:
        if "locked" in self.fields:
            state = state.put(self.subject, lock_reason=ANYTHING if self.fields["locked"] else None)
        return super().effect(state)

    def input(self, state: State) -> Mapping[str, Any]:
        return {"id": self.subject, **super().input(state)}


class CloseIssue(EditIssue):
    mutation, payload = "closeIssue", "issue { id }"
    frame = "ISSUES-004"

    def __init__(self, subject: Key, /, **fields: Any) -> None:
        super().__init__(subject, state="closed", **fields)

    def input(self, state: State) -> Mapping[str, Any]:
        reason = self.fields.get("state_reason")
        return {"issueId": self.subject} | ({"stateReason": reason.upper()} if reason else {})


class ReopenIssue(EditIssue):
    mutation, payload = "reopenIssue", "issue { id }"
    by_field: ClassVar = {**_CLOSED_BECAUSE, "state": "ISSUES-007"}

    def __init__(self, subject: Key, /) -> None:
        super().__init__(subject, state="open")

    def input(self, state: State) -> Mapping[str, Any]:
        return {"issueId": self.subject}


class EraseIssue(Deletion):
    """Only GraphQL can."""

    operation, mutation, payload = "", "deleteIssue", "repository { id }"
    area, needs, suffices = "graphql", Level.ADMIN, Level.ADMIN
    over_graphql, requirement, offer = True, "GRAPHQL-040", "GRAPHQL-039"

    def effect(self, state: State) -> State:
        return state.without(self.subject, *state.of("comment", issue=self.subject.name))

    def input(self, state: State) -> Mapping[str, Any]:
        return {"issueId": self.subject}


class Assign(IssueWrite):
    operation, mutation = "issues/add-assignees", "addAssigneesToAssignable"
    requirement, offer = "ISSUES-068", "ISSUES-042"

    def effect(self, state: State) -> State:
        had = state[self.subject]["assignees"]
        return state.put(self.subject, assignees=as_set((*had, *self.fields["assignees"])))

    def input(self, state: State) -> Mapping[str, Any]:
        return {"assignableId": self.subject, **super().input(state)}


class Unassign(Assign):
    operation, mutation = "issues/remove-assignees", "removeAssigneesFromAssignable"

    def effect(self, state: State) -> State:
        left = set(state[self.subject]["assignees"]) - set(self.fields["assignees"])
        return state.put(self.subject, assignees=as_set(left))


class Reassign(EditIssue):
    mutation = "replaceActorsForAssignable"

    def input(self, state: State) -> Mapping[str, Any]:
        return {"assignableId": self.subject, "actorLogins": self.body(state)["assignees"]}


class Lock(Command):
    operation, mutation = "issues/lock", "lockLockable"
    area, requirement, offer = "issues", "ISSUES-067", "ISSUES-048"

    def applies(self, state: State) -> bool:
        return not state[self.subject].get("locked")

    def effect(self, state: State) -> State:
        reason = one_of(None, self.fields.get("lock_reason"))
        return state.put(self.subject, locked=True, lock_reason=reason)

    def body(self, state: State) -> Any:
        return self.fields

    def input(self, state: State) -> Mapping[str, Any]:
        return {"lockableId": self.subject, "lockReason": self.fields["lock_reason"].upper()}


class Unlock(Command):
    operation, mutation = "issues/unlock", "unlockLockable"
    area, requirement, offer = "issues", "ISSUES-067", "ISSUES-048"

    def applies(self, state: State) -> bool:
        return bool(state[self.subject]["locked"])

    def effect(self, state: State) -> State:
        return state.put(self.subject, locked=False, lock_reason=None)

    def input(self, state: State) -> Mapping[str, Any]:
        return {"lockableId": self.subject}


class EditMilestone(Command):
    operation = "issues/update-milestone"
    area, reply, requirement, offer = "issues", shapes.MILESTONE, "ISSUES-066", "ISSUES-044"

    def effect(self, state: State) -> State:
        if phase := self.fields.get("state"):
            when = since_creation(state, self.subject) if phase == "closed" else None
            state = state.put(self.subject, closed_at=when)
        return super().effect(state)

    def body(self, state: State) -> Any:
        day = self.fields.get("due_on")
        return self.fields | ({"due_on": f"{day}T12:00:00Z"} if day else {})


class CreateMilestone(EditMilestone):
    operation, creates = "issues/create-milestone", True

    def effect(self, state: State) -> State:
        empty = dict.fromkeys(("description", "due_on", "closed_at"))
        creator = one_of(None, self.caller)
        return super().effect(state.put(self.subject, **empty, state="open", creator=creator))


class DeleteMilestone(Deletion):
    operation = "issues/delete-milestone"
    area, requirement, offer = "issues", "ISSUES-066", "ISSUES-044"
    suffices = Level.ADMIN

    def effect(self, state: State) -> State:
        planned = state.of("issue", "pull", milestone=self.subject.name)
        return super().effect(state).put_all({key: {"milestone": None} for key in planned})
