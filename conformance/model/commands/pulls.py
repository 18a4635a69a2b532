"""Writes to pull requests and their reviews."""

from collections.abc import Mapping
from typing import Any, ClassVar

from conformance.model import history, shapes
from conformance.model.command import Command
from conformance.model.commands.git import committed, merging
from conformance.model.commands.issues import EMPTY, entering, since_creation
from conformance.model.history import branch, tip
from conformance.model.state import ANYTHING, REPO, Key, Open, State, one_of

_SPELLED = {"head": "headRefName", "base": "baseRefName"}
_VERDICTS = {"COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}


def _is_open(state: State, key: Key) -> bool:
    return bool(state[key]["state"] == "open")


class OpenPull(Command):
    operation, mutation, payload = "pulls/create", "createPullRequest", "pullRequest { id url }"
    area, reply, creates = "pulls", shapes.PULL, True
    requirement = frame = "PULLS-001"
    by_field: ClassVar = {"draft": "PULLS-901"}

    def applies(self, state: State) -> bool:
        head, base = (tip(state, self.fields[end]) for end in ("head", "base"))
        return super().applies(state) and bool(history.ahead(state, head, base))

    def effect(self, state: State) -> State:
        draft = one_of(False, self.fields.get("draft", False))  # A backend may have no drafts.
        fields = EMPTY | self.fields | {"draft": draft, "merged": False}
        return state.put(self.subject, **fields, state="open", author=self.caller)

    def input(self, state: State) -> Mapping[str, Any]:
        return {"repositoryId": REPO} | {_SPELLED.get(k, k): it for k, it in self.fields.items()}


class EditPull(Command):
    operation, mutation = "pulls/update", "updatePullRequest"
    area, reply = "pulls", shapes.PULL
    requirement = frame = "PULLS-004"
    by_field: ClassVar = {"state": "PULLS-005", "base": "PULLS-028", "closed_at": "PULLS-901"}

    def applies(self, state: State) -> bool:
        """Of a merged one, only the text can change."""
        if "base" in self.fields:
            tip(state, self.fields["base"])  # It must be there.
        return not state[self.subject].get("merged") or self.fields.keys() <= {"title", "body"}

    def effect(self, state: State) -> State:
        phase = self.fields.get("state")
        details = entering(phase, state, self.subject, self.caller) if phase else {}
        return state.put(self.subject, **self.fields | details)

    def input(self, state: State) -> Mapping[str, Any]:
        sent = {
            _SPELLED.get(name, name): it
            for name, it in self.fields.items()
            if name in (*_SPELLED, "title", "body")
        }
        return {"pullRequestId": self.subject, **sent}


class ClosePull(EditPull):
    mutation, payload = "closePullRequest", "pullRequest { id }"
    frame = "PULLS-005"

    def __init__(self, subject: Key, /) -> None:
        super().__init__(subject, state="closed")


class ReopenPull(EditPull):
    mutation, payload = "reopenPullRequest", "pullRequest { id }"

    def __init__(self, subject: Key, /) -> None:
        super().__init__(subject, state="open")


class MarkReady(EditPull):
    """Only GraphQL can."""

    mutation, payload = "markPullRequestReadyForReview", "pullRequest { id }"

    def __init__(self, subject: Key, /) -> None:
        super().__init__(subject, draft=False)

    def applies(self, state: State) -> bool:
        return (
            _is_open(state, self.subject) and state[self.subject]["draft"] != self.fields["draft"]
        )


class MarkDraft(MarkReady):
    mutation = "convertPullRequestToDraft"

    def __init__(self, subject: Key, /) -> None:
        EditPull.__init__(self, subject, draft=True)


class Merge(Command):
    operation, mutation, payload = "pulls/merge", "mergePullRequest", "clientMutationId"
    area, requirement, lags, also = "pulls", "PULLS-010", True, ("message",)
    by_field: ClassVar = {"message": "PULLS-026", "merged_by": "PULLS-901"}

    def applies(self, state: State) -> bool:
        return _is_open(state, self.subject) and not state[self.subject].get("draft")

    def effect(self, state: State) -> State:
        pull, method = state[self.subject], self.fields.get("merge_method", "merge")
        head, base = tip(state, pull["head"]), tip(state, pull["base"])
        title, text = (self.fields.get(f"commit_{it}", "") for it in ("title", "message"))
        state = committed(
            state,
            branch(pull["base"]),
            base,
            merging(state, head, base),
            parents={"merge": (base, head), "squash": (base,), "rebase": ANYTHING}[method],
            message=Open(
                f"{title!r}, then {text!r}",
                lambda it: str(it).startswith(title) and text in str(it),
            ),
        )
        times = dict.fromkeys(("merged_at", "closed_at"), since_creation(state, self.subject))
        by = one_of(None, self.caller)
        return state.put(self.subject, state="closed", merged=True, merged_by=by, **times)

    def body(self, state: State) -> Any:
        return self.fields

    def input(self, state: State) -> Mapping[str, Any]:
        method = self.fields.get("merge_method", "merge")
        return {"pullRequestId": self.subject, "mergeMethod": method.upper()}


class Review(Command):
    """Without an `event` it stays pending."""

    operation, mutation, payload = "pulls/create-review", "addPullRequestReview", "clientMutationId"
    area, reply, creates = "pulls", shapes.REVIEW, True
    requirement = "PULLS-009"

    def about(self, state: State) -> tuple[Key, ...]:
        return Key("pull", self.fields["pull"]), self.subject

    def applies(self, state: State) -> bool:
        return super().applies(state) and _is_open(state, self.about(state)[0])

    def effect(self, state: State) -> State:
        verdict = _VERDICTS.get(self.fields.get("event", ""), one_of("PENDING", "COMMENTED"))
        head = one_of(None, tip(state, state[self.about(state)[0]]["head"]))
        kept = {name: self.fields.get(name, "") for name in ("pull", "body")}
        return state.put(self.subject, **kept, state=verdict, author=self.caller, commit_id=head)

    def body(self, state: State) -> Any:
        return {name: it for name, it in self.fields.items() if name != "pull"}

    def input(self, state: State) -> Mapping[str, Any]:
        return {"pullRequestId": self.about(state)[0], **self.body(state)}


class SubmitReview(Review):
    operation, mutation, creates = "pulls/submit-review", "", False
    requirement, offer = "PULLS-901", ""

    def applies(self, state: State) -> bool:
        return super().applies(state) and state[self.subject]["state"] == "PENDING"
