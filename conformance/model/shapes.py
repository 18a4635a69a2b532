"""How each kind of thing is read from REST's JSON.

A field that is absent or malformed is left out: shapes have requirements of their own.
"""

from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from conformance.model.levels import Level
from conformance.model.state import Fields, Key, State, as_set

Convert = Callable[[Any, State], Any]
MALFORMED = (LookupError, TypeError, ValueError, AttributeError)


def dig(doc: Any, path: str) -> Any:
    for step in filter(None, path.split(".")):
        doc = None if doc is None else doc[step]
    return doc


def at(path: str, convert: Convert = lambda value, _: value) -> Convert:
    return lambda doc, state: convert(dig(doc, path), state)


def each(convert: Convert) -> Convert:
    """A list whose order means nothing. An item that it holds twice shows twice."""
    return lambda items, state: tuple(sorted(convert(item, state) for item in items or ()))


def text(value: Any, _: State) -> str:
    return "" + (value or "")


def given(value: Any, _: State) -> str:
    """A null is an absent field."""
    if not isinstance(value, str):
        raise TypeError(value)
    return value


def filled(value: Any, state: State) -> str:
    """In an abridged copy of a thing, an empty text is an absent one too."""
    return given(value or None, state)


def day(value: Any, _: State) -> str | None:
    """Servers pick the hour of a due date."""
    return value[:10] if value else None


def word(value: Any, _: State) -> str | None:
    return value.lower() if value else None


def who(login: Any, state: State) -> str | None:
    known = (key for key, it in state.of("person").items() if it["login"].lower() == login.lower())
    return next((key.name for key in known), login) if login else None


def instant(value: Any, _: State) -> str | None:
    """To the second, in a form that sorts."""
    return f"{datetime.fromisoformat(value).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if value else None


def named(field: str, *kinds: str) -> Convert:
    """The scene's name for the thing whose `field` is the value."""

    def convert(value: Any, state: State) -> str | None:
        key = state.find(*kinds, **{field: value})
        return None if not value else key.name if key else f"{field} {value}"

    return convert


def level(value: Any, _: State) -> int:
    """From a word of either vocabulary, or from the flags of `permissions`."""
    if isinstance(value, str):
        return int(Level.called(value))
    return max(int(it) for it in Level if not it or value.get(it.github_word))


def decoded(value: Any, _: State) -> str:
    return b64decode(value).decode(errors="replace")


@dataclass(frozen=True)
class Shape:
    kind: str
    identity: str  # The field that tells things of this kind apart.
    fields: Mapping[str, Convert]
    own_name: bool = False  # Whether that field is also the name in a key.
    promised: Mapping[str, str] = field(default_factory=dict)  # Requirements that fields be there.

    def read(self, doc: Any, state: State) -> Fields:
        found = Fields()
        for name, convert in self.fields.items():
            with suppress(*MALFORMED):
                found[name] = convert(doc, state)
        return found

    def key(self, thing: Fields, state: State) -> Key | None:
        if self.own_name:
            return Key(self.kind, str(thing[self.identity]))
        return state.find(self.kind, **{self.identity: thing[self.identity]})

    def but(self, *dropped: str, **fields: Convert) -> "Shape":
        kept = {name: it for name, it in self.fields.items() if name not in dropped}
        return replace(self, fields=kept | fields)

    def promising(self, requirement: str, *names: str) -> "Shape":
        return replace(self, promised={**self.promised, **dict.fromkeys(names, requirement)})


def plain(*names: str) -> dict[str, Convert]:
    return {name: at(name) for name in names}


def _or_empty(name: str, convert: Convert) -> Convert:
    """For a field that every backend has, and that some omit while it is empty."""
    return lambda doc, state: convert(doc.get(name), state)


def _color(value: Any, _: State) -> str:
    return str(value.removeprefix("#").lower())


def label_details(label: Any, state: State) -> tuple[str, str, str]:
    return label["name"], _color(label["color"], state), text(label["description"], state)


def _issue_of(url: Any, state: State) -> str | None:
    return named("number", "issue", "pull")(int(url.rpartition("/")[2]), state)  # type: ignore[no-any-return]


def _is_pinned(doc: Any, _: State) -> bool:
    return bool(doc["is_pinned"] if "is_pinned" in doc else doc["pin"])


def _parents(items: Any, _: State) -> tuple[str, ...]:
    return tuple(item["sha"] for item in items)


def _org_role(value: Any, _: State) -> str:
    return "admin" if value in ("admin", "owner") else "member"


