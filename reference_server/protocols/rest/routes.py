"""How a route is declared: its method and path, the service that it calls, and its renderer.

A service's parameters are filled by name: from the path, as `ctx`, `user`, `site` or `window`, or
by a reader of the request that the route names. The one left over is the JSON body, parsed to its
annotated type. A route that does not fit its service fails as it is declared.
"""

import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, overload

from flask import Blueprint, Response, request
from msgspec import Struct

from reference_server.domain.paging import Paged
from reference_server.protocols.caller import Site, context, site
from reference_server.protocols.rest.replies import created, links, no_content, reply
from reference_server.protocols.rest.requests import body, window

T = TypeVar("T")
Parent = TypeVar("Parent")
View = TypeVar("View", bound=Callable[..., object])
Reader = Callable[[], object]

REPO = "/repos/<repo:ref>"
_REPO_BY_ID = "/repositories/<int:ref>"  # GitHub's links lead there.
_VARIABLE = re.compile(r"(\w+)>")
_READERS = {"ctx": context, "user": lambda: context().user, "site": site, "window": window}

api = Blueprint("api", __name__)
"""GitHub's routes, under `/api/v3`."""

ext = Blueprint("ext", __name__)
"""ClawMem's extensions, under both `/api/v3` and `/api/ext/v1`."""


def authenticate() -> object:
    """A bad token is always refused, and a missing one unless the request is a read."""
    ctx = context()
    return ctx.actor or request.method in ("GET", "HEAD") or ctx.user


class Routes(Struct):
    """Routes whose paths start alike. A target is a method and the rest of the path."""

    blueprint: Blueprint
    base: str = ""
    resource: str = "Request"  # GitHub's name, in errors, for what a body describes.
    admit: Reader = authenticate  # Runs before anything else is looked at, and refuses by raising.

    @overload
    def add(
        self,
        target: str,
        service: Callable[..., T | Paged[T]],
        render: Callable[[Site, T], object] | None = None,
        status: int = 200,
        /,
        **readers: Reader,
    ) -> None: ...

    @overload
    def add(
        self,
        target: str,
        service: Callable[..., tuple[Parent, T | Paged[T]]],
        render: Callable[[Site, Parent, T], object],
        status: int = 200,
        /,
        **readers: Reader,
    ) -> None: ...

    def add(
        self, target: str, service: Any, render: Any = None, status: int = 200, /, **readers: Reader
    ) -> None:
        """Without a renderer, the reply is 204."""
        present = partial(_rendered, render) if render else lambda _: None
        self._route(target, service, present, status, readers)

    def view(self, *targets: str, status: int = 200) -> Callable[[View], View]:
        """For a function that renders for itself. It returns JSON, a page of it, or a reply."""

        def declare(view: View) -> View:
            for target in targets:
                self._route(target, view, lambda data: data, status, {})
            return view

        return declare

    def _route(
        self,
        target: str,
        service: Callable[..., object],
        present: Callable[[Any], object],
        status: int,
        readers: dict[str, Reader],
    ) -> None:
        method, _, rest = target.partition(" ")
        path = self.base + rest
        signature, in_path = inspect.signature(service), _VARIABLE.findall(path)
        for name, it in signature.parameters.items():
            if name not in (*readers, *in_path) and it.default is it.empty:
                readers[name] = _READERS.get(name) or self._body(it.annotation)
        signature.bind(**readers, **dict.fromkeys(in_path))

        def handle(**arguments: object) -> Response:
            self.admit()
            for name, read in readers.items():
                arguments[name] = read()
            return _answer(present(service(**arguments)), status)

        endpoint = f"{method} {path}".replace(".", "_")
        self.blueprint.add_url_rule(path, endpoint, handle, methods=[method])
        if self.blueprint is api and path.startswith(REPO):
            api.add_url_rule(path.replace(REPO, _REPO_BY_ID), endpoint, handle, methods=[method])

    def _body(self, shape: type) -> Reader:
        if not issubclass(shape, Struct):
            raise TypeError(f"No route under {self.base!r} can fill a parameter of type {shape}")
        return partial(body, shape, self.resource)


def _rendered(render: Callable[..., object], result: Any) -> object:
    *parent, it = result if type(result) is tuple else [result]
    bound = partial(render, site(), *parent)
    return it.map(bound) if isinstance(it, Paged) else bound(it)


def _answer(data: Any, status: int) -> Response:
    if data is None:
        return no_content()
    if isinstance(data, Response):
        return data
    if isinstance(data, Paged):
        return reply(data.items, headers=links(data.total))
    return created(data) if status == 201 else reply(data, status)
