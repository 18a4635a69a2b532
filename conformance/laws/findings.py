"""What the laws found, by requirement. Several checks report from one such record."""

from datetime import datetime
from traceback import format_exception

import msgspec

from conformance.client.expect import expect
from conformance.client.redaction import show
from conformance.client.transcript import Exchange
from conformance.errors import QuotaSpent, SetupFailed, Unjudged, Unsupported, Violation
from conformance.model.differences import Difference
from conformance.model.state import Open, State, name_of
from conformance.spec.catalogue import catalogue
from conformance.world.world import World


class Breach(msgspec.Struct):
    expected: str
    got: str
    exchanges: list[Exchange]  # The culprit is the last.
    routes: list[str] = []  # That of this breach, and then those of its requirement's later ones.
    story: list[str] = []  # The drawn steps that led to it.

    @classmethod
    def of(cls, world: World, violation: Violation, *earlier: int | None) -> "Breach":
        exchanges = world.transcript.exchanges
        last = len(exchanges) - 1 if violation.exchange is None else violation.exchange
        shown = [*(it for it in dict.fromkeys(earlier) if it is not None and it < last), last]
        return cls(violation.expected, violation.got, [exchanges[it] for it in shown if it >= 0])

    def recalled(self, world: World) -> Violation:
        """Another check, perhaps in another job, may have made the requests."""
        world.transcript.raw += self.exchanges
        violation = Violation(self.expected, self.got, exchange=len(world.transcript.raw) - 1)
        violation.routes = self.routes
        for step in self.story:
            violation.add_note(step)
        return violation


class Interruption(msgspec.Struct):
    """What ended a chapter early: a spent quota, a timeout, or a fault of ours."""

    reason: str
    is_ours: bool = False
    quota: tuple[str, float, datetime] | None = None

    @classmethod
    def of(cls, error: Exception) -> "Interruption":
        if isinstance(error, QuotaSpent):
            return cls(str(error), quota=(error.caller, error.pause, error.until))
        if isinstance(error, Unjudged):
            return cls(str(error))
        return cls("".join(format_exception(error, limit=-6)), is_ours=True)

    def error(self) -> Exception:
        if self.quota:
            return QuotaSpent(*self.quota)
        return RuntimeError(self.reason) if self.is_ours else Unjudged(self.reason)


class Findings(msgspec.Struct):
    breaches: dict[str, Breach] = {}  # The first of each requirement.
    proven: set[str] = set()
    blocked: dict[str, tuple[str, Breach]] = {}  # By what each was kept from being judged.
    symptoms: dict[str, str] = {}  # Which requirement each was first held against.
    unjudged: dict[str, str] = {}  # Why not.
    cut_short: Interruption | None = None
    postponed: dict[str, tuple[str, float, datetime]] = {}  # Whose quota was spent, until when.

    def report(self, world: World, requirement: str) -> None:
        """End a check as the requirement fared."""
        if requirement in self.breaches:
            raise self.breaches[requirement].recalled(world)
        if self.cut_short:
            raise self.cut_short.error()
        if requirement in self.unjudged:
            raise Unjudged(self.unjudged[requirement])
        if requirement in self.postponed:
            raise QuotaSpent(*self.postponed[requirement])
        if requirement in self.proven:
            return
        blocker, breach = self.blocked.get(requirement, ("", None))
        if breach and blocker and catalogue()[blocker].level == "MUST":
            raise SetupFailed(blocker, breach.recalled(world))
        raise Unsupported("the backend offers nothing here that it applies to")


def violation_for(
    difference: Difference, state: State, exchange: int | None, where: str = ""
) -> Violation:
    thing, wanted, got = name_of(difference.key, state), difference.expected, difference.got
    if not difference.field:
        return Violation(f"{thing}{where} {wanted}", got, exchange=exchange)
    subject = f'"{difference.field}" of {thing}{where}'
    try:
        if not isinstance(wanted, Open):
            expect(subject, got).equals(wanted)
    except Violation as violation:
        return Violation(violation.expected, violation.got, exchange=exchange)
    rule = wanted.rule if isinstance(wanted, Open) else show(wanted)
    return Violation(f"{subject} to be {rule}", show(got), exchange=exchange)
