"""The ways in which a check, or a whole run, ends without passing."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from functools import partial

# The requirement that covers the step of set-up under way, if any.
SETTING_UP: ContextVar[str | None] = ContextVar("setting_up", default=None)


class Violation(AssertionError):
    """The backend did something that the requirement forbids."""

    def __init__(self, expected: str, got: str, *, exchange: int | None = None) -> None:
        super().__init__(f"expected {expected}, got {got}")
        self.expected = expected
        self.got = got
        self.exchange = exchange  # Index into the transcript; None means its last entry.
        self.routes: list[str] = []  # If a law spans many routes: those that broke it.


class Dropped(Violation):
    """The backend hung up or broke the protocol, which is a crash as much as a 5xx is."""

    def __init__(self, how: str) -> None:
        super().__init__("an HTTP reply", how)


class SetupFailed(Exception):
    """A step that another requirement covers went wrong, so this check proves nothing."""

    def __init__(self, requirement: str, violation: Violation) -> None:
        super().__init__(f"set-up needs {requirement}: {violation}")
        self.requirement = requirement
        self.violation = violation


class WrongData(SetupFailed):
    """A check of a SHOULD met what also breaks the MUST beside it."""


class Unsupported(Exception):
    """Something optional is absent: a capability, a human's token or a client program."""


class Unjudged(Exception):
    """The check could not be carried out, through no proven fault of the backend."""


class QuotaSpent(Unjudged):
    """One caller is rate limited for longer than we wait. The others may go on."""

    def __init__(self, caller: str, pause: float, until: datetime) -> None:
        super().__init__(
            f"{caller} was rate limited for {pause:.0f} s more; "
            "raise `rate_limit` under [patience] in the settings to wait longer"
        )
        self.caller = caller
        self.pause = pause
        self.until = until


class TargetDown(Unjudged):
    """The backend no longer answers, so no later check can be carried out either."""


class CannotJudge(Exception):
    """The run cannot start. The message is one line that names the cause."""


@contextmanager
def setting_up(requirement: str, failure: type[SetupFailed] = SetupFailed) -> Iterator[None]:
    """Blame `requirement` for any violation inside. Works as a decorator too."""
    outer = SETTING_UP.set(requirement)
    try:
        yield
    except Violation as violation:
        raise failure(requirement, violation) from violation
    finally:
        SETTING_UP.reset(outer)


# For a check of a SHOULD that also names a MUST. A backend may lack what the SHOULD asks for, so
# only a violation inside `holding_to(MUST)`, which is wrong data, counts against the MUST as well.
holding_to = partial(setting_up, failure=WrongData)


@contextmanager
def at_route(route: str) -> Iterator[None]:
    """For a requirement about several routes: a violation inside is of this one alone."""
    try:
        yield
    except Violation as violation:
        violation.routes = [route]
        raise
