"""How a command or a query is spelled at each door. `conformance.laws` sends these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from conformance.model.files import Changes
from conformance.model.state import ORG, REPO, Fields, Key, State, login


@dataclass(frozen=True)
class Call:
    operation: str  # Its id in the OpenAPI document.
    path: Fields
    params: Mapping[str, Any] = field(default_factory=dict)
    body: Any = None
    accept: str = ""


@dataclass(frozen=True)
class Document:
    """GraphQL. A `Key` among the variables stands for the id of that thing."""

    text: str
    variables: Mapping[str, Any]


@dataclass(frozen=True)
class Push:
    store: str  # "code" or "wiki".
    ref: str  # Below `refs/`. A wiki has its own.
    start: str | None  # The commit to build on.
    changes: Changes | None  # None deletes the ref.
    message: str = ""  # Of the new commit or tag.
    by_hand: bool = False  # Without the discovery that git starts with.
    merging: str | None = None  # The new commit's second parent.


@dataclass(frozen=True)
class Fetch:
    store: str  # "code", "wiki" or "history".
    by_hand: bool = False


Request = Call | Document | Push | Fetch

# For each kind, the parameters of a path that its fields fill.
_PARAMETERS = {
    "issue": {"issue_number": "number", "issue_id": "id"},
    "pull": {"issue_number": "number", "pull_number": "number"},
    "comment": {"comment_id": "id"},
    "milestone": {"milestone_number": "number"},
    "review": {"review_id": "id"},
    "invitation": {"invitation_id": "id"},
    "org-invitation": {"invitation_id": "id"},
    "team": {"team_slug": "slug"},
}
_NAMED_BY = {"label": "name", "page": "slug"}
_PEOPLE = ("person", "grant", "member", "invitation", "org-invitation", "seat")


def address(state: State, *keys: Key) -> Fields:
    """The parameters by which a path names these things, encoded."""
    found = Fields()
    if repo := state.of("repo").get(REPO):
        found.update(owner=login(state, repo["owner"]), repo=repo["name"])
        found.update({"repository_id": repo["id"]} if "id" in repo else {})
    if ORG in state:
        found.update(org=login(state, "org"), org_id=state.value(ORG, "id"))
    for key in keys:
        for parameter, name in _PARAMETERS.get(key.kind, {}).items():
            if (value := state.value(key, name)) is not None:
                found[parameter] = quote(str(value), safe="")
        if key.kind in _NAMED_BY:
            found[_NAMED_BY[key.kind]] = quote(key.name, safe="")
        elif key.kind == "ref":
            found.update(ref=quote(key.name), branch=quote(key.name.partition("/")[2]))
        elif key.kind in _PEOPLE:
            found["username"] = found["assignee"] = login(state, key.name.rpartition("/")[2])
    return found
