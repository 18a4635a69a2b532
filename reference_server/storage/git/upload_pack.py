"""The server's side of `git fetch` and `git clone`, in protocol versions 0 and 2."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import IO

from reference_server.domain.errors import Malformed
from reference_server.domain.git.objects import BRANCHES, TAGS
from reference_server.storage.git import pktline
from reference_server.storage.git.fetching import CannotFetch, Fetch, FetchRequest
from reference_server.storage.git.pktline import DELIMITER, FLUSH, LineReader, lines
from reference_server.storage.git.repository import GitRepository

_Start = Callable[[FetchRequest], Fetch]

_CAPABILITIES = (
    "multi_ack_detailed side-band-64k ofs-delta shallow deepen-since deepen-not deepen-relative "
    "no-progress include-tag allow-tip-sha1-in-want allow-reachable-sha1-in-want"
)
_CAPABILITIES_V2 = (pktline.AGENT, "ls-refs=unborn", "fetch=shallow", "object-format=sha1")


def advertise(repository: GitRepository, default_branch: str, *, version: int) -> bytes:
    if version == 2:
        return lines("version 2", *_CAPABILITIES_V2) + FLUSH
    listing = []
    for name, sha, peeled in _listing(repository, default_branch):
        listing += [(name, sha), (f"{name}^{{}}", peeled)] if peeled != sha else [(name, sha)]
    capabilities = f"{_CAPABILITIES} symref=HEAD:{BRANCHES}{default_branch}"
    return pktline.advertisement("git-upload-pack", listing, capabilities)


def upload(
    repository: GitRepository, default_branch: str, body: IO[bytes], *, version: int
) -> Iterator[bytes]:
    """Answer one request. It is read at once; only the pack is sent lazily."""
    reader = LineReader(body)
    opening = list(reader.section())
    start = partial(Fetch, repository, default_branch)
    try:
        if not opening:
            return iter(())
        if version != 2:
            return _fetch_v0(start, opening, reader)
        if "command=ls-refs" in opening:
            return iter([_list_refs(repository, default_branch, opening)])
        if "command=fetch" in opening:
            return _fetch_v2(start, FetchRequest.parse(opening))
    except CannotFetch as error:
        return iter([lines(f"ERR upload-pack: {error}")])
    raise Malformed("The command must be ls-refs or fetch")


def _listing(repository: GitRepository, default_branch: str) -> Iterator[tuple[str, str, str]]:
    refs = repository.refs()
    if head := refs.get(BRANCHES + default_branch):
        yield "HEAD", head, head
    for name, sha in refs.items():
        yield name, sha, repository.peel(sha) if name.startswith(TAGS) else sha


def _list_refs(repository: GitRepository, default_branch: str, arguments: list[str]) -> bytes:
    prefixes = tuple(a.partition(" ")[2] for a in arguments if a.startswith("ref-prefix ")) or ("",)
    found = {}
    if "unborn" in arguments:
        found["HEAD"] = "unborn HEAD"  # So a clone of an empty repository is on the right branch.
    for name, sha, peeled in _listing(repository, default_branch):
        suffix = f" peeled:{peeled}" if peeled != sha and "peel" in arguments else ""
        found[name] = f"{sha} {name}{suffix}"
    if "HEAD" in found and "symrefs" in arguments:
        found["HEAD"] += f" symref-target:{BRANCHES}{default_branch}"
    return lines(*(line for name, line in found.items() if name.startswith(prefixes))) + FLUSH


def _fetch_v0(start: _Start, opening: list[str], reader: LineReader) -> Iterator[bytes]:
    negotiation = list(reader.section())
    request = FetchRequest.parse(opening + negotiation)
    fetch = start(request)
    reply = lines(*fetch.shallow_lines()) + FLUSH if request.deepens else b""
    if not negotiation and reader.exhausted:
        return iter([reply])
    if "multi_ack_detailed" in request.flags:
        reply += lines(*(f"ACK {sha} common" for sha in fetch.common))
    if "done" not in request.flags:
        return iter([reply + lines("NAK")])
    reply += lines(f"ACK {fetch.common[-1]}" if fetch.common else "NAK")
    return chain([reply], _banded(fetch) if "side-band-64k" in request.flags else fetch.pack())


def _fetch_v2(start: _Start, request: FetchRequest) -> Iterator[bytes]:
    fetch = start(request)
    if request.haves and "done" not in request.flags:
        acknowledgments = [f"ACK {sha}" for sha in fetch.common] or ["NAK"]
        return iter([lines("acknowledgments", *acknowledgments) + FLUSH])
    reply = b""
    if request.deepens or request.shallows:
        reply = lines("shallow-info", *fetch.shallow_lines()) + DELIMITER
    return chain([reply + lines("packfile")], _banded(fetch))


def _banded(fetch: Fetch) -> Iterator[bytes]:
    return chain((pktline.band(pktline.DATA_BAND, chunk) for chunk in fetch.pack()), [FLUSH])
