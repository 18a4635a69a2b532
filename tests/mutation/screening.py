"""Clears many survivors in one pass: a check that passes with all of them passes with each."""

import signal

from conformance.errors import CannotJudge
from tests.mutation.planning import Plan, is_must
from tests.mutation.server import Stillborn, running

_LARGEST_GROUP = 12
_PATIENCE = 5  # A work may take this many times its recorded seconds, and as many more.


def groups(mutants):
    """No two of a file, since one could keep the other from running."""
    found = []
    for mutant in mutants:
        fits = (it for it in found if len(it) < _LARGEST_GROUP and mutant.file not in it)
        if (group := next(fits, None)) is None:
            found.append(group := {})
        group[mutant.file] = mutant
    return [list(group.values()) for group in found]


def cleared(suite, group, coverage, verdicts, seed):
    """The works that find nothing new. Each mutant is yet to meet the others by itself."""
    due = {name for it in group for name in Plan(it, coverage, verdicts[it.name]).ways}
    only_musts = all(verdicts[it.name].fate == "warned" for it in group)
    found = []
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    try:
        with running({it.file: it.tree() for it in group}) as server, suite.aimed_at(server, seed):
            for name, work in coverage.works.items():
                if name not in due or (only_musts and not any(map(is_must, work.checks.values()))):
                    continue
                seconds = sum(coverage.works[it].seconds for it in {name, *work.needs})
                signal.setitimer(signal.ITIMER_PROF, _PATIENCE * (seconds + 1))
                findings = (it for check in work.checks for it in suite.findings(check))
                if not any(is_must(ids) or not only_musts for ids, _ in findings):
                    found.append(name)
    except (Stillborn, CannotJudge, KeyboardInterrupt):
        pass  # The rest is not cleared.
    return found
