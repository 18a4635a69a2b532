"""What came back, through any door."""

from dataclasses import dataclass
from typing import Any

from conformance.client.git_program import Outcome
from conformance.client.reply import Reply
from conformance.errors import Violation
from conformance.model.requests import Call


@dataclass(frozen=True)
class NoReply:
    how: str
    exchange: int | None
    text = ""

    def violation(self, expected: str) -> Violation:
        return Violation(expected, f"no reply: {self.how}", exchange=self.exchange)


@dataclass(frozen=True)
class Answer:
    """A crash is neither accepted nor refused."""

    accepted: bool
    refused: bool
    data: Any  # The reply's JSON or, if it is none, its text.
    reply: Reply | Outcome | NoReply
    call: Call | None = None  # What it answers, if that was REST.

    @property
    def exchange(self) -> int | None:
        return self.reply.exchange

    @property
    def status(self) -> int | None:
        return self.reply.status if isinstance(self.reply, Reply) else None

    def violation(self, expected: str) -> Violation:
        return self.reply.violation(expected)
