"""The blueprints that REST modules add their routes to."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Blueprint, current_app, request

from reference_server.domain.errors import Unauthenticated
from reference_server.protocols.caller import context

View = TypeVar("View", bound=Callable[..., object])

_BY_NAME, _BY_ID = "/repos/<repo:ref>", "/repositories/<int:ref>"


class _GitHub(Blueprint):
    """Whatever is under a repository's name is under its id too, where GitHub's links lead."""

    def add_url_rule(self, rule: str, *arguments: Any, **options: Any) -> None:
        super().add_url_rule(rule, *arguments, **options)
        if rule.startswith(_BY_NAME):
            super().add_url_rule(rule.replace(_BY_NAME, _BY_ID), *arguments, **options)


api = _GitHub("api", __name__)
"""GitHub's routes, under `/api/v3`. The names of views must be unique across modules."""

ext = Blueprint("ext", __name__)
"""ClawMem's extensions, under both `/api/v3` and `/api/ext/v1`."""

_needs_token: dict[object, bool] = {}  # By default a read does not, and any other request does.


def anonymous(view: View) -> View:
    """Let a route that is not a read be called without a token."""
    _needs_token[view] = False
    return view


def signed_in(view: View) -> View:
    """Refuse a read that comes without a token."""
    _needs_token[view] = True
    return view


@api.before_request
@ext.before_request
def _authenticate() -> None:
    """Refuse a bad or missing token before anything else is looked at."""
    if context().actor is None:
        view = current_app.view_functions[request.endpoint or ""]
        if _needs_token.get(view, request.method not in ("GET", "HEAD", "OPTIONS")):
            raise Unauthenticated
