"""Smart HTTP by hand, for the requests that git is too careful to send."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha1
from typing import NamedTuple

from conformance.client.agent import Agent
from conformance.client.git import Clone
from conformance.client.git_program import basic_credentials
from conformance.client.reply import Reply
from conformance.model.files import object_id

ZERO = "0" * 40  # The old id of a new ref, and the new id of a deleted one.
_FLUSH = b"0000"
_KINDS = {"commit": 1, "tree": 2, "blob": 3, "tag": 4}


class Loose(NamedTuple):
    """An object that git itself might not agree to write."""

    kind: str
    content: bytes

    @property
    def sha(self) -> str:
        return object_id(self.kind, self.content)


@dataclass(frozen=True)
class Wire:
    agent: Agent
    url: str

    def discover(self, service: str = "git-upload-pack") -> Reply:
        url = f"{self.url}/info/refs?service={service}"
        return self.agent.http.get(url, headers={"Accept": "*/*", **self._signature()})

    def want(self, sha: str) -> Reply:
        return self._post("git-upload-pack", _line(f"want {sha}\n") + _FLUSH + _line("done\n"))

    def update(self, ref: str, old: str, new: str, pack: bytes = b"") -> Reply:
        command = _line(f"{old} {new} {ref}\0report-status")
        return self._post("git-receive-pack", command + _FLUSH + pack)

    def _post(self, service: str, content: bytes) -> Reply:
        headers = {
            "Content-Type": f"application/x-{service}-request",
            "Accept": f"application/x-{service}-result",
            **self._signature(),
        }
        return self.agent.http.post(f"{self.url}/{service}", content=content, headers=headers)

    def _signature(self) -> dict[str, str]:
        if not self.agent.token:
            return {}
        return {"Authorization": f"Basic {basic_credentials(self.agent.login, self.agent.token)}"}


def pack(objects: Sequence[Loose]) -> bytes:
    data = bytearray(b"PACK" + (2).to_bytes(4) + len(objects).to_bytes(4))
    for kind, content in objects:
        data.append(_KINDS[kind] << 4 | len(content) & 15)
        rest = len(content) >> 4
        while rest:
            data[-1] |= 128
            data.append(rest & 127)
            rest >>= 7
        data += zlib.compress(content)
    return bytes(data) + sha1(data, usedforsecurity=False).digest()


def pack_of(clone: Clone, *objects: str) -> bytes:
    """A pack of just these objects, without what they refer to."""
    names = "".join(f"{name}\n" for name in objects).encode()
    return clone.try_local("pack-objects", "--stdout", stdin=names).expect_ok().output


def whole_pack(clone: Clone, revision: str = "HEAD") -> bytes:
    return pack_of(clone, *clone.run("rev-list", "--objects", revision).splitlines())


def update_accepted(reply: Reply) -> bool:
    return reply.ok and bool(re.search(rb"unpack ok\n?[0-9a-f]{4}ok ", reply.content))


def sent_a_pack(reply: Reply) -> bool:
    return reply.ok and b"PACK\0\0\0" in reply.content


def _line(text: str) -> bytes:
    data = text.encode()
    return b"%04x%b" % (len(data) + 4, data)
