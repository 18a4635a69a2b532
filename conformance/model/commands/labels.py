"""Writes to a repository's labels, and to those of an issue."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from conformance.model import shapes
from conformance.model.command import Command, Deletion
from conformance.model.commands.issues import names_exist
from conformance.model.levels import Level
from conformance.model.state import REPO, Key, State, as_set, one_of


def _relabelled(state: State, name: str, change: Callable[[set[str]], Iterable[str]]) -> State:
    """Whatever has the label follows it. A wiki may keep its own labels apart."""
    following = {}
    for key, thing in state.of("issue", "pull", "page").items():
        if name in thing["labels"]:
            labels = as_set(change(set(thing["labels"]) - {name}))
            following[key] = {
                "labels": one_of(labels, thing["labels"]) if key.kind == "page" else labels
            }
    return state.put_all(following)


class CreateLabel(Command):
    operation, mutation = "issues/create-label", "createLabel"
    area, reply, creates = "labels", shapes.LABEL, True
    requirement = "LABELS-001"
    by_field: ClassVar = dict.fromkeys(("color", "description"), "LABELS-004")

    def effect(self, state: State) -> State:
        return state.put(self.subject, **{"description": "", **self.body(state)})

    def body(self, state: State) -> Any:
        return {"name": self.subject.name, **self.fields}

    def input(self, state: State) -> Mapping[str, Any]:
        return {"repositoryId": REPO, **self.body(state)}


class EditLabel(Command):
    operation, mutation = "issues/update-label", "updateLabel"
    area, reply = "labels", shapes.LABEL
    suffices = Level.ADMIN  # As in ClawMem. GitHub lets a writer.
    requirement = frame = "LABELS-014"


class RenameLabel(EditLabel):
    requirement, frame = "LABELS-013", ""

    def applies(self, state: State) -> bool:
        return self.subject in state and Key("label", self.fields["name"]) not in state

    def effect(self, state: State) -> State:
        name = self.fields["name"]
        state = _relabelled(super().effect(state), self.subject.name, lambda rest: {*rest, name})
        return state.renamed(self.subject, Key("label", name))

    def body(self, state: State) -> Any:
        return {"new_name" if name == "name" else name: it for name, it in self.fields.items()}


class DeleteLabel(Deletion):
    operation, mutation = "issues/delete-label", "deleteLabel"
    area, suffices = "labels", Level.ADMIN
    requirement = frame = "LABELS-015"

    def effect(self, state: State) -> State:
        return _relabelled(super().effect(state), self.subject.name, lambda rest: rest)


class SetLabels(Command):
    operation = "issues/set-labels"
    area: ClassVar = "labels"
    requirement = "LABELS-009"
    as_array = False

    def applies(self, state: State) -> bool:
        return self.subject in state and names_exist(state, self.fields)

    def labels(self, had: set[str], given: set[str]) -> set[str]:
        return given

    def effect(self, state: State) -> State:
        had, given = set(state[self.subject]["labels"]), set(self.fields.get("labels", ()))
        return state.put(self.subject, labels=as_set(self.labels(had, given)))

    def body(self, state: State) -> Any:
        return self.fields["labels"] if self.as_array else super().body(state)

    def input(self, state: State) -> Mapping[str, Any]:
        ids = [Key("label", name) for name in self.fields.get("labels", ())]
        return {"labelableId": self.subject} | ({"labelIds": ids} if ids else {})


class AddLabels(SetLabels):
    operation, mutation = "issues/add-labels", "addLabelsToLabelable"
    requirement = "LABELS-007"

    def labels(self, had: set[str], given: set[str]) -> set[str]:
        return had | given


class RemoveLabel(SetLabels):
    """It takes one, as `labels`."""

    operation, mutation = "issues/remove-label", "removeLabelsFromLabelable"
    requirement = frame = "LABELS-010"

    def applies(self, state: State) -> bool:
        return set(self.fields["labels"]) <= set(state[self.subject]["labels"])

    def labels(self, had: set[str], given: set[str]) -> set[str]:
        return had - given

    def about(self, state: State) -> tuple[Key, ...]:
        return self.subject, Key("label", *self.fields["labels"])

    def body(self, state: State) -> Any:
        return None


class ClearLabels(SetLabels):
    operation, mutation = "issues/remove-all-labels", "clearLabelsFromLabelable"
    requirement = frame = "LABELS-024"
    offer: str | None = "LABELS-020"
