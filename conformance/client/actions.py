"""What actors did, whole and with their tokens, so that it can be done again.

These never leave the run's private folder. What is shown is the transcript, or a replay script.
"""

import msgspec


class Request(msgspec.Struct, frozen=True, tag=True, kw_only=True):
    exchange: int  # Its index in the transcript.
    began: float
    ended: float
    actor: str
    method: str
    url: str
    headers: dict[str, str]  # With `authorization`. Names are in lower case.
    body: bytes | None
    status: int | None = None
    reply_headers: dict[str, str] = {}
    reply: bytes = b""


class GitCommand(msgspec.Struct, frozen=True, tag=True, kw_only=True):
    exchange: int  # How long the transcript was when it began.
    began: float
    ended: float
    actor: str
    login: str
    token: str | None
    folder: str
    arguments: tuple[str, ...]
    remote: bool
    reply: bytes


class FileWrite(msgspec.Struct, frozen=True, tag=True, kw_only=True):
    """A file that is put into a work tree, to be committed."""

    exchange: int
    began: float
    ended: float
    folder: str
    path: str
    body: bytes


Action = Request | GitCommand | FileWrite
