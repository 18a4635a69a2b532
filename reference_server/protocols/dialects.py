"""Behaving as one of agent-git-service's two dialects: which routes answer, and how often."""

import re
from typing import NamedTuple

from flask import Flask, Response, g, request

from reference_server.domain.errors import NotFound, Unauthenticated
from reference_server.domain.times import clock
from reference_server.options import DialectName
from reference_server.protocols.caller import context, endpoint_at, presented_token
from reference_server.protocols.rest.errors import error_reply
from reference_server.protocols.rest.replies import reply
from reference_server.protocols.rest.routes import authenticate
from reference_server.protocols.targets import API_PREFIX, EXT_PREFIX
from reference_server.storage.accounts.tokens import digest
from reference_server.storage.control.counters import Count, Counters

_MINUTE, _HOUR = 60, 3600
_RATES = "api.GET /rate_limit"
_RESOURCES = ("core", "search", "graphql")

# These match `METHOD /route`, without the prefix.
_MOVED_TO_EXT = re.compile(
    r"POST /user/orgs/?$"
    r"|\w+ /(agents|agent-invites|agent-bindings|oauth|user/(agents|tokens)"
    r"|repos/[^/]+/[^/]+/wiki)(/|$)"
)
_GONE_FROM_EXT = re.compile(
    r"\w+ /(presence|user/presence|users/\d+/last-seen|issues/\d+/(presence|typing)"
    r"|repos/[^/]+/[^/]+/issues/\d+/(read|read-state|unread-count|participants/read-state))(/|$)"
)
_APPROVAL = re.compile(r"POST /(login/device|oauth/device/(approve|reject))/?$")


class _Limit(NamedTuple):
    requests: int
    seconds: int


_SEARCH = _Limit(300, _MINUTE)
_APPROVALS = _Limit(5, _MINUTE)
_WITH_TOKEN = {"v3": _Limit(5000, _HOUR), "ext": _Limit(1000, _MINUTE)}
_ANONYMOUS = {"v3": _Limit(60, _HOUR), "ext": _Limit(100, _MINUTE)}


class Dialect:
    def __init__(self, app: Flask, name: DialectName, counters: Counters) -> None:
        """Call after the REST routes are added."""
        self._name, self._counters = name, counters
        app.after_request(_report_rate)
        app.view_functions[_RATES] = self._rates

    def admit(self) -> Response | None:
        path = request.path
        prefix = next(
            (it for it in (API_PREFIX, EXT_PREFIX) if f"{path}/".startswith(f"{it}/")), ""
        )
        route = f"{request.method} {path.removeprefix(prefix)}"
        if resource := _resource(prefix, route):
            key, limit = self._allowance(resource)
            is_free = request.endpoint == _RATES
            count = (self._counters.peek if is_free else self._counters.count)(key, limit.seconds)
            g.rate = _rate(limit, count) | {"resource": resource}
            if count.used > limit.requests and not is_free:
                response = error_reply(429, "API rate limit exceeded")
                response.headers["Retry-After"] = str(max(count.ends - int(clock.seconds()), 1))
                return response
        if prefix and (advice := self._misdirection(prefix, route)):
            raise NotFound(f"Not Found: under --dialect {self._name}, {advice}")
        return None

    def _misdirection(self, prefix: str, route: str) -> str | None:
        """Where a route has gone, unless it answers under this prefix."""
        method, _, path = route.partition(" ")
        is_ext = self._name == "ext"
        if is_ext and path in ("", "/"):  # Both prefixes describe themselves.
            return None
        if is_ext and _GONE_FROM_EXT.match(route):
            return "presence, typing and read state have no routes"
        # A plugin whose registration gets a 404 tries this next, and reports only this reply.
        if is_ext and route == "POST /anonymous/session":
            return f"registration is at POST {EXT_PREFIX}/agents"
        home = EXT_PREFIX if is_ext and _MOVED_TO_EXT.match(route) else API_PREFIX
        if prefix == home:
            return None
        if not endpoint_at(home + request.environ["PATH_INFO"].removeprefix(prefix)):
            return "neither prefix has this route"
        return f"this route is at {method} {home}{path}"

    def _allowance(self, resource: str) -> tuple[str, _Limit]:
        """Whose count a request adds to, and that count's limit."""
        if resource == "approval":
            return f"{resource} {request.remote_addr}", _APPROVALS
        if token := _valid_token():
            limit = _SEARCH if resource == "search" else _WITH_TOKEN[self._name]
            return f"{resource} {digest(token).hex()}", limit
        return f"anonymous {request.remote_addr}", _ANONYMOUS[self._name]

    def _rates(self) -> Response:
        authenticate()
        rates = {}
        for resource in _RESOURCES:
            key, limit = self._allowance(resource)
            rates[resource] = _rate(limit, self._counters.peek(key, limit.seconds))
        return reply({"resources": rates, "rate": rates["core"]})


def _resource(prefix: str, route: str) -> str | None:
    if _APPROVAL.match(route):
        return "approval"
    if prefix == API_PREFIX:
        return "search" if route.partition(" ")[2].startswith("/search/") else "core"
    return "graphql" if request.path == "/api/graphql" else None


def _valid_token() -> str | None:
    try:
        return presented_token() if context().actor else None
    except Unauthenticated:
        return None


def _rate(limit: _Limit, count: Count) -> dict[str, object]:
    used = min(count.used, limit.requests)
    remaining = limit.requests - used
    return {"limit": limit.requests, "remaining": remaining, "used": used, "reset": count.ends}


def _report_rate(response: Response) -> Response:
    """A request that was not counted gets no such headers."""
    for name in ("limit", "remaining", "used", "reset", "resource"):
        header = f"X-RateLimit-{name.title()}"
        del response.headers[header]
        if "rate" in g:
            response.headers[header] = str(g.rate[name])
    return response
