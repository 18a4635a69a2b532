"""The events that a change to an issue may put on a timeline, and those that are there."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from conformance.model.shapes import MALFORMED, dig, named, who
from conformance.model.state import Fields, Key, State

Event = tuple[str, str, str]  # What happened, who did it, and to what.

NAMING = {"label": ("labeled", "unlabeled"), "milestone": ("milestoned", "demilestoned")}
_DETAILS = {
    **dict.fromkeys(NAMING["label"], "label.name"),
    **dict.fromkeys(NAMING["milestone"], "milestone.title"),
    **dict.fromkeys(("closed", "reopened", "locked", "unlocked"), ""),
}


def event_in(doc: Any, state: State) -> Event | None:
    """None for a kind that the model does not know, and for an event without its details."""
    try:
        kind, actor = doc["event"], who(dig(doc, "actor.login"), state) or ""
        if kind in ("assigned", "unassigned"):  # Servers differ on who the actor is.
            return kind, "", who(doc["assignee"]["login"], state) or ""
        if kind == "renamed":
            return kind, actor, f"{doc['rename']['from']} to {doc['rename']['to']}"
        if kind == "cross-referenced":
            return (
                kind,
                "",
                named("number", "issue", "pull")(doc["source"]["issue"]["number"], state),
            )
        return kind, actor, "" + dig(doc, _DETAILS[kind]) if _DETAILS[kind] else ""
    except MALFORMED:
        return None


def implied(before: State, after: State, key: Key, actor: str) -> Counter[Event]:
    old, new = before[key] if key in before else Fields(), after[key]

    def titles(state: State, issue: Fields) -> set[str]:
        return {state.value(Key("milestone", issue.get("milestone") or ""), "title")} - {None}

    def flips() -> Iterator[Event]:
        for kinds, by, was, now in (
            (NAMING["label"], actor, old.get("labels", ()), new.get("labels", ())),
            (("assigned", "unassigned"), "", old.get("assignees", ()), new.get("assignees", ())),
            (NAMING["milestone"], actor, titles(before, old), titles(after, new)),
        ):
            yield from ((kinds[0], by, it) for it in now if it not in was)
            yield from ((kinds[1], by, it) for it in was if it not in now)
        if old.get("state", "open") != new.get("state"):
            yield "closed" if new.get("state") == "closed" else "reopened", actor, ""
        if (bool(old.get("locked")), old.get("lock_reason")) != (
            bool(new.get("locked")),
            new.get("lock_reason"),
        ):
            yield "locked" if new.get("locked") else "unlocked", actor, ""
        if old and old.get("title") != new.get("title"):
            yield "renamed", actor, f"{old.get('title')} to {new.get('title')}"

    references = citing(after, key) - citing(before, key)
    return Counter(flips()) + Counter(
        ("cross-referenced", "", source) for source, _ in references.elements()
    )


def citing(state: State, key: Key) -> Counter[tuple[str, str]]:
    """The texts that name an issue, each with the issue that holds it."""
    mention = re.compile(rf"#{state.value(key, 'number')}\b")
    return Counter(
        (thing.get("issue", source.name), thing["body"])
        for source, thing in state.of("issue", "pull", "comment").items()
        if mention.search(thing.get("body") or "")
    )


def lost(was: Counter[Event], now: Counter[Event], state: State, key: Key) -> list[Event]:
    """A reference may go with the text that made it."""
    sources = {source for source, _ in citing(state, key)}
    return [
        event
        for event in was - now
        if event[0] != "cross-referenced" or (event[2] in sources and event not in now)
    ]
