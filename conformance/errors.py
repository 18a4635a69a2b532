"""The ways in which a check, or a whole run, ends without passing."""

from collections.abc import Iterator
from contextlib import contextmanager


class Violation(AssertionError):
    """The backend did something that the requirement forbids."""

    def __init__(self, expected: str, got: str, *, exchange: int | None = None) -> None:
        super().__init__(f"expected {expected}, got {got}")
        self.expected = expected
        self.got = got
        self.exchange = exchange  # Index into the transcript; None means its last entry.


class SetupFailed(Exception):
    """A step that another requirement covers went wrong, so this check proves nothing."""

    def __init__(self, requirement: str, violation: Violation) -> None:
        super().__init__(f"set-up needs {requirement}: {violation}")
        self.requirement = requirement
        self.violation = violation


class Unsupported(Exception):
    """Something optional is absent: a capability, a human's token or a client program."""


class Unjudged(Exception):
    """The check could not be carried out, through no proven fault of the backend."""


class TargetDown(Unjudged):
    """The backend no longer answers, so no later check can be carried out either."""


class CannotJudge(Exception):
    """The run cannot start. The message is one line that names the cause."""


@contextmanager
def setting_up(requirement: str) -> Iterator[None]:
    """Blame `requirement` for any violation inside. Works as a decorator too."""
    try:
        yield
    except Violation as violation:
        raise SetupFailed(requirement, violation) from violation
