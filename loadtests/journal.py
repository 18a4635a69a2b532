"""What the simulated agents did and saw. It is recorded under load, and judged afterwards."""

from typing import Literal

import msgspec

from conformance.model.histories import Ending

Outcome = Literal["served", "failed", "rate-limited"]
Holding = Literal["issues", "closed issues", "comments", "wiki page", "commits"]
WRONG_ANSWER = "a wrong answer"


class Sample(msgspec.Struct, frozen=True, array_like=True, gc=False):
    operation: str
    at: float  # Seconds into the load, by its own process's clock.
    ms: float
    outcome: Outcome
    problem: str = ""


class Place(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Where a write must be found afterwards."""

    repo: str
    holding: Holding
    key: str = ""  # The number of an issue, or the slug of a page.

    def __str__(self) -> str:
        return f"{self.repo}, {self.holding} {self.key}".rstrip()


class Write(msgspec.Struct, frozen=True, array_like=True, gc=False):
    place: Place
    mark: str
    ending: Ending


class Effort(msgspec.Struct, frozen=True):
    """How hard one generating process worked."""

    seconds: float
    cpu: float  # Its share of one core.
    lag_ms: float  # How late its timers fired, on average.


class Journal(msgspec.Struct):
    agents: int = 0
    samples: list[Sample] = []
    writes: list[Write] = []
    leaks: list[str] = []
    wrong_answers: list[str] = []
    revocations: int = 0  # Those after which the former holder tried every read.
    search_lags_ms: list[float] = []
    efforts: list[Effort] = []
    gaps: list[str] = []  # Why this record is not the whole story.

    def absorb(self, other: "Journal") -> None:
        for name in self.__struct_fields__:
            total = getattr(self, name)
            total += getattr(other, name)  # In place, for a list.
            setattr(self, name, total)
