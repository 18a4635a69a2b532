"""Faults on demand: what one is, and how it is written."""

import re
from fnmatch import fnmatchcase
from random import Random
from typing import Literal, cast

from msgspec import Struct

from reference_server.domain.errors import Refusal

MAX_FAULTS = 100
_MAX_LENGTH = 1000
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_MOST_SECONDS = {"latency": 60, "slow": 60, "lag": 3600}
_MOST_RETRY_AFTER = 3600
_KINDS = (
    "400 to 599, html, drop, drop-reply, cut, malformed, latency=SECONDS, slow=SECONDS "
    "or lag=SECONDS"
)

Kind = Literal["status", "html", "drop", "drop-reply", "cut", "malformed", "latency", "slow", "lag"]


class Fault(Struct, kw_only=True):
    text: str = ""  # As it was written.
    kind: Kind
    status: int = 0
    seconds: float = 0
    method: str | None = None
    path: str = "*"
    chance: float = 1
    after: int = 0
    times: int | None = None

    def covers(self, method: str, *paths: str) -> bool:
        """`paths` are the request's, with and without its API prefix."""
        return self.method in (None, method) and any(fnmatchcase(it, self.path) for it in paths)

    def is_drawn(self, seed: int, position: int, request: int) -> bool:
        """Whether this fault's chance falls on the nth request that it covers."""
        return Random(f"{seed} {position} {request}").random() < self.chance


def parse_faults(texts: tuple[str, ...]) -> list[Fault]:
    """Each is `WHAT [METHOD] [PATH] [after=N] [chance=P] [times=N]`."""
    if len(texts) > MAX_FAULTS or any(len(text) > _MAX_LENGTH for text in texts):
        raise Refusal(f"at most {MAX_FAULTS} faults can be set, of {_MAX_LENGTH} characters each")
    faults = []
    for text in texts:
        try:
            faults.append(_parse(text))
        except ValueError as error:
            raise Refusal(f"the fault {text!r}: {error}") from None
    return faults


def _parse(text: str) -> Fault:
    what, *words = text.split() or [""]
    fault, given = _effect(what), set()
    for word in words:
        field, value = _setting(word)
        if field in given:
            raise ValueError(f"{field} is given twice")
        given.add(field)
        setattr(fault, field, value)
    fault.text = text
    return fault


def _effect(word: str) -> Fault:
    name, _, value = word.partition("=")
    if name in _MOST_SECONDS:
        return Fault(kind=cast(Kind, name), seconds=_number(name, value, _MOST_SECONDS[name]))
    if re.fullmatch("[45][0-9][0-9]", name):
        wait = value or ("1" if name == "429" else "0")
        seconds = _number("Retry-After", wait, _MOST_RETRY_AFTER)
        return Fault(kind="status", status=int(name), seconds=seconds)
    if name == "html":
        if not re.fullmatch("(200|[45][0-9][0-9])?", value):
            raise ValueError("the status of html must be 200, or from 400 to 599")
        return Fault(kind="html", status=int(value or 502))
    if word in ("drop", "drop-reply", "cut", "malformed"):
        return Fault(kind=cast(Kind, word))
    raise ValueError(f"it must begin with {_KINDS}")


def _setting(word: str) -> tuple[str, object]:
    name, _, value = word.partition("=")
    if word.upper() in _METHODS:
        return "method", word.upper()
    if word.startswith(("/", "*")):
        if "?" in word:
            raise ValueError("a path is matched without its query")
        return "path", word
    if name == "chance":
        return name, _number(name, value, 1)
    if name in ("after", "times"):
        least = int(name == "times")
        if not re.fullmatch("[0-9]{1,9}", value) or int(value) < least:
            raise ValueError(f"{name} must be a whole number, from {least}")
        return name, int(value)
    raise ValueError(f"{word!r} is not a method, a /path, after=N, chance=P or times=N")


def _number(name: str, text: str, most: int) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or float(text) > most:
        raise ValueError(f"{name} must be a plain number from 0 to {most}, such as 0.5")
    return float(text)
