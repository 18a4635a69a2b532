"""What a process that generates load is told. It holds tokens, so it stays out of reports."""

import re
import secrets
from typing import Annotated

import msgspec

from conformance.client.target import Target
from conformance.client.things import Repo
from conformance.errors import CannotJudge
from conformance.spec.selection import known
from conformance.world.run import Account
from loadtests.workloads import CHOICES, MOST_PAUSE, MOST_SIZE

QUEUE = "queue:task"
TODO, HANDLING, DONE = (f"task-status:{status}" for status in ("todo", "handling", "done"))
ENDED = "status:closed"

_MARK = re.compile(r"\bmark[0-9a-f]{16}\b")


class Traffic(msgspec.Struct, frozen=True):
    """The kind of load, whatever the number of agents."""

    workload: str
    size: Annotated[int, msgspec.Meta(ge=1, le=MOST_SIZE)]
    pause: Annotated[float, msgspec.Meta(ge=0, le=MOST_PAUSE)]

    @classmethod
    def checked(cls, workload: str, size: int, pause: float) -> "Traffic":
        given = {"workload": known("workload", workload, CHOICES), "size": size, "pause": pause}
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError as error:
            raise CannotJudge(str(error)) from error


class Tenant(msgspec.Struct, frozen=True):
    """An account and its private repository. Many simulated agents share one."""

    account: Account
    repo: Repo
    secret: str  # A word in all of its private memories, which no other tenant may be shown.
    first_memory: int


class Plan(msgspec.Struct, frozen=True):
    target: Target
    traffic: Traffic
    seed: int
    tenants: tuple[Tenant, ...]
    sentences: tuple[str, ...]
    team: Repo | None  # Holds the task queue and the wiki.
    wiki_base: str
    pages: tuple[str, ...]


def new_mark() -> str:
    """A word that tells one write from all others, whichever machine makes it."""
    return f"mark{secrets.token_hex(8)}"


def marks_in(text: str) -> list[str]:
    return _MARK.findall(text)
