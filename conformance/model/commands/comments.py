"""Writes to comments, their pins, and how far someone has read."""

from collections.abc import Mapping
from typing import Any, ClassVar

from conformance.model import shapes
from conformance.model.command import Command, Deletion
from conformance.model.levels import Level
from conformance.model.state import Key, Missing, State, one_of


def issue_called(state: State, name: str) -> Key:
    key = Key("pull", name) if Key("pull", name) in state else Key("issue", name)
    if key not in state:
        raise Missing(key)
    return key


class CreateComment(Command):
    operation, mutation = "issues/create-comment", "addComment"
    payload = "commentEdge { node { url } }"
    area, reply, creates = "comments", shapes.COMMENT, True
    requirement, also = "COMMENTS-001", ("author", "thread")
    by_field: ClassVar = {
        "author": "COMMENTS-004",
        "thread": "COMMENTS-003",
        "in_reply_to": "COMMENTS-901",
    }

    def about(self, state: State) -> tuple[Key, ...]:
        return (issue_called(state, self.fields["issue"]),)

    def effect(self, state: State) -> State:
        [issue] = self.about(state)
        answered = one_of(None, self.fields.get("in_reply_to"))
        fields = self.fields | {"author": self.caller, "pinned": False, "in_reply_to": answered}
        thread = (*state.value(issue, "thread", ()), self.subject.name)
        return state.put(self.subject, **fields).put(issue, thread=thread)

    def body(self, state: State) -> Any:
        answered = self.fields.get("in_reply_to")
        reply = {"in_reply_to": state[Key("comment", answered)]["id"]} if answered else {}
        return {"body": self.fields["body"], **reply}

    def input(self, state: State) -> Mapping[str, Any]:
        return {"subjectId": self.about(state)[0], "body": self.fields["body"]}


class EditComment(Command):
    operation, mutation, payload = (
        "issues/update-comment",
        "updateIssueComment",
        "issueComment { url }",
    )
    area, reply = "comments", shapes.COMMENT
    suffices = Level.ADMIN  # No document promises a writer the comments of others.
    requirement = frame = "COMMENTS-010"


class DeleteComment(Deletion):
    operation, mutation, payload = "issues/delete-comment", "deleteIssueComment", "clientMutationId"
    area, suffices = "comments", Level.ADMIN
    requirement = frame = "COMMENTS-011"

    def applies(self, state: State) -> bool:
        """Servers differ on what becomes of its replies."""
        return self.subject in state and not state.of("comment", in_reply_to=self.subject.name)


class Pin(Command):
    operation = "issues/pin-comment"
    area, suffices = "workspace", Level.ADMIN
    requirement, offer = "WORKSPACE-014", ""

    def applies(self, state: State) -> bool:
        """Some servers let only its author, and some keep one pin to an issue."""
        comment = state[self.subject]
        pinned = state.of("comment", issue=comment["issue"], pinned=True)
        return comment["author"] == self.caller and not pinned

    def effect(self, state: State) -> State:
        return state.put(self.subject, pinned=True)


class Unpin(Pin):
    operation = "issues/unpin-comment"

    def applies(self, state: State) -> bool:
        return bool(state[self.subject]["pinned"])

    def effect(self, state: State) -> State:
        return state.put(self.subject, pinned=False)


class MarkRead(Command):
    """Its subject is the comment that the caller has read up to."""

    operation = "read-state/mark"
    area, needs, suffices = "workspace", Level.READ, Level.READ
    requirement, frame = "WORKSPACE-010", "WORKSPACE-011"

    def about(self, state: State) -> tuple[Key, ...]:
        return (issue_called(state, state[self.subject]["issue"]),)

    def effect(self, state: State) -> State:
        [issue] = self.about(state)
        mark = Key("mark", f"{issue.name}/{self.caller}")
        return state.put(mark, issue=issue.name, who=self.caller, comment=self.subject.name)

    def body(self, state: State) -> Any:
        return {"last_read_comment_id": state[self.subject]["id"]}
