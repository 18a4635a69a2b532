"""One HTTP reply, and what a check can demand of it."""

import json
from dataclasses import dataclass
from typing import Any, Self

import httpx

from conformance.client.doc import Doc, as_doc, as_docs
from conformance.client.redaction import one_line
from conformance.client.routes import UNROUTED, is_crash
from conformance.errors import Unsupported, Violation


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    content: bytes
    links: dict[str, str]  # From the Link header, by relation.
    exchange: int

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def unrouted(self) -> bool:
        """How a backend says that it lacks a route, when what the path names exists."""
        return self.status in UNROUTED

    @property
    def crashed(self) -> bool:
        return is_crash(self.status)

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    def json(self) -> Any:
        try:
            return json.loads(self.content, object_hook=Doc)
        except (ValueError, RecursionError):
            raise self.violation("a JSON body") from None

    def doc(self) -> Doc:
        """The JSON object of a successful reply."""
        return as_doc(self.expect_ok().json())

    def docs(self) -> list[Doc]:
        """The JSON array of a successful reply."""
        return as_docs(self.expect_ok().json())

    def expect(self, *statuses: int) -> Self:
        return self._demand(self.status in statuses, " or ".join(map(str, statuses)))

    def expect_ok(self) -> Self:
        return self._demand(self.ok, "a 2xx status")

    def expect_refusal(self) -> Self:
        return self._demand(400 <= self.status < 500, "a 4xx status")

    def if_offered(self, what: str) -> Self:
        """For a MUST that binds only a backend which accepts the request. A SHOULD asks it to."""
        if self.unrouted or 400 <= self.status < 500:
            raise Unsupported(f"the backend does not offer {what}")
        return self._demand(self.ok, "a success or a refusal")

    def violation(self, expected: str) -> Violation:
        got = f"{self.status} {one_line(self.text)}".strip()
        return Violation(expected, got, exchange=self.exchange)

    def _demand(self, met: bool, expected: str) -> Self:
        if not met:
            raise self.violation(expected)
        return self
