"""Attempts and observations over REST."""

import json
from collections.abc import Callable
from dataclasses import replace

from conformance.checks.access.matrix.operations import Answer, Attempt
from conformance.client.agent import Agent
from conformance.client.doc import as_docs
from conformance.client.http import Options

_FULL_PAGE = {"per_page": 100}


def call(method: str, path: str, body: object = None, **params: str | int) -> Attempt:
    options: Options = {"params": params}
    if body is not None:
        options["json"] = body
    return lambda agent: Answer.of(agent.http.request(method, path, **options))


def listing(path: str) -> Attempt:
    """Every page of a list that holds more than the stage."""

    def attempt(agent: Agent) -> Answer:
        first = agent.http.get(path, params=_FULL_PAGE)
        if not first.ok or ("next" not in first.links and len(first.docs()) < 100):
            return Answer.of(first)
        return replace(Answer.of(first), text=json.dumps(agent.http.get_all(path)))

    return attempt


def view(path: str, *fields: str) -> Callable[[Agent], object]:
    """The named fields of an object, or of each item of a short list; None once it is gone."""

    def observe(owner: Agent) -> object:
        reply = owner.http.get(path, params=_FULL_PAGE)
        if reply.status in (301, 307, 403, 404, 410):
            return None
        found = reply.expect_ok().json()
        docs = as_docs(found if isinstance(found, list) else [found])
        return sorted(json.dumps([doc.get(name) for name in fields]) for doc in docs)

    return observe
