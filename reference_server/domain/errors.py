"""Why a request was refused. Each protocol has one handler that renders these."""

from typing import TypeVar

T = TypeVar("T")


class Refusal(Exception):
    """A request that the server understood well enough to decline. Nothing was changed."""

    default_message = "Refused"

    def __init__(self, message: str | None = None, **facts: object) -> None:
        """`facts` are for programs, and join the message in a REST reply."""
        self.message, self.facts = message or self.default_message, facts
        super().__init__(self.message)


class Malformed(Refusal):
    default_message = "Problems parsing JSON"


class Unauthenticated(Refusal):
    default_message = "Requires authentication"


class Forbidden(Refusal):
    default_message = "Forbidden"


class NotFound(Refusal):
    default_message = "Not Found"


class Conflict(Refusal):
    default_message = "Conflict"


class TooLarge(Refusal):
    default_message = "Request too large"


class Invalid(Refusal):
    """One field has a value that cannot be used. `code` is one of GitHub's validation codes."""

    def __init__(self, resource: str, field: str, problem: str, code: str = "invalid") -> None:
        self.resource, self.field, self.code = resource, field, code
        self.detail = f"{field} {problem}"
        super().__init__(f"Validation Failed: {self.detail}")


class AlreadyExists(Invalid):
    def __init__(self, resource: str, field: str) -> None:
        super().__init__(resource, field, "already exists", "already_exists")


class CannotStart(Exception):
    """The server cannot run as asked. The message is one line, for the person who started it."""


def found(thing: T | None) -> T:
    """Return what a lookup found, or refuse."""
    if thing is None:
        raise NotFound
    return thing
