"""What follows from the stored fields: counts, levels, and copies of one thing inside another."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from conformance.model import diffs, history
from conformance.model.levels import Level
from conformance.model.state import (
    ORG,
    OWNER,
    REPO,
    Fields,
    Key,
    Missing,
    Open,
    State,
    as_set,
    login,
    one_of,
)

_TOTALS = ("changed_files", "added_lines", "deleted_lines")
_OF_ITS_MILESTONE = {f"milestone_{it}": it for it in ("title", "state", "description", "due_on")}
FROM_BRANCHES = ("head_sha", "commits", "merge_commit", *_TOTALS)
# Wherever one of these is shown wrong, the same requirement is broken.
DERIVED = {
    "comments": "COMMENTS-022",
    "label_details": "LABELS-903",
    **dict.fromkeys((*_OF_ITS_MILESTONE, "open_issues", "closed_issues"), "ISSUES-903"),
    **dict.fromkeys(("full_name", "home", "visibility", "open_issues_count"), "REPOS-903"),
    **dict.fromkeys(("members_count", "repos_count"), "ORGS-903"),
    **dict.fromkeys(FROM_BRANCHES, "PULLS-903"),
    "size": "",  # Pages and files both have one, so it is each door's own.
}


def with_derived(state: State) -> State:
    found: dict[Key, dict[str, Any]] = {}
    for (key, thing), derive in product(
        state.items(), (_from_labels_and_comments, _copied, _of_its_kind)
    ):
        with suppress(Missing):  # The backend does not show what the rest follows from.
            for name, value in derive(state, key, thing):
                found.setdefault(key, {})[name] = value
    return state.put_all(found)


def level_of(state: State, part: str) -> Level:
    """The strongest grant. An invitation counts for nothing."""
    if part == OWNER:
        return Level.ADMIN
    return max(Level(state.value(Key("grant", part), "level", 0)), level_through_org(state, part))


def level_through_org(state: State, part: str) -> Level:
    if state.value(REPO, "owner") != "org" or Key("member", part) not in state:
        return Level.NONE
    teams = (Key("team", seat["team"]) for seat in state.of("seat", who=part).values())
    return Level(
        max([state.value(ORG, "default", 0), *(state.value(it, "level", 0) for it in teams)])
    )


def _from_labels_and_comments(state: State, key: Key, thing: Fields) -> Iterator[tuple[str, Any]]:
    if key.kind in ("issue", "pull"):
        yield "comments", len(state.of("comment", issue=key.name))
    if key.kind in ("issue", "pull", "page"):
        labels = [state[Key("label", name)] for name in thing["labels"]]
        yield "label_details", as_set((it["name"], it["color"], it["description"]) for it in labels)


def _copied(state: State, key: Key, thing: Fields) -> Iterator[tuple[str, Any]]:
    if key.kind in ("issue", "pull"):
        yield "home", _full_name(state)
        milestone = state[Key("milestone", thing["milestone"])]
        yield from ((name, milestone[field]) for name, field in _OF_ITS_MILESTONE.items())


def _full_name(state: State, key: Key = REPO) -> str:
    return f"{login(state, state[key]['owner'])}/{state[key]['name']}"


def _of_its_kind(state: State, key: Key, thing: Fields) -> Iterator[tuple[str, Any]]:
    match key.kind:
        case "pull" if thing["state"] == "open":
            head, base = (history.tip(state, thing[end]) for end in ("head", "base"))
            yield "head_sha", head
            yield "commits", len(history.ahead(state, head, base))
            old = history.files_at(state, history.fork_point(state, head, base))
            totals = diffs.totals(old, history.changes_since_fork(state, head, base))
            for name, *values in zip(_TOTALS, *totals, strict=True):
                yield name, one_of(*values) if values[0] != values[1] else values[0]
        case "pull" if thing["merged"]:
            landed = history.ancestry(state, history.tip(state, thing["base"]))
            yield "merge_commit", Open("a commit of its base", lambda it: it in (None, *landed))
        case "milestone":
            for phase in ("open", "closed"):
                yield f"{phase}_issues", _count(state, state=phase, milestone=key.name)
        case "page":
            yield "size", len(thing["body"].encode())
        case "repo":
            yield "full_name", _full_name(state)
            yield "visibility", "private" if thing["private"] else "public"
            yield "open_issues_count", _count(state, state="open")
        case "sibling":
            yield "folded_name", _full_name(state, key).lower()
        case "team":
            seats = len(state.of("seat", team=key.name))
            yield "members_count", one_of(seats, seats + 1)  # Some seat a team's creator.
            yield "repos_count", int(bool(thing["level"]))


def _count(scene: State, /, **having: object) -> Any:
    """Servers differ on whether pull requests count as issues."""
    issues, pulls = (len(scene.of(kind, **having)) for kind in ("issue", "pull"))
    return one_of(issues, issues + pulls) if pulls else issues
