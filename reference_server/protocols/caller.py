"""Who is calling, and by which address. Shared by every protocol."""

from base64 import b64decode
from functools import lru_cache
from typing import NamedTuple

from flask import current_app, g, request
from werkzeug.exceptions import HTTPException

from reference_server.domain.errors import Unauthenticated
from reference_server.protocols.targets import API_PREFIX, is_unprefixed
from reference_server.services.accounts import identity
from reference_server.services.context import Context
from reference_server.storage.store import Store


class Site(NamedTuple):
    """The bases of the URLs in a reply."""

    api: str
    web: str


def site() -> Site:
    return _site(request.scheme, request.host)


@lru_cache(maxsize=64)
def _site(scheme: str, host: str) -> Site:
    if is_unprefixed(host):
        return Site(f"{scheme}://{host}", f"{scheme}://{host[len('api.') :]}")
    return Site(f"{scheme}://{host}{API_PREFIX}", f"{scheme}://{host}")


def endpoint_at(path: str) -> str | None:
    """Where this request would go if it had another path, given as WSGI carries it."""
    try:
        routes = current_app.url_map.bind_to_environ(request.environ | {"PATH_INFO": path})
        return str(routes.match()[0])
    except HTTPException:
        return None


def store() -> Store:
    kept: Store = current_app.extensions["store"]
    return kept


def context() -> Context:
    """The caller's context. Credentials are optional, but wrong ones are always refused."""
    ctx: Context | None = g.get("context")
    if ctx is None:
        secret, data = presented_token(), store()
        actor = None if secret is None else identity.authenticate(data, secret)
        ctx = g.context = Context(data, actor, site().web.partition("://")[2])
    return ctx


def presented_token() -> str | None:
    """The token from `token T`, `Bearer T` or Basic credentials."""
    header: str = request.environ.get("HTTP_AUTHORIZATION", "")
    if not header:
        return None
    scheme, _, value = header.partition(" ")
    if scheme.lower() in ("token", "bearer"):
        return value.strip()
    if scheme.lower() != "basic":
        raise Unauthenticated("Bad credentials")
    try:
        user, _, password = b64decode(value).decode().partition(":")
    except ValueError:
        raise Unauthenticated("Bad credentials") from None
    # Git sends a token that stands alone in a URL as the user name.
    return user if password in ("", "x-oauth-basic") else password
