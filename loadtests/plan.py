"""What a process that generates load is told. It holds tokens, so it stays out of reports."""

import re
import secrets
from random import Random
from typing import Annotated

import msgspec

from conformance.client.target import Target
from conformance.client.things import Repo
from conformance.errors import CannotJudge
from conformance.spec.selection import known
from conformance.world.run import Account
from loadtests.workloads import CHOICES, MOST_ACCOUNTS, MOST_PAUSE, MOST_SIZE

QUEUE = "queue:task"
TODO, HANDLING, DONE = (f"task-status:{status}" for status in ("todo", "handling", "done"))
ENDED = "status:closed"

_MARK = re.compile(r"\bmark[0-9a-f]{16}\b")
_SECRET = re.compile(rb"private[0-9a-f]{12}")
_SECONDS_TO_SPARE = 5


class Traffic(msgspec.Struct, frozen=True):
    """The kind of load, whatever the number of agents."""

    workload: str
    size: Annotated[int, msgspec.Meta(ge=1, le=MOST_SIZE)]
    pause: Annotated[float, msgspec.Meta(ge=0, le=MOST_PAUSE)]
    accounts: Annotated[int, msgspec.Meta(ge=2, le=MOST_ACCOUNTS)] | None = None

    @classmethod
    def checked(cls, workload: str, size: int, pause: float, accounts: int | None) -> "Traffic":
        workload = known("workload", workload, CHOICES)
        given = {"workload": workload, "size": size, "pause": pause, "accounts": accounts}
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError as error:
            raise CannotJudge(str(error)) from error


class Memory(msgspec.Struct, frozen=True, array_like=True):
    mark: str
    text: str


class Page(Memory, frozen=True):
    slug: str


class Tenant(msgspec.Struct, frozen=True):
    """An account and its private repository. Simulated agents may share one."""

    account: Account
    repo: Repo
    secret: str  # A word in all of its private memories, which no other tenant may be shown.
    first_memory: int
    memories: tuple[Memory, ...]  # Some of those seeded, all of which search owes by now.


class Plan(msgspec.Struct, frozen=True):
    target: Target
    traffic: Traffic
    seed: int
    prefix: str  # Clean-up removes the repositories whose names start with it.
    tenants: tuple[Tenant, ...]
    sentences: tuple[str, ...]
    team: Repo | None  # Holds the task queue and the wiki.
    wiki_base: str
    edited_pages: tuple[Page, ...]
    settled_pages: tuple[Page, ...]  # Nobody edits these, so search owes them throughout.
    files: tuple[str, ...]  # Some of those seeded in each tenant's Git repository.

    @property
    def seconds_to_follow_up(self) -> float:
        """After the load, the time for search to catch up and for revocations to be checked."""
        return self.target.patience.lag + self.target.patience.reply

    @property
    def seconds_to_wind_up(self) -> float:
        return self.seconds_to_follow_up + self.target.patience.reply + _SECONDS_TO_SPARE


def new_mark() -> str:
    """A word that tells one write from all others, whichever machine makes it."""
    return f"mark{secrets.token_hex(8)}"


def marks_in(text: str) -> list[str]:
    return _MARK.findall(text)


def new_secret(random: Random) -> str:
    return f"private{random.randbytes(6).hex()}"


def secrets_in(content: bytes) -> set[bytes]:
    """One pass over a reply, however many tenants there are."""
    return set(_SECRET.findall(content))
