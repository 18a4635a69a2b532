"""Git's framing: lines with a length prefix, and numbered side bands."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from reference_server.domain.errors import Malformed, TooLarge
from reference_server.domain.git.objects import MAX_NEGOTIATION_BYTES, NULL_SHA

FLUSH = b"0000"
DELIMITER = b"0001"
DATA_BAND = b"\1"
MESSAGE_BAND = b"\2"
MAX_BAND_BYTES = 65515
AGENT = "agent=clawmem-conformance"

_LENGTH = re.compile(rb"[0-9a-fA-F]{4}")


class LineReader:
    def __init__(self, body: IO[bytes]) -> None:
        self._body = body
        self._budget = MAX_NEGOTIATION_BYTES
        self.exhausted = False

    def section(self) -> Iterator[str]:
        """Yield lines up to the next flush packet, or to the end of the request."""
        while (prefix := self._body.read(4)) != FLUSH:
            if not prefix:
                self.exhausted = True
                return
            if not _LENGTH.fullmatch(prefix):
                raise Malformed("The request is not made of Git packet lines")
            length = max(int(prefix, 16) - 4, 0)
            self._budget -= length + 4
            if self._budget < 0:
                raise TooLarge(f"Git commands may total at most {MAX_NEGOTIATION_BYTES >> 20} MiB")
            line = self._body.read(length)
            if len(line) < length:
                raise Malformed("The request ends inside a packet line")
            if line:
                yield line.decode(errors="replace").removesuffix("\n")


def lines(*texts: str) -> bytes:
    return b"".join(_framed(f"{text}\n".encode()) for text in texts)


def band(number: bytes, data: bytes) -> bytes:
    starts = range(0, len(data), MAX_BAND_BYTES)
    return b"".join(_framed(number + data[at : at + MAX_BAND_BYTES]) for at in starts)


def advertisement(service: str, refs: Iterable[tuple[str, str]], capabilities: str) -> bytes:
    """The reply to `info/refs` in protocol version 0."""
    first, *rest = [f"{sha} {name}" for name, sha in refs] or [f"{NULL_SHA} capabilities^{{}}"]
    listing = lines(f"{first}\0{capabilities} object-format=sha1 {AGENT}", *rest)
    return lines(f"# service={service}") + FLUSH + listing + FLUSH


def _framed(data: bytes) -> bytes:
    return b"%04x%b" % (len(data) + 4, data)
