"""Git has no renames, so a commit that moves pages lists them in its message's trailers."""

import re
from collections.abc import Mapping

_TRAILER = re.compile(r"^Wiki-Move: (\S+) (\S+)$\n?", re.MULTILINE)


def with_moves(message: str, moves: Mapping[str, str]) -> str:
    trailers = (f"Wiki-Move: {source} {destination}\n" for source, destination in moves.items())
    return f"{message.rstrip()}\n\n{''.join(trailers)}"


def claimed_moves(message: str) -> dict[str, str]:
    """Anyone can write a trailer: believe one only if the commit's changes bear it out."""
    return dict(_TRAILER.findall(message))


def without_moves(message: str) -> str:
    return _TRAILER.sub("", message).rstrip("\n")
