"""Keeps what checks did until the run ends, since one may build on what another made."""

import zlib
from pathlib import Path
from uuid import uuid4

import msgspec

from conformance.client.actions import Action, GitCommand, Request
from conformance.client.transcript import Exchange, Transcript
from conformance.world.run import Run

_FOLDER = "journals"
_LOOKS_AT_GIT = ("cat-file", "diff", "fsck", "log", "ls-remote", "ls-tree", "show", "status")


class Journal(msgspec.Struct, frozen=True):
    """What one check did."""

    check: str
    stamps: list[float]  # The `at` of each exchange of its transcript.
    actions: list[Action]  # In the order in which they began.

    def leading_to(self, culprit: Exchange) -> list[Action]:
        """The actions that end with `culprit`; none if it is another check's, or a stream."""
        if culprit.at not in self.stamps:
            return []
        index = self.stamps.index(culprit.at)
        own = index - 1 if culprit.method == "gh" else index  # gh's requests come before it.
        if not any(it.exchange == own and it.began <= culprit.at for it in self.actions):
            return []
        # What is wrong with a clone shows in the local commands that follow it.
        return [
            it
            for it in self.actions
            if it.exchange <= index
            or (it.exchange == index + 1 and isinstance(it, GitCommand) and not it.remote)
        ]


def keep_journal(run: Run, check: str, transcript: Transcript) -> None:
    if not transcript.actions:
        return
    stamps = [exchange.at for exchange in transcript.raw]
    journal = Journal(check, stamps, sorted(transcript.actions, key=lambda it: it.began))
    file = Path(run.folder, _FOLDER, uuid4().hex)
    file.parent.mkdir(exist_ok=True)
    draft = file.with_suffix(".draft")  # Ctrl-C must not leave half a journal.
    draft.write_bytes(zlib.compress(msgspec.msgpack.encode(journal), level=1))
    draft.rename(file.with_suffix(".z"))


def journals(run: Run) -> list[Journal]:
    return [
        msgspec.msgpack.decode(zlib.decompress(file.read_bytes()), type=Journal)
        for file in Path(run.folder, _FOLDER).glob("*.z")
    ]


def is_read(action: Action) -> bool:
    if isinstance(action, GitCommand):
        return action.arguments[0] in _LOOKS_AT_GIT
    if isinstance(action, Request) and action.url.endswith("/graphql"):
        return b"mutation" not in (action.body or b"")
    return isinstance(action, Request) and action.method in ("GET", "HEAD")