_TIMES = {name: at(name, instant) for name in ("created_at", "updated_at")}
_LABELS = {
    "labels": _or_empty("labels", each(at("name"))),
    "label_details": at("labels", each(label_details)),
}
_MEMORY = {
    **plain("number", "title", "state", "locked", "comments", "node_id"),
    **_TIMES,
    **_LABELS,
    "body": _or_empty("body", text),
    "author": at("user.login", who),
    "assignees": at("assignees", each(at("login", who))),
    "milestone": at("milestone.number", named("number", "milestone")),
    "milestone_title": at("milestone.title"),
    "milestone_due_on": at("milestone.due_on", day),
    "milestone_state": at("milestone.state"),
    "milestone_description": at("milestone.description", text),
    "lock_reason": at("active_lock_reason", word),
    "closed_at": at("closed_at", instant),
}

PERSON = Shape("person", "who", {"who": at("login", who)}, own_name=True)
REPOSITORY = Shape(
    "repo",
    "id",
    {
        **plain("id", "node_id", "name", "full_name", "private", "visibility", "default_branch"),
        **plain("has_issues", "has_wiki", "open_issues_count"),
        **_TIMES,
        "owner": at("owner.login", who),
        "description": _or_empty("description", text),
        "homepage": at("homepage", text),
    },
)
# Another repository of the scene's, which is there only to be listed.
SIBLING = replace(REPOSITORY.but("updated_at"), kind="sibling")
LABEL = Shape(
    "label",
    "name",
    {
        **plain("name", "id", "node_id"),
        "color": at("color", _color),
        "description": _or_empty("description", text),
    },
    own_name=True,
)
MILESTONE = Shape(
    "milestone",
    "number",
    {
        **plain("number", "node_id", "title", "state", "open_issues", "closed_issues"),
        **_TIMES,
        "description": at("description", text),
        "creator": at("creator.login", who),
        "due_on": at("due_on", day),
        "closed_at": at("closed_at", instant),
    },
)
ISSUE = Shape(
    "issue",
    "number",
    {
        **_MEMORY,
        "id": at("id"),
        "state_reason": at("state_reason", word),
        "closed_by": at("closed_by.login", who),
        "home": at("repository.full_name", given),
    },
    promised={"comments": "COMMENTS-013"},
)
COMMENT = Shape(
    "comment",
    "id",
    {
        **plain("id", "node_id", "body"),
        **_TIMES,
        "author": at("user.login", who),
        "issue": at("issue_url", _issue_of),
        "in_reply_to": at("in_reply_to_id", named("id", "comment")),
        "pinned": _is_pinned,
    },
)
PAGE = Shape(
    "page",
    "slug",
    {
        **plain("slug", "sha", "title", "body", "size"),
        **_LABELS,
        "author": at("last_author.login", who),
        "updated_at": at("updated_at", instant),
    },
    own_name=True,
)
PULL = Shape(
    "pull",
    "number",
    {
        **_MEMORY,
        **plain("draft", "merged", "commits", "changed_files"),
        "head": at("head.ref"),
        "base": at("base.ref"),
        "head_sha": at("head.sha"),
        "home": at("base.repo.full_name", given),
        "merge_commit": at("merge_commit_sha"),
        "added_lines": at("additions"),
        "deleted_lines": at("deletions"),
        "merged_at": at("merged_at", instant),
        "merged_by": at("merged_by.login", who),
    },
)
REVIEW = Shape(
    "review",
    "id",
    {
        **plain("id", "state", "commit_id"),
        "body": _or_empty("body", text),
        "author": at("user.login", who),
    },
)
COMMIT = Shape(
    "commit",
    "sha",
    {
        "sha": at("sha"),
        "message": at("commit.message", lambda value, _: value.strip()),
        "email": at("commit.author.email"),
        "name": at("commit.author.name"),
        "authored_at": at("commit.author.date", instant),
        "committer_email": at("commit.committer.email"),
        "committed_at": at("commit.committer.date", instant),
        "tree": at("commit.tree.sha"),
        "parents": at("parents", _parents),
    },
    own_name=True,
)
GRANT = replace(PERSON.but(level=at("permissions", level)), kind="grant")
INVITATION = Shape(
    "invitation",
    "who",
    {
        "id": at("id"),
        "who": at("invitee.login", who),
        "inviter": at("inviter.login", who),
        "level": at("permissions", level),
    },
    own_name=True,
)
ORGANIZATION = Shape(
    "org",
    "id",
    {
        **plain("id", "login", "name"),
        "description": at("description", text),
        "default": at("default_repository_permission", level),
    },
)
MEMBER = Shape(
    "member",
    "who",
    {"who": at("user.login", who), "role": at("role", _org_role), "state": at("state")},
    own_name=True,
)
ORG_INVITATION = Shape(
    "org-invitation",
    "who",
    {
        "id": at("id"),
        "who": lambda doc, state: who(doc.get("login") or doc["invitee"]["login"], state),
        "role": at("role", _org_role),
        "teams": at("team_ids", lambda ids, s: as_set(named("id", "team")(id, s) for id in ids)),
    },
    own_name=True,
)
TEAM = Shape(
    "team",
    "id",
    {
        **plain("id", "name", "slug", "privacy", "members_count", "repos_count"),
        "description": _or_empty("description", text),
    },
)
