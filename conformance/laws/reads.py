"""Law 4: every door shows the things that the plainest one does, with the same fields."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from conformance.laws.answers import Answer
from conformance.laws.findings import violation_for
from conformance.laws.scene import Listing, Scene
from conformance.model.command import Command
from conformance.model.derived import DERIVED, FROM_BRANCHES, with_derived
from conformance.model.differences import MISSING, SURPLUS, Difference, at_a_door
from conformance.model.query import Choice, Query, Things, itself
from conformance.model.shapes import Shape
from conformance.model.state import Fields, Key, Missing, State

_UNENDING = "unending"  # In the ledger: symptoms that outlasted the patience for lag.
# If the plainest door is what is wrong about one of these, lists and counts only seem to be.
_DERIVED_FROM = ("", "state", "labels", "milestone", "color", "description")
_DATED = ("issue", "comment", "page")  # Others' `updated_at` may move on a server's own account.


@dataclass(frozen=True)
class Reading:
    """A query's answer, beside what the model expects."""

    query: Query
    listing: Listing
    expected: Things
    order: list[Key]  # Of the expected things that it shows.
    wrong_things: list[Difference]  # Missing, surplus, repeated or out of order.
    wrong_fields: list[Difference]

    @property
    def exchange(self) -> int | None:
        return self.listing.answer.exchange

    def symptom(self, field: str = "") -> str:
        return f"{self.query.name} {field}"


def read(
    scene: Scene,
    view: State,
    query: Query,
    subject: Key,
    choices: Sequence[Choice] | None = None,
    page_size: int = 100,
) -> Reading:
    """`view` is the state with its derived fields. Raises `Missing` if it cannot be asked."""
    choices = query.chosen() if choices is None else choices
    is_there = subject in view
    expected = query.answer(view, subject, choices) if is_there else {}
    listing = scene.ask(query, view if is_there else scene.past, subject, choices, page_size)
    identity, shown = query.shape.identity, ours(scene, query, listing.things or [])
    keys = (
        {it[identity]: key for key, it in expected.items()}
        if identity
        else dict(enumerate(expected))
    )
    order: list[Key] = []
    things: list[Difference] = []
    fields: list[Difference] = []
    for position, thing in enumerate(shown):
        name = thing[identity] if identity else position
        key = (
            keys.get(name)
            or view.find(query.shape.kind, **{identity: name})
            or Key(query.shape.kind, str(name))
        )
        if name not in keys:
            things.append(Difference(key, "", *SURPLUS))
        elif key in order:
            things.append(Difference(key, "", "to be there once", "twice"))
        else:
            order.append(key)
            fields += at_a_door(key, expected[key], thing, _not_compared(scene, key))
    due = (key for key, it in expected.items() if not ("excused" in it and it["excused"](shown)))
    things += [Difference(key, "", *MISSING) for key in due if key not in order]
    if listing.total is not None and listing.total != len(listing.things or ()):
        fields.append(Difference(subject, "total", len(listing.things or ()), listing.total))
    disputed = {key for key, field in scene.disputed if field in _DERIVED_FROM}
    things = [it for it in things if it.key not in disputed]
    return Reading(
        query,
        listing,
        expected,
        order,
        things or disorder(query, choices, expected, order),
        fields,
    )


def ours(scene: Scene, query: Query, things: list[Fields]) -> list[Fields]:
    identity = query.shape.identity
    if query.among:
        return [it for it in things if it[identity] in query.among(scene.state)]
    if query.shared:  # Others write meanwhile, so a thing may be on two pages.
        return list(
            {it["id"]: it for it in things if (query.shape.kind, it["id"]) in scene.ids}.values()
        )
    return things


def _not_compared(scene: Scene, key: Key) -> set[str]:
    if (key, "") in scene.disputed:  # It may be there twice.
        return set(scene.state.get(key, ())) | DERIVED.keys()
    names = {"node_id", *(field for it, field in scene.disputed if it == key)}
    in_doubt = any(field in _DERIVED_FROM for _, field in scene.disputed)
    if in_doubt or {"comment", "label", "issue"} & scene.lacking.keys():
        names |= DERIVED.keys()
    return names if key.kind in _DATED else names | {"updated_at"}


def disorder(
    query: Query, choices: Sequence[Choice], expected: Things, order: list[Key]
) -> list[Difference]:
    """Things that tie may come in any order."""
    by = next((choice.order for choice in choices if choice.order), "")
    if by:
        right = sorted(order, key=lambda key: expected[key][by.lstrip("-")], reverse=by[0] == "-")
    else:
        right = [key for key in expected if key in order] if query.ordered else order
    wrong = ((wanted, got) for wanted, got in zip(right, order, strict=True) if wanted != got)
    return [
        Difference(wanted, "", "to come earlier", f"{got.kind} {got.name} in its place")
        for wanted, got in wrong
    ][:1]


