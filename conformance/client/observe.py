"""Finds out how things stand, for a check to compare with how they should."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.errors import holding_to
from conformance.model.levels import Level


def listed(agent: Agent, path: str, field: str) -> list[Any]:
    """`field` of every item in the list at `path`."""
    return pluck(agent.http.get_all(path), field)


def the_one(docs: Iterable[Doc], field: str, value: object) -> Doc:
    """The only item of a list whose `field` is `value`."""
    found = [doc for doc in docs if doc.at(field) == value]
    expect(f'the number of items whose "{field}" is {value}', len(found)).equals(1)
    return found[0]


def expect_fields(subject: str, doc: Doc, wanted: Mapping[str, object]) -> None:
    for field, value in wanted.items():
        expect(f'"{field}" of {subject}', doc.at(field)).equals(value)


def expect_offered(law: str, doc: Doc, wanted: Mapping[str, object]) -> None:
    """A field that is absent or null fails the check's SHOULD. A wrong one breaks `law` too."""
    for field, value in sorted(wanted.items(), key=lambda it: doc.get(it[0]) is None):
        with nullcontext() if doc.get(field) is None else holding_to(law):
            expect(f'"{field}"', doc.get(field)).equals(value)


def expect_filtered(law: str, subject: str, found: list[Any], wanted: list[Any]) -> None:
    """A filter that is unknown gives too much, or nothing. One that loses a thing breaks `law`."""
    with holding_to(law) if found and set(wanted) - set(found) else nullcontext():
        expect(subject, found).holds_exactly(wanted)


def expect_permissions(subject: str, doc: Doc, level: Level) -> None:
    for each in (Level.READ, Level.WRITE, Level.ADMIN):
        expect_fields(subject, doc, {f"permissions.{each.github_word}": level >= each})


def expect_level(agent: Agent, repo: Repo, level: Level, when: str = "") -> None:
    """Each level has three witnesses: two things that need it, and what the backend reports.

    The first and another must disagree with `level`. So one route with a wrong guard fails its own
    requirement, and not every one about a level. `when` ends a sentence: "after the removal".
    """
    http, name = agent.http, agent.fresh_name()
    issues, labels = f"{repo.path}/issues", f"{repo.path}/labels"
    attempts = {
        Level.READ: (partial(http.get, issues), partial(http.get, labels)),
        Level.WRITE: (
            partial(http.post, labels, json={"name": name, "color": "1d76db"}),
            partial(http.post, issues, json={"title": name}),
        ),
        Level.ADMIN: (
            partial(http.patch, repo.path, json={"has_issues": True}),
            partial(http.get, f"{repo.path}/invitations"),
        ),
    }
    for needed, (first, second) in attempts.items():
        allowed = needed <= level
        # Whoever may do the most that a level allows has it.
        if needed < level or _agrees(reply := first(), allowed=allowed):
            continue
        is_reported_so = _reports(http.get(repo.path), needed) is (not allowed)
        if is_reported_so or not _agrees(reply := second(), allowed=allowed):
            held = f"{http.actor} to have the level {level.word} {when}".strip()
            outcome = "allowed" if allowed else "refused"
            raise reply.violation(f"{held}, so what needs {needed.word} to be {outcome}")


def _agrees(reply: Reply, *, allowed: bool) -> bool:
    return reply.ok if allowed else 400 <= reply.status < 500


def _reports(repository: Reply, level: Level) -> bool | None:
    """Whether a repository's description tells its reader of `level`; None if it does not say."""
    if not repository.ok or level is Level.READ:
        return repository.ok
    permissions = repository.doc().get("permissions")
    return permissions.get(level.github_word) if isinstance(permissions, Doc) else None


def server_time(reply: Reply) -> datetime:
    """The backend's clock, which may differ from ours."""
    try:
        return parsedate_to_datetime(reply.headers.get("date", "")).astimezone(UTC)
    except ValueError:
        return datetime.now(UTC)
