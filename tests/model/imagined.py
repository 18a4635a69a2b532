"""Plays a chapter on the model alone, with what a backend would assign made up."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import chain, count

from conformance.model.command import Pause
from conformance.model.derived import with_derived
from conformance.model.state import ORG, SCENE, Key, Missing, Open, State, person

_PEOPLE = ("alice", "bob", "carol", "dave", "erin", "org")


def state_after(chapter):
    *_, (_, state) = played(chapter)
    return with_derived(state)


def states_of(chapter):
    """From the furnished scene to the last."""
    rounds = (chapter.meanwhile[:it] for it in range(len(chapter.meanwhile) + 1))
    starts = (state_after(replace(chapter, meanwhile=it, steps=())) for it in rounds)
    return [*starts, *(with_derived(state) for _, state in played(chapter))]


def played(chapter):
    """Each step that applies, with the state that it meets, and then None with the last state."""
    state = State().put(SCENE, name="scene", speaks_github=False).put(ORG, id=1)
    state = state.put_all({person(it): {"login": it, "id": n} for n, it in enumerate(_PEOPLE)})
    state = state.put_all({Key("member", it): {"who": it, "role": "member"} for it in _PEOPLE[1:3]})
    now, ids = datetime.now(UTC).replace(microsecond=0), count(1)
    unjudged = list(chain(chapter.furnishing, *chapter.meanwhile))
    for number, given in enumerate((*unjudged, *chapter.steps), -len(unjudged)):
        now += timedelta(seconds=given.seconds if isinstance(given, Pause) else 0.001)
        if isinstance(given, Pause) or given.refusal is not None:
            continue
        with suppress(Missing):
            after = given.bound(state).effect(state)
            yield from [(given, state)] * (number >= 0)
            state = _assigned(state, after, f"{now:%Y-%m-%dT%H:%M:%SZ}", ids, given.fields)
    yield None, state


def _assigned(before, after, now, ids, sent):
    for key, thing in after.items():
        if before.get(key) == thing:
            continue
        id = next(ids)
        new = {"id": id, "number": id, "created_at": now, "state_reason": None}
        after = after.put(key, **new | thing | {"updated_at": now})
        if thing.get("state") == "closed" and isinstance(thing.get("closed_at"), Open):
            after = after.put(key, closed_at=now)
        if isinstance(thing.get("state_reason"), Open):
            after = after.put(key, state_reason="completed" if thing["state"] == "closed" else None)
        if isinstance(thing.get("revisions"), Open):
            after = after.put(key, revisions=(f"{id:040}", *before.value(key, "revisions", ())))
        if isinstance(thing.get("commit"), Open):
            committer = sent.get("committer", {})
            facts = {
                "email": sent.get("author", committer).get("email"),
                "committer_email": committer.get("email"),
                "committed_at": committer.get("date", now),
            } | {name: it for name, it in thing.items() if name not in ("commit", "sha", "ref")}
            if isinstance(facts["parents"], Open):
                facts["parents"] = (before[key]["commit"],)
            sha = f"{id:040}"
            after = after.put(key, commit=sha, sha=sha).put(Key("commit", sha), sha=sha, **facts)
    return after.settled()
