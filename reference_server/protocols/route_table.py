"""The routes, compiled when first needed. All at once they would be a quarter of the start-up."""

import re
import threading
from collections.abc import Iterator
from copy import copy
from typing import Any

from werkzeug.routing import Map, MapAdapter, Rule

_CONVERTER = re.compile(r"<(\w+):")
_DEEPEST = 12  # No route spells out so many segments.


class RouteTable(Map):
    """Hands each request to a map of only the routes that can match a path of its depth."""

    def __init__(self) -> None:
        super().__init__()
        self._routes: list[Rule] = []
        self._maps: dict[int, Map] = {}
        self._compiling = threading.Lock()  # Python 3.11's `ast.parse` is not safe in threads.

    def add(self, rulefactory: Any) -> None:
        self._routes.extend(rulefactory.get_rules(self))
        self._maps.clear()

    def iter_rules(self, endpoint: Any = None) -> Iterator[Rule]:
        return (rule for rule in self._routes if endpoint in (None, rule.endpoint))

    def bind_to_environ(self, environ: Any, *_hosts: Any, **_named_hosts: Any) -> MapAdapter:
        """No route depends on the host."""
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="replace")
        depth = min(_depth(path), _DEEPEST)
        if (routes := self._maps.get(depth)) is None:
            with self._compiling:
                routes = self._maps[depth] = self._maps.get(depth) or self._compiled(depth)
        scheme, method = environ["wsgi.url_scheme"], environ["REQUEST_METHOD"]
        host, query = environ.get("HTTP_HOST", ""), environ["QUERY_STRING"]
        return MapAdapter(routes, host, "/", "", scheme, path, method, query)

    def _compiled(self, depth: int) -> Map:
        rules = [rule for rule in self._routes if self._can_match(rule.rule, depth)]
        routes = Map(
            converters=self.converters,
            strict_slashes=False,
            merge_slashes=False,
            redirect_defaults=False,
        )
        for rule in rules:
            routes.add(copy(rule))  # A rule belongs to one map.
        return routes

    def _can_match(self, pattern: str, depth: int) -> bool:
        converters = (self.converters[name] for name in _CONVERTER.findall(pattern))
        is_fixed = all(converter.part_isolating for converter in converters)
        return _depth(pattern) == depth if is_fixed else _depth(pattern) <= depth


def _depth(path: str) -> int:
    return path.strip("/").count("/")
