"""Stories that create things, and follow the document's links to what can be done to each."""

from dataclasses import dataclass
from typing import Any

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import rule

from conformance.checks.contract import judging
from conformance.checks.contract.generating import Input, example, valid_inputs
from conformance.checks.contract.requests import confine
from conformance.checks.contract.scene import Scene, Stage
from conformance.checks.lifecycle.exploring import Story, explore, pick, picks
from conformance.client.doc import Doc
from conformance.client.observe import expect_fields
from conformance.client.reply import Reply
from conformance.errors import Unsupported
from conformance.spec.operations import Operation, operations, resolved
from conformance.world.world import World

_CREATORS = [it for it in operations().values() if "x-creates" in it.definition]
# What they move is no longer where its links lead.
_MOVES = {"repos/transfer", "wiki/move-page"}


class Kind:
    """What one operation creates, as its links describe it."""

    def __init__(self, creator: Operation) -> None:
        links = next(
            it["links"] for it in creator.definition["responses"].values() if "links" in it
        )
        [(self.parameter, expression)] = next(iter(links.values()))["parameters"].items()
        self.creator, self.key = creator, expression.rpartition("/")[2]
        linked = [operations()[link["operationId"]] for link in links.values()]
        self.own = {it.method: it for it in linked if it.path.endswith(f"{{{self.parameter}}}")}
        self.changes = [it for it in self.own.values() if it.method != "GET"]
        self.below = [it for it in linked if it not in self.own.values() and it.id not in _MOVES]
        if creator.group == "repos":  # Nearly everything is below a repository.
            self.below = [it for it in self.below if it.method == "GET" and not it.query]
        self.fields = resolved(self.own["GET"].reply_schema(200) or {})["required"]


@dataclass
class Thing:
    key: Any
    stated: Doc | None  # By the reply to the last change. None once it is deleted.


class Linked(Story):
    shares_its_repository = True

    def __init__(self, stage: Stage, kind: Kind) -> None:
        super().__init__(stage.world)
        self.stage, self.kind = stage, kind
        self.scene = Scene(stage)
        self.things: list[Thing] = []

    # What is drawn never depends on a reply, so that a story can be shrunk.
    @rule(data=st.data())
    def create(self, data: st.DataObject) -> None:
        self.add(data.draw(valid_inputs(self.kind.creator)))

    @rule(data=st.data(), which=picks)
    def change(self, data: st.DataObject, which: int) -> None:
        operation = data.draw(st.sampled_from(self.kind.changes))
        self.alter(operation, data.draw(valid_inputs(operation)), self._one(which))

    @rule(data=st.data(), which=picks)
    def use(self, data: st.DataObject, which: int) -> None:
        operation = data.draw(st.sampled_from(self.kind.below or [self.kind.own["GET"]]))
        generated, thing = data.draw(valid_inputs(operation)), self._one(which)
        if self._send(operation, generated, thing).ok and operation.id == "pulls/merge":
            thing.stated = Doc(thing.stated or {}, state="closed")
        self._expect_as_stated(thing)

    def add(self, generated: Input, *, check: bool = True) -> Thing | None:
        self.scene = Scene(self.stage)
        reply = self._send(self.kind.creator, generated, None)
        if not reply.ok:
            return None
        self.things.append(thing := Thing(reply.doc().at(self.kind.key), reply.doc()))
        if check:
            self._expect_as_stated(thing)
        return thing

    def alter(self, operation: Operation, generated: Input, thing: Thing) -> None:
        reply = self._send(operation, generated, thing)
        if reply.ok and operation.method == "DELETE":
            thing.stated = None
        elif reply.ok and thing.stated is None and operation.method != "PUT":
            raise reply.violation("a change to something deleted to be refused")
        elif reply.ok:
            thing.stated = reply.doc()
            thing.key = thing.stated.at(self.kind.key)
        self._expect_as_stated(thing)

    def read(self, thing: Thing) -> Reply:
        return self._send(self.kind.own["GET"], Input(), thing)

    def _one(self, which: int) -> Thing:
        if not self.things and not self.add(example(self.kind.creator)):
            raise Unsupported(f"the backend refuses the example of {self.kind.creator}")
        return pick(self.things, which)

    def _expect_as_stated(self, thing: Thing) -> None:
        reply = self.read(thing)
        if thing.stated is None:
            reply.expect(404, 410)
        else:
            stated = {field: thing.stated.at(field) for field in self.kind.fields}
            expect_fields("what is read after the change", reply.doc(), stated)

    def _send(self, operation: Operation, generated: Input, thing: Thing | None) -> Reply:
        # No two labels, milestones or pages may share a name.
        unique = ("LabelName", "MilestoneTitle", "slug")
        given: dict[str, Any] = dict.fromkeys(unique, self.world.word())
        if thing:
            given |= {self.kind.parameter: thing.key, "RepoName": thing.key, "TeamName": thing.key}
            given |= {"PageSha": thing.stated.get("sha")} if thing.stated else {}
        request = confine(operation, generated, self.scene, **given)
        if thing is None or operation is not self.kind.own["GET"]:
            self.tell(f"{operation}, on {thing.key}" if thing else str(operation))
        reply = request.send()
        judging.expect_no_server_error(request, reply)
        return reply


@pytest.mark.requirement("CONTRACT-009")
@pytest.mark.parametrize("creator", _CREATORS, ids=lambda creator: creator.id)
def test_a_thing_is_read_as_last_stated_until_it_is_deleted(
    world: World, creator: Operation
) -> None:
    stage, kind = Stage(world, creator.group), Kind(creator)
    trial = Linked(stage, kind)
    thing = trial.add(example(creator), check=False)
    if thing is None or not trial.read(thing).ok:
        raise Unsupported(f"the backend cannot create and read what {creator} makes")
    # Whatever the seed: each change, the deletion, and each change again.
    for operation in kind.changes * 2:
        trial.alter(operation, example(operation), thing)

    def begin() -> Linked:
        if creator.group in ("repos", "teams"):  # Other checks list these meanwhile.
            stage.clear()
        return Linked(stage, kind)

    explore(world, begin, stories=2, steps=8)
