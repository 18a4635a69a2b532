"""Orders the checks that reach a mutant, so that a likely and cheap killer comes first."""

import re
from collections import Counter
from math import log

from conformance.spec.catalogue import catalogue
from tests.mutation.coverage import START

_LEAST_SECONDS = 0.05
_KINSHIP = 4  # How much likelier a killer is if it is named like the mutant.


def is_must(requirements):
    return any(catalogue()[id].level == "MUST" for id in requirements)


class Plan:
    def __init__(self, mutant, coverage, tried):
        self._works, self._paid, self._met = coverage.works, {START}, Counter()
        self._words = _words(mutant.name.partition(":")[0]) - _words("services storage domain rest")
        self.ways = {}  # Of the works that reach the mutant, and are yet to be tried.
        for name, work in self._works.items():
            parts = (work, *(self._works[key] for key in work.needs))
            ways = {way for part in parts for way in part.ways.get(mutant.name, ())}
            if ways and work.checks:
                self.ways[name] = ways
        self._spread = Counter(way for ways in self.ways.values() for way in ways)
        for name in tried:
            self._met.update(self.ways.pop(name, ()))

    def within(self, allowance, wanted):
        """The works that bear on `wanted` requirements, until `allowance` seconds are spent."""
        due = [it for it in self.ways if any(map(wanted, self._works[it].checks.values()))]
        while due and allowance > 0:
            due.remove(name := max(due, key=self._worth))
            allowance -= self._cost(name)
            self._paid |= {name, *self._works[name].needs}
            self._met.update(self.ways.pop(name))
            yield name

    def _cost(self, name):
        unpaid = {name, *self._works[name].needs} - self._paid
        return sum(self._works[key].seconds for key in unpaid)

    def _worth(self, name):
        """A way counts for more if few works take it, and if it has seldom been tried."""
        news = sum(1 / self._spread[it] ** 0.5 / (1 + self._met[it]) for it in self.ways[name])
        thoroughness = 1 + log(len(self._works[name].checks))
        kinship = _KINSHIP if self._words & _words(name) else 1
        return news * thoroughness * kinship / (self._cost(name) + _LEAST_SECONDS)


def _words(text):
    return {word.removesuffix("s") for word in re.findall("[a-z]{3,}", text)}
