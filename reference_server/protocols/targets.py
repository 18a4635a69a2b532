"""Routing on the request's target as it was sent, so that `%2F` stays inside its segment."""

from collections.abc import Iterable
from string import punctuation
from typing import Any
from urllib.parse import quote, unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from werkzeug.routing import BaseConverter, IntegerConverter, PathConverter, Rule

from reference_server.domain.repos import RepoName
from reference_server.protocols.route_table import RouteTable

API_PREFIX = "/api/v3"
EXT_PREFIX = "/api/ext/v1"
UNPREFIXED_HOST = "api.github.localhost"
_REPO = "<repo:ref>"


def _escape(segment: str) -> str:
    return segment.replace("%", "%25").replace("/", "%2F")


def _unescape(segment: str) -> str:
    return segment.replace("%2F", "/").replace("%25", "%")


def is_unprefixed(host: str) -> bool:
    return host.lower().partition(":")[0] == UNPREFIXED_HOST


class RawTargets:
    """Rebuilds `PATH_INFO` with only `/` and `%` left escaped. The converters finish the job."""

    def __init__(self, app: WSGIApplication) -> None:
        self.app = app

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ["REQUEST_URI"].partition("?")[0]
        if path.startswith(("http://", "https://")):  # We are being used as the client's proxy.
            environ["HTTP_HOST"], _, rest = path.partition("://")[2].partition("/")
            path = f"/{rest}"
        if "%" in path:
            # WSGI carries bytes as Latin-1.
            path = "/".join(_escape(unquote(part, "latin-1")) for part in path.split("/"))
        if is_unprefixed(environ.get("HTTP_HOST", "")) and not path.startswith("/api/"):
            path = ("/api" if path == "/graphql" else API_PREFIX) + path
        environ["PATH_INFO"] = path
        if not (query := environ.get("QUERY_STRING", "")).isascii():
            environ["QUERY_STRING"] = quote(query, punctuation, "latin-1")
        return self.app(environ, start_response)


class _Segment(BaseConverter):
    def to_python(self, value: str) -> str:
        return _unescape(value)


class _Path(PathConverter):
    def to_python(self, value: str) -> str:
        return _unescape(value)


class _Integer(IntegerConverter):
    regex = "[0-9]{1,18}"  # Longer ones would overflow the database.


class _Rule(Rule):
    """Spells `<repo:ref>` as two segments. One converter for both would make Werkzeug try every
    such route in turn, where it can otherwise walk a tree."""

    def __init__(self, string: str, **options: Any) -> None:
        if _REPO in string or "<int:ref>" in string:
            # Or `DELETE .../labels/NAME` with an empty name would mean every label.
            options["strict_slashes"] = not string.endswith("/")
        super().__init__(string.replace(_REPO, "<repo_owner>/<repo_name>"), **options)


def _join_repo_name(_: str | None, values: dict[str, Any] | None) -> None:
    if values and "repo_owner" in values:
        values["ref"] = RepoName(values.pop("repo_owner"), values.pop("repo_name"))


def install(app: Flask) -> None:
    """Call before adding routes. `<repo:ref>` matches `owner/name` and gives a `RepoName`."""
    app.url_map = RouteTable()
    app.url_map.converters.update(default=_Segment, string=_Segment, path=_Path, int=_Integer)
    app.url_rule_class = _Rule  # type: ignore[assignment]
    app.url_value_preprocessor(_join_repo_name)
    app.wsgi_app = RawTargets(app.wsgi_app)  # type: ignore[method-assign]
