"""The server's side of `git push`. A push lands whole or not at all."""

import re
from collections.abc import Callable, Sequence
from typing import IO

from reference_server.domain.errors import Malformed, Refusal
from reference_server.domain.git.objects import NULL_SHA, RefUpdate
from reference_server.storage.git import pktline
from reference_server.storage.git.quarantine import Quarantine
from reference_server.storage.git.repository import GitRepository

_CAPABILITIES = "report-status delete-refs side-band-64k quiet atomic ofs-delta"
_COMMAND = re.compile(r"([0-9a-f]{40}) ([0-9a-f]{40}) ([^\n]{1,4096})")
_MAX_REASON = 1000


def advertise(repository: GitRepository) -> bytes:
    return pktline.advertisement("git-receive-pack", repository.refs().items(), _CAPABILITIES)


def receive(
    repository: GitRepository,
    body: IO[bytes],
    *,
    policy: Callable[[Sequence[RefUpdate]], None],
    after: Callable[[], None],
) -> bytes:
    """Take a push and return Git's report.

    Both hooks run under the repository's lock. `policy` can read the pushed objects, already
    checked, while the refs are still the old ones; it refuses by raising a `Refusal`, whose
    message Git shows. `after` runs once the refs have moved, before the client is told.
    """
    updates, capabilities = _read_commands(body)
    if not updates:
        return b""  # Git probes with an empty request before it streams a large one.
    with repository.folder.scratch() as file:
        incoming = repository.objects.incoming = Quarantine(file)
        incoming.spool(body)
        try:
            if any(update.new for update in updates):
                incoming.index(repository.objects.find)
        except Refusal as refusal:
            return _report(updates, capabilities, str(refusal))
        with repository.locked():
            try:
                repository.update_refs(updates, approve=lambda: policy(updates))
            except Refusal as refusal:
                return _report(updates, capabilities, str(refusal))
            repository.objects.incoming = None
            after()
    return _report(updates, capabilities, None)


def _read_commands(body: IO[bytes]) -> tuple[list[RefUpdate], set[str]]:
    updates = []
    capabilities: set[str] = set()
    for line in pktline.LineReader(body).section():
        if line.startswith("shallow "):
            continue  # Such a push is fine if we have the history that the client lacks.
        command, _, offered = line.partition("\0")
        capabilities.update(offered.split())
        match = _COMMAND.fullmatch(command)
        if not match:
            raise Malformed(f"Not a push command: {command[:100]!r}")
        old, new = (None if sha == NULL_SHA else sha for sha in match.group(1, 2))
        updates.append(RefUpdate(match[3], old, new))
    return updates, capabilities


def _report(updates: Sequence[RefUpdate], capabilities: set[str], refusal: str | None) -> bytes:
    reason = " ".join((refusal or "").split())[:_MAX_REASON]
    results = (f"ok {u.name}" if refusal is None else f"ng {u.name} {reason}" for u in updates)
    report = b""
    if "report-status" in capabilities:
        report = pktline.lines("unpack ok", *results) + pktline.FLUSH
    if "side-band-64k" not in capabilities:
        return report
    message = f"error: {refusal}\n".encode() if refusal else b""
    return (
        pktline.band(pktline.MESSAGE_BAND, message)
        + pktline.band(pktline.DATA_BAND, report)
        + pktline.FLUSH
    )
