"""Records which statements each check's requests reach, and what each check costs."""

import os
from collections import defaultdict
from unittest.mock import patch

import msgspec

from conformance.plugin.executor import PLAN
from conformance.spec.catalogue import catalogue
from conformance.spec.selection import Selection
from conformance.world.ledger import Ledger
from tests.mutation import suite
from tests.mutation.server import running


class Check(msgspec.Struct):
    name: str
    requirements: list[str]
    cpu: float
    statements: set[str]

    @property
    def is_must(self):
        return any(catalogue()[id].level == "MUST" for id in self.requirements)


class Coverage(msgspec.Struct):
    checks: list[Check] = []  # Those that the server passes before it is mutated.
    unusable: dict[str, str] = {}  # The others, with their outcomes.
    capabilities: dict[str, bool] = {}

    def __add__(self, other):
        return Coverage(
            self.checks + other.checks,
            self.unusable | other.unusable,
            self.capabilities | other.capabilities,
        )

    def of(self, mutant):
        """The checks that reach it: those of MUSTs first, and the cheapest first."""
        reaching = [check for check in self.checks if mutant.statement in check.statements]
        return sorted(reaching, key=lambda check: (not check.is_must, check.cpu))


def record(area):
    with running(probes=True) as server:
        recorder = _Recorder(server.reached)
        with patch.object(Ledger, "once", recorder.crediting(Ledger.once)):
            found = suite.put(server, Selection(areas=(area,)), recorder.note)
    return recorder.coverage + Coverage(capabilities=found)


class _Recorder:
    def __init__(self, ask):
        self._ask = ask
        self._shared = defaultdict(set)
        self._statements = set()
        self._cpu = self._cpu_at_last_ending = 0
        self.coverage = Coverage()

    def crediting(self, once):
        """What a run sets up once, such as an organization, counts for every check that uses it."""

        def credited(ledger, key, make, kind):
            def watched():
                self._catch_up()
                before, self._statements = self._statements, set()
                try:
                    return make()
                finally:
                    self._catch_up()
                    self._shared[key], self._statements = self._statements, before

            try:
                return once(ledger, key, watched, kind)
            finally:
                self._statements |= self._shared[key]
                if key == PLAN:
                    self._cpu_at_last_ending = self._cpu  # Collecting is no check's cost.

        return credited

    def note(self, ending):
        self._catch_up()
        if ending.finding:
            self.coverage.unusable[ending.check] = ending.finding.outcome
        else:
            cpu = self._cpu - self._cpu_at_last_ending
            check = Check(ending.check, ending.requirements, cpu, self._statements)
            self.coverage.checks.append(check)
        self._statements, self._cpu_at_last_ending = set(), self._cpu

    def _catch_up(self):
        reply = self._ask()
        self._statements |= set(reply["statements"])
        self._cpu = reply["cpu"] + sum(os.times()[:4])
