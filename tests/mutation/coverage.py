"""Records how each check reaches each mutant of a sample, and what it costs."""

import os
import sys
import time
from collections import defaultdict
from itertools import groupby
from unittest.mock import patch

import msgspec

from conformance.checks.laws.last_look import LEAST_SECONDS
from conformance.plugin.collection import requirements_of
from conformance.world.ledger import Ledger
from tests.mutation import mutants
from tests.mutation.server import running

START = "start"  # The work of starting the server and registering, on which all else rests.


class Work(msgspec.Struct):
    """A check, or what a run does once for many checks, such as a chapter of the model."""

    checks: dict[str, list[str]] = {}  # Those that report on it, with their requirements.
    needs: set[str] = set()  # What is done once, and must be done for it.
    ways: dict[str, set[str]] = {}  # By mutant.
    seconds: float = 0  # Of processor time, or asleep.
    requests: int = 0


class Coverage(msgspec.Struct):
    works: dict[str, Work]
    unusable: dict[str, str]  # Checks that the server does not pass before it is mutated.
    modules: list[str]  # Imported on the way. No trial should pay for that.


def record(suite, sample, seed):
    by_file = groupby(sorted(sample, key=lambda it: it.file), lambda it: it.file)
    with running({file: mutants.probed(file, its) for file, its in by_file}) as server:
        recorder = _Recorder(server.reached)
        with (
            suite.aimed_at(server, seed),
            patch.object(Ledger, "once", recorder.crediting(Ledger.once)),
            patch.object(time, "sleep", recorder.counting(time.sleep)),
        ):
            return recorder.record(suite)


class _Recorder:
    def __init__(self, ask):
        self._ask, self._works = ask, defaultdict(Work)
        self._work, self._cpu = self._works[START], 0

    def record(self, suite):
        unusable = {}
        for name, item in suite.items.items():
            self._switch(own := Work(needs={START}))
            # What follows the call is clean-up.
            suite.on_phase = lambda phase: phase.name == "call" and self._switch(Work())
            findings = [phase.finding for phase in suite.run(name) if phase.finding]
            if findings:
                unusable[name] = f"{findings[0].outcome}: {findings[0].summary}"
                continue
            if item.get_closest_marker("clawmem_last"):
                own.seconds += LEAST_SECONDS  # It waits, when the run is short.
            if own.requests:
                self._works[name] = own
            else:
                own = self._works[max(own.needs, key=lambda key: self._works[key].requests)]
            own.checks[name] = requirements_of(item)
        return Coverage(dict(self._works), unusable, list(sys.modules))

    def crediting(self, once):
        def credited(ledger, key, make, kind):
            def watched():
                outer = self._switch(self._works[key])
                self._work.needs.add(START)
                try:
                    return make()
                finally:
                    self._switch(outer)

            try:
                return once(ledger, key, watched, kind)
            finally:
                self._work.needs |= {key, *self._works[key].needs}

        return credited

    def counting(self, sleep):
        def counted(seconds):
            self._work.seconds += seconds
            sleep(seconds)

        return counted

    def _switch(self, work):
        """Credit what has happened to the work under way, and return that."""
        done, reply, cpu = self._work, self._ask(), sum(os.times()[:4])
        for mutant, ways in reply["ways"].items():
            done.ways.setdefault(mutant, set()).update(ways)
        done.requests += reply["requests"]
        done.seconds += reply["seconds"] + cpu - self._cpu
        self._work, self._cpu = work, cpu
        return done
