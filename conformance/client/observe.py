"""Finds out how things stand, for a check to compare with how they should."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.things import Repo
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


def expect_permissions(subject: str, doc: Doc, level: Level) -> None:
    for each in (Level.READ, Level.WRITE, Level.ADMIN):
        expect_fields(subject, doc, {f"permissions.{each.github_word}": level >= each})


def expect_level(agent: Agent, repo: Repo, level: Level, when: str = "") -> None:
    """Judged by what `agent` can do, since a backend may report one level and enforce another.

    `when` ends a sentence: "after the removal".
    """
    label = {"name": agent.fresh_name(), "color": "1d76db"}
    replies = {
        Level.READ: agent.http.get(f"{repo.path}/issues"),
        Level.WRITE: agent.http.post(f"{repo.path}/labels", json=label),
        Level.ADMIN: agent.http.patch(repo.path, json={"has_issues": True}),
    }
    for needed, reply in replies.items():
        if not (reply.ok if needed <= level else 400 <= reply.status < 500):
            held = f"{agent.http.actor} to have the level {level.word} {when}".strip()
            outcome = "allowed" if needed <= level else "refused"
            raise reply.violation(f"{held}, so what needs {needed.word} to be {outcome}")


def server_time(reply: Reply) -> datetime:
    """The backend's clock, which may differ from ours."""
    try:
        return parsedate_to_datetime(reply.headers.get("date", "")).astimezone(UTC)
    except ValueError:
        return datetime.now(UTC)
