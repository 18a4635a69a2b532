"""Orders the checks that reach a mutant, so that a likely and cheap killer comes first."""

import re
from collections import Counter
from math import log

from conformance.laws.faces.judging import AS_ON_GITHUB
from conformance.spec.catalogue import catalogue
from tests.mutation.coverage import START

_LEAST_SECONDS = 0.05
_KINSHIP = 4  # How much likelier a killer is if it is about the same as the mutant.
# What a mutant is about, besides the words of its file and its function.
_HINTS = {"Level.": "access", "authorize": "access", "found(": "contract", "/render/": "faces"}


def is_must(requirements):
    return any(catalogue()[id].level == "MUST" for id in requirements)


class Plan:
    def __init__(self, mutant, coverage, verdict):
        self._works, self._paid, self._met = coverage.works, {START}, Counter()
        words = _words(mutant.name.partition(":")[0]) - _words(
            "services storage domain protocols rest"
        )
        words |= _words(" ".join(it for sign, it in _HINTS.items() if sign in mutant.name))
        self.ways = {}  # Of the works that reach the mutant, and are yet to be tried.
        for name, work in self._works.items():
            parts = (work, *(self._works[key] for key in work.needs))
            ways = {way for part in parts for way in part.ways.get(mutant.name, ())}
            if ways and work.checks:
                # What an example has passed is still news to the model, which looks at more.
                self.ways[name] = {(way, len(work.checks) > 1) for way in ways}
        self._kin = {it for it in self.ways if words & _topics(it, self._works[it])}
        self._spread = Counter(way for ways in self.ways.values() for way in ways)
        for name in (*verdict.tried, *verdict.cleared):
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
        kinship = _KINSHIP if name in self._kin else 1
        return news * thoroughness * kinship / (self._cost(name) + _LEAST_SECONDS)


def _words(text):
    return {word.removesuffix("s") for word in re.findall("[a-z]{3,}", text)}


def _topics(name, work):
    ids = {id for ids in work.checks.values() for id in ids}
    return _words(" ".join([name, *ids, *["faces"] * (AS_ON_GITHUB in ids)]).lower())
