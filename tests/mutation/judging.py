"""Decides one mutant's fate."""

from functools import cache
from itertools import accumulate
from typing import Literal

import msgspec

from conformance.errors import CannotJudge
from conformance.spec.catalogue import catalogue
from conformance.spec.selection import Selection
from tests.mutation import suite
from tests.mutation.server import running

Fate = Literal[
    "failed",  # A MUST failed.
    "blocked",  # A check's set-up failed, and named a MUST as the cause.
    "unusable",  # Nobody could register, so the run could not start.
    "runaway",  # One request used up the server's allowance of processor time.
    "warned",  # Only a SHOULD failed.
    "unjudged",  # A check timed out or crashed, or its failure did not recur.
    "survived",
    "uncovered",
]
KILLS = ("failed", "blocked", "unusable", "runaway")


class Verdict(msgspec.Struct):
    mutant: str
    fate: Fate
    by: str = ""
    why: str = ""
    untried: int = 0  # Checks that reach a survivor, and were beyond the allowance.


def judge(mutant, checks, capabilities, allowance):
    """`allowance` bounds the recorded processor time of the MUSTs' checks, and of the SHOULDs'."""
    if not checks:
        return Verdict(mutant.name, "uncovered")
    due = [check for must in (True, False) for check in _within(allowance, checks, must)]
    verdict = Verdict(mutant.name, "survived", untried=len(checks) - len(due))
    declared = tuple(capabilities.items())
    with running(mutant) as server:
        try:
            while ending := _first_objection(server, due, declared):
                place = [check.name for check in due].index(ending.check)
                check, due = due[place], due[place + 1 :]
                verdict.by, verdict.why = check.name, ending.finding.summary[-300:]
                verdict.fate = _fate(ending) if _recurs(server, check, declared) else "unjudged"
                if verdict.fate != "unjudged" or ending.finding.outcome == "skipped":
                    break
        except CannotJudge as error:
            verdict.why = str(error)
            verdict.fate = "unusable" if "expected" in verdict.why else "unjudged"
        if verdict.fate == "unjudged" and server.ran_away():
            verdict.fate = "runaway"
    return verdict


def _within(allowance, checks, must):
    chosen = [check for check in checks if check.is_must == must]
    totals = accumulate((check.cpu for check in chosen), initial=0)
    return [check for check, spent in zip(chosen, totals, strict=False) if spent < allowance]


def _fate(ending):
    finding = ending.finding
    if finding.outcome not in ("failed", "blocked"):
        return "unjudged"
    blamed = [finding.blocked_by] if finding.blocked_by else ending.requirements
    return finding.outcome if any(catalogue()[id].level == "MUST" for id in blamed) else "warned"


def _recurs(server, check, declared):
    """Run alone, the check must object to the mutant again, and pass the original."""
    again = _first_objection(server, [check], declared)
    return (
        again is not None
        and _fate(again) != "unjudged"
        and _original_passes(check.name, tuple(check.requirements), declared)
    )


@cache
def _original_passes(name, requirements, declared):
    with running() as server:
        return _run(server, [name], requirements, declared) is None


def _first_objection(server, checks, declared):
    requirements = tuple({id for check in checks for id in check.requirements})
    return (
        _run(server, [check.name for check in checks], requirements, declared) if checks else None
    )


def _run(server, names, requirements, declared):
    objections = []

    def note(ending):
        if ending.finding and ending.finding.outcome != "unsupported":
            objections.append(ending)
        return bool(objections)

    suite.put(server, Selection(ids=requirements), note, order=names, declared=dict(declared))
    return objections[0] if objections else None