def judge_doors(
    scene: Scene,
    doors: Iterable[Query],
    before: State | None = None,
    step: int | None = None,
    *,
    is_repeat: bool = False,
) -> None:
    """Ask every door, or only those whose answer has changed since `before`.

    After a step that `is_repeat`, it must have changed in a way that the door has yet to follow.
    """
    view = with_derived(scene.state)
    old = with_derived(before) if before else None
    for query in doors:
        if cause := scene.lacking.get(query.shape.kind) or scene.lacking.get(query.about):
            scene.block(query.requirements, cause)
            continue
        scene.block(query.requirements, scene.why_no(query.shape.kind))
        # To wait for a door after each step would take minutes.
        if before and (query.seldom or (query.lags and "lagged" in scene.served)):
            continue
        gone = query.subjects(old) if old and query.single and query.shows is itself else []
        for subject in dict.fromkeys([*query.subjects(view), *gone]):
            followed = scene.followed.setdefault(query, set())
            news = query.news(subject, old, view) if old else set()
            if old and news <= (followed if is_repeat else set()):
                continue
            followed |= news
            try:
                judge_reading(scene, settled_reading(scene, view, query, subject), view, step)
            except Missing as missing:
                scene.block(query.requirements, scene.why_lacking(missing))


def settled_reading(scene: Scene, view: State, query: Query, subject: Key) -> Reading:
    """For a door that may lag, the first reading without news, or the last that we wait for."""
    world, pause = scene.world, 0.05
    deadline = time.monotonic() + world.target.patience.lag
    while True:
        reading = read(scene, view, query, subject)
        symptoms = {
            reading.symptom(it.field) for it in (*reading.wrong_things, *reading.wrong_fields)
        }
        if not (query.lags and symptoms and reading.listing.things is not None):
            return reading
        if symptoms <= set(world.ledger.entries(_UNENDING, str)):
            return reading
        if time.monotonic() > deadline:
            for symptom in symptoms:
                world.ledger.add(_UNENDING, symptom)
            return reading
        time.sleep(pause)
        pause = min(pause * 2, 1)
        scene.served.add("lagged")
        scene.forget()


def judge_reading(scene: Scene, reading: Reading, view: State, step: int | None = None) -> bool:
    """Return whether it showed the right things."""
    query, answer = reading.query, reading.listing.answer
    is_left_out = query.mixed and reading.expected and query.name not in scene.served
    if is_left_out or (reading.listing.things is None and (reading.expected or not answer.refused)):
        requirement = scene.for_silence(query, answer)
        violation = answer.violation(f"an answer to {query.operation}, with its {query.shape.kind}")
        cause = scene.blame(requirement, violation, step, symptom=reading.symptom())
        scene.block(query.requirements, cause)
        return False
    if reading.expected:  # Any door is right about a list that is empty.
        scene.findings.proven |= query.requirements
    for difference in reading.wrong_things[:1]:
        violation = violation_for(difference, view, reading.exchange)
        scene.blame(query.for_data, violation, step, symptom=reading.symptom(), offer=query.offer)
    judge_fields(scene, reading, view, step)
    return not reading.wrong_things


def judge_fields(scene: Scene, reading: Reading, view: State, step: int | None = None) -> None:
    query = reading.query
    for difference in reading.wrong_fields:
        violation, field = violation_for(difference, view, reading.exchange), difference.field
        symptom, offer = reading.symptom(field), query.shape.promised.get(field)
        scene.blame(query.for_field(field), violation, step, symptom=symptom, offer=offer)
    for thing in reading.listing.things or ():
        _judge_promises(scene, query.shape, thing, reading.listing.answer)


def _judge_promises(scene: Scene, shape: Shape, thing: Fields, answer: Answer) -> None:
    for field, requirement in shape.promised.items():
        if field not in thing:
            expected = f"each {shape.kind} to show its {field}"
            scene.blame(
                requirement, answer.violation(expected), symptom=f"{requirement} {expected}"
            )


def judge_reply(scene: Scene, command: Command, answer: Answer) -> None:
    """What a write's reply says of its subject is what is stored."""
    if command.reply is None or command.over_graphql:
        return
    view = with_derived(scene.state)
    said = command.reply.read(answer.data, view)
    key = (
        command.reply.key(said, view)
        if command.reply.own_name and command.reply.identity in said
        else command.subject
    )
    if key is None or key not in view:
        return
    if command.reply.identity in said:
        _judge_promises(scene, command.reply, said, answer)
    # Where a requirement is about the reply, it is false even if what is stored is at fault.
    skipped = _not_compared(scene, key) - (command.fields.keys() if command.echo else set())
    skipped |= set(FROM_BRANCHES)  # Servers work these out afterwards.
    for difference in at_a_door(key, view[key], said, skipped):
        violation = violation_for(difference, view, answer.exchange, " in the reply")
        requirement = DERIVED.get(difference.field) or command.for_reply
        symptom = f"{command.operation} reply {difference.field}"
        offer = command.reply.promised.get(difference.field)
        scene.blame(requirement, violation, symptom=symptom, offer=offer)
