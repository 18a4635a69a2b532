"""Clears many survivors in one pass: a check that passes with all of them passes with each."""

import signal

from conformance.errors import CannotJudge
from tests.mutation.mutants import trees
from tests.mutation.planning import Plan, is_must
from tests.mutation.server import Stillborn, running

_LARGEST_GROUP = 24
_PATIENCE = 5  # A work may take this many times its recorded seconds, and as many more.


def groups(mutants):
    """No two of a function, since one could keep the other from running."""
    found = []
    for mutant in mutants:
        place = mutant.name.partition(":")[0]
        fits = (it for it in found if len(it) < _LARGEST_GROUP and place not in it)
        if (group := next(fits, None)) is None:
            found.append(group := {})
        group[place] = mutant
    return [tuple(group.values()) for group in found]


def screen(suite, group, coverage, verdicts, seed):
    """The works that find nothing new, up to the first that does, and that one if there is any."""
    due = {name for it in group for name in Plan(it, coverage, verdicts[it.name]).ways}
    only_musts = all(verdicts[it.name].fate == "warned" for it in group)
    cleared, name = [], None
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    try:
        with running(trees(group)) as server, suite.aimed_at(server, seed):
            for name, work in coverage.works.items():
                if name not in due or (only_musts and not any(map(is_must, work.checks.values()))):
                    continue
                seconds = sum(coverage.works[it].seconds for it in {name, *work.needs})
                signal.setitimer(signal.ITIMER_PROF, _PATIENCE * (seconds + 1))
                findings = (it for check in work.checks for it in suite.findings(check))
                if any(is_must(ids) or not only_musts for ids, _ in findings):
                    return cleared, name
                cleared.append(name)
    except (Stillborn, CannotJudge, KeyboardInterrupt):
        return cleared, name
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return cleared, None
