"""What can be done to a repository, declared apart from who tries it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from conformance.checks.access.matrix.stage import Stage
from conformance.client.agent import Agent
from conformance.client.reply import Reply
from conformance.model.levels import Level


@dataclass(frozen=True)
class Answer:
    """What came back, in any protocol. A crash is neither accepted nor refused."""

    accepted: bool
    refused: bool
    summary: str  # A few words for the report, such as "404" or "exit 128".
    text: str  # Everything that the caller got to see.
    exchange: int | None = None

    @classmethod
    def of(cls, reply: Reply) -> "Answer":
        refused = 400 <= reply.status < 500
        return cls(reply.ok, refused, str(reply.status), reply.text, reply.exchange)


Attempt = Callable[[Agent], Answer]


@dataclass(frozen=True)
class Look:
    """A read. It has worked if its answer `shows` some text."""

    attempt: Attempt
    shows: str | re.Pattern[str] = ""
    filters: bool = False  # A list or a search, which may refuse by leaving things out.
    lags: bool = False  # What was prepared may take a while to show.

    def shown_in(self, answer: Answer) -> bool:
        if isinstance(self.shows, str):
            return self.shows in answer.text
        return bool(self.shows.search(answer.text))


@dataclass(frozen=True)
class Change:
    """A write. It has worked if `observe`, given the owner, returns something else than before."""

    attempt: Attempt
    observe: Callable[[Agent], object]


Trial = Look | Change
Prepare = Callable[[Stage], Trial | None]


@dataclass(frozen=True)
class Operation:
    name: str
    prepare: Prepare
    needs: Level  # Anything lower must be refused.
    suffices: Level  # This must be allowed. Valid servers differ on the levels in between.
    optional: bool  # No client needs it, so it is left out where it fails for the owner too.
    spoils: bool  # It leaves the stage unfit for others, so it comes last on one.
    works: str  # The requirement that it succeeds.


@dataclass(frozen=True)
class Family:
    """Operations that share requirements. `works` is the id of the one that they succeed."""

    works: str
    operations: list[Operation] = field(default_factory=list)

    def operation(
        self,
        needs: Level,
        *,
        suffices: Level | None = None,
        optional: bool = False,
        spoils: bool = False,
    ) -> Callable[[Prepare], Prepare]:
        def add(prepare: Prepare) -> Prepare:
            name = prepare.__name__.replace("_", " ")
            self.operations.append(
                Operation(name, prepare, needs, suffices or needs, optional, spoils, self.works)
            )
            return prepare

        return add
