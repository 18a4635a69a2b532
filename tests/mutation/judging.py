"""Decides one mutant's fate."""

import signal
from typing import Literal

import msgspec

from conformance.errors import CannotJudge
from tests.mutation.mutants import trees
from tests.mutation.planning import Plan, is_must
from tests.mutation.server import Stillborn, running

# From the worst for the mutant to the best.
Fate = Literal[
    "failed",  # A MUST failed.
    "unusable",  # Nobody could register, so the run could not start.
    "runaway",  # One request used up the server's allowance of processor time.
    "warned",  # Only a SHOULD failed.
    "unjudged",  # A check was blocked or crashed, and none failed.
    "survived",
    "uncovered",
    "stillborn",  # The server did not start, so there was nothing to judge.
]
KILLS = ("failed", "unusable", "runaway")
_GRACE_SECONDS = 4


class Verdict(msgspec.Struct):
    mutant: str
    fate: Fate = "survived"
    by: str = ""
    why: str = ""
    allowance: float = 0  # Granted so far.
    tried: list[str] = []
    cleared: list[str] = []  # Works that found nothing in its group.
    disturbs: bool = False  # It keeps checks from judging, so it would hide others in a group.
    untried: int = 0  # Works that reach it and could worsen its fate, but were not afforded.

    def worsen(self, fate, by, why):
        if Fate.__args__.index(fate) < Fate.__args__.index(self.fate):
            self.fate, self.by, self.why = fate, by, why[-300:]

    def count_untried(self, mutant, coverage):
        left = (coverage.works[it].checks.values() for it in Plan(mutant, coverage, self).ways)
        self.untried = sum(self.fate != "warned" or any(map(is_must, it)) for it in left)


def judge(suite, mutant, coverage, verdict, allowance, seed, only=None):
    """Go on from an earlier `verdict`: for `allowance` more recorded seconds, or with one work."""
    plan = Plan(mutant, coverage, verdict)
    verdict.allowance += 0 if only else allowance
    if not (plan.ways or verdict.tried):
        return Verdict(mutant.name, "uncovered")
    try:
        with running(trees([mutant])) as server:
            try:
                # A mutant can make a check go on for far longer than was recorded.
                signal.signal(signal.SIGPROF, signal.default_int_handler)
                signal.setitimer(signal.ITIMER_PROF, allowance + _GRACE_SECONDS)
                with suite.aimed_at(server, seed):
                    for name in [only] if only else _due(plan, verdict, allowance):
                        verdict.tried.append(name)
                        blockers = _try(suite, coverage.works[name].checks, verdict)
                        _try(suite, _checks_of(blockers, coverage), verdict)
                        if verdict.fate == "failed":
                            return verdict
            except CannotJudge as error:
                fate = "unusable" if "expected" in str(error) else "unjudged"
                verdict.worsen(fate, "", str(error))
            except KeyboardInterrupt:
                verdict.disturbs |= bool(only)
                del verdict.tried[-1:]  # A longer round is to try it again.
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
            if server.ran_away():
                verdict.worsen("runaway", "", "")
    except Stillborn:
        return Verdict(mutant.name, "stillborn")
    verdict.count_untried(mutant, coverage)
    return verdict


def _due(plan, verdict, allowance):
    """The SHOULDs get a third as much again, until one of them fails."""
    yield from plan.within(allowance, is_must)
    shoulds = plan.within(allowance / 3, lambda ids: not is_must(ids))
    while verdict.fate != "warned" and (name := next(shoulds, None)):
        yield name


def _checks_of(requirements, coverage):
    """A whole run also judges whatever blocks a check, and that is where a mutant is caught."""
    works = sorted(coverage.works.values(), key=lambda work: work.seconds)
    return [it for work in works for it, ids in work.checks.items() if requirements & {*ids}]


def _try(suite, checks, verdict):
    """Return the requirements that blocked any of the checks."""
    blockers = set()
    for check in checks:
        if verdict.fate == "failed":
            break
        for ids, finding in suite.findings(check):
            verdict.disturbs |= is_must(ids)
            blockers.add(finding.blocked_by)
            if finding.outcome != "unsupported":
                fate = "failed" if is_must(ids) else "warned"
                fate = fate if finding.outcome == "failed" else "unjudged"
                verdict.worsen(fate, " ".join(ids), finding.summary)
    return blockers
