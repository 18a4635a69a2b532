"""Where a value in a request came from, so that a script can take it from its own replies."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

from conformance.client.actions import Action, GitCommand, Request

# Fields whose values the backend chooses.
_ASSIGNED = re.compile(r"(?:^|_)(?:id|number|sha|oid|token|code|at)$|(?:Id|Oid|Cursor|At|Token)$")
_SHA = re.compile(rb"[0-9a-f]{40}")
_VALIDATORS = ("etag", "last-modified")


@dataclass(frozen=True)
class Origin:
    step: int
    place: str  # A path into the JSON, `header:NAME`, or `output` for what git printed.
    later: int = 0  # Seconds to add to a time.

    @property
    def field(self) -> str:
        return re.sub(r"\W", "_", re.split("[.:]", self.place)[-1].lower(), flags=re.ASCII)


class Origins:
    def __init__(self, actions: list[Action]) -> None:
        self._actions = actions
        self._seen: dict[str | int, list[Origin]] = defaultdict(list)
        for step, action in enumerate(actions):
            for place, value in _assigned_in(action):
                self._seen[value].append(Origin(step, place))

    def of_text(self, text: str, step: int) -> Origin | None:
        """The first reply to give it. A time may also be a second after one that was given."""
        if found := self._before(text, step):
            return found[-1] if found[0].field.endswith("at") else found[0]
        with suppress(ValueError, OverflowError):
            earlier = datetime.strptime(text, "%Y-%m-%dT%H:%M:%S%z") - timedelta(seconds=1)
            for origin in self._before(f"{earlier:%Y-%m-%dT%H:%M:%SZ}", step)[-1:]:
                return Origin(origin.step, origin.place, later=1)
        return None

    def of_number(self, number: int, noun: str, step: int) -> Origin | None:
        """Small numbers recur, so prefer a reply that is about `noun`, and made the thing."""
        field = "number" if noun in ("issue", "pull", "milestone") else "id"

        def likeness(origin: Origin) -> tuple[object, ...]:
            action = self._actions[origin.step]
            route = action.url.partition("?")[0] if isinstance(action, Request) else ""
            about = f"{'/'.join(route.split('/')[-2:])}/{origin.place}"
            created = isinstance(action, Request) and action.method in ("POST", "PUT")
            depth = len(re.findall(r"[^.\d]+", origin.place))
            return noun in about and depth <= 2, -depth, created, origin.step

        found = [origin for origin in self._before(number, step) if origin.field == field]
        return max(found, key=likeness, default=None)

    def _before(self, value: str | int, step: int) -> list[Origin]:
        return [origin for origin in self._seen.get(value, ()) if origin.step < step]


def _assigned_in(action: Action) -> Iterator[tuple[str, str | int]]:
    if isinstance(action, GitCommand) and _SHA.fullmatch(action.reply.strip()):
        yield "output", action.reply.decode().strip()
    if isinstance(action, Request):
        yield from _fields_of(action.reply)
        for name in _VALIDATORS:
            if name in action.reply_headers:
                yield f"header:{name}", action.reply_headers[name]


@lru_cache(maxsize=4096)  # The failures of one check share their history.
def _fields_of(reply: bytes) -> list[tuple[str, str | int]]:
    try:
        return list(_fields(json.loads(reply), ()))
    except (ValueError, RecursionError):
        return []


def _fields(value: object, path: tuple[str, ...]) -> Iterator[tuple[str, str | int]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(item, (*path, str(key)))
    elif isinstance(value, str | int) and value != "" and path and _ASSIGNED.search(path[-1]):
        yield ".".join(path), value
