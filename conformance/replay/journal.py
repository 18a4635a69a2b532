"""Keeps what checks did until the run ends, since one may build on what another made."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import msgspec

from conformance.client.actions import Action, GitCommand, Request
from conformance.client.transcript import Transcript
from conformance.world.run import Run

_LOOKS_AT_GIT = ("cat-file", "diff", "fsck", "log", "ls-remote", "ls-tree", "show", "status")


def is_read(action: Action) -> bool:
    if isinstance(action, GitCommand):
        return action.arguments[0] in _LOOKS_AT_GIT
    if isinstance(action, Request) and action.url.endswith("/graphql"):
        return b"mutation" not in (action.body or b"")
    return isinstance(action, Request) and action.method in ("GET", "HEAD")


def keep_actions(run: Run, check: str, transcript: Transcript, *, whole: bool) -> None:
    """Keep all that `check` did, or only what changed something. The first call counts."""
    file = _file(run, check)
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        kept = [it for it in transcript.actions if whole or changes_something(it)]
        file.write_bytes(msgspec.msgpack.encode(kept))


def changes_something(action: Action) -> bool:
    refused = isinstance(action, Request) and (action.status or 0) >= 300
    return not (refused or is_read(action))


def actions_of(run: Run, check: str) -> list[Action]:
    file = _file(run, check)
    return _read(file) if file.exists() else []


def actions_by_check(run: Run) -> Iterator[list[Action]]:
    return map(_read, Path(run.folder).glob("actions/*"))


def _file(run: Run, check: str) -> Path:
    return Path(run.folder, "actions", sha256(check.encode()).hexdigest())


def _read(file: Path) -> list[Action]:
    return msgspec.msgpack.decode(file.read_bytes(), type=list[Action])
