"""The lists of events, which tell what the timelines tell."""

from typing import Any

from conformance.model.events import Event, event_in
from conformance.model.queries.issues import without_pulls
from conformance.model.query import Query, Things, perhaps
from conformance.model.shapes import Shape, at, filled, plain
from conformance.model.state import Fields, Key, State


def _changes(events: Any) -> tuple[Event, ...]:
    return tuple(sorted(it for it in events if it and it[0] != "cross-referenced"))


def _logged(state: State, key: Key) -> Things:
    logs = [state[Key("log", key.name)]] if key.kind == "issue" else state.of("log").values()
    return {key: Fields(events=_changes(event for log in logs for event in log["events"]))}


def _newest(state: State, key: Key) -> Things:
    return {key: Fields(event=state[key]["newest"][1])}


_EVENTS = Shape(
    "log", "", {"events": lambda doc, state: _changes(event_in(it, state) for it in doc["all"])}
)
ISSUES_INSIDE = Query(
    "issues/list-events-for-repo",
    "issues",
    Shape(
        "issue",
        "number",
        plain("number") | {it: at(it, filled) for it in ("title", "body", "state")},
    ),
    lambda state, _: perhaps(state.of("issue")),
    items=lambda events: list({it["issue"]["number"]: it["issue"] for it in events}.values()),
    params={"per_page": 100},
)
DOORS = [
    Query(
        "issues/list-events",
        "issues",
        _EVENTS,
        _logged,
        "issue",
        items=lambda events: {"all": events},
        single=True,
        seldom=True,
        params={"per_page": 100},
    ),
    Query(
        "issues/list-events-for-repo",
        "issues",
        _EVENTS,
        _logged,
        items=lambda events: (
            {"all": [it for it in events if without_pulls([it.get("issue") or {}])]}
            if len(events) < 100
            else []
        ),
        single=True,
        seldom=True,
        params={"per_page": 100},
    ),
    Query(
        "issues/get-event",
        "issues",
        Shape("log", "", {"event": event_in}),
        _newest,
        "log",
        path=lambda state, key: {"event_id": str(state[key]["newest"][0])},
        single=True,
        seldom=True,
    ),
]
