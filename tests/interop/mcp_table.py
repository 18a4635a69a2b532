"""Holds the "works with" table to the real MCP server, on a random sample of the faults.

    python -m tests.interop.mcp_table CHECKOUT/mcp/server.js SEED SIZE

A feature breaks if the MCP server answers any call otherwise than on the reference server.
"""

import random
import sys
from importlib import import_module

from conformance.spec.catalogue import catalogue
from conformance.spec.selection import Selection
from tests.doubles.bench import bench
from tests.faults.test_faults import FAULTS, requirement_of
from tests.interop.mcp_session import FEATURES, heard

AREAS = ("identity", "repos", "issues", "labels", "comments", "search", "orgs", "access")
AREAS += ("protocol", "lifecycle", "scenarios")


class Servers(dict):
    """The rules of any faults, named one a line."""

    def __missing__(self, names):
        return [rule for it in names.splitlines() for rule in import_module(FAULTS[it]).FAULTS[it]]


SERVERS = Servers()


def answers(double, script, server):
    found = {}
    for feature in FEATURES:
        double.become(__spec__.name, "SERVERS", server)
        found[feature.__name__] = heard(script, double.url, feature)
    return found


def first_differences(sound, faulty):
    for feature, calls in sound.items():
        pairs = zip(calls, faulty[feature], strict=True)
        for (call, wanted), (_, got) in pairs:
            if got != wanted:
                yield feature, f"{call}: {got[:200]!r}, and not {wanted[:200]!r}"
                break


def refused(double, faults, ids=()):
    """The features that the table says do not work, with all of `faults` in one server."""
    double.become(__spec__.name, "SERVERS", "\n".join(faults))
    report = double.judge(Selection(ids=ids, clients=("mcp",)))
    cells = (it for it in report.works_with if it.client == "mcp" and it.works is False)
    return {it.feature: it.fix for it in cells}


def compare(script, faults):
    with bench() as double:
        sound = answers(double, script, "")
        if unsteady := dict(first_differences(sound, answers(double, script, ""))):
            sys.exit(f"two sessions on the reference server differ: {unsteady}")
        harmless = []
        for fault in faults:
            broken = dict(first_differences(sound, answers(double, script, fault)))
            # More results never turn a no into a yes, so one requirement is enough to show it.
            # The other id keeps the selection from being empty.
            noes = refused(double, [fault], (requirement_of(fault), "REPOS-001"))
            if broken and noes.keys().isdisjoint(broken):
                noes = refused(double, [fault])
            harmless += [] if broken or noes else [fault]
            print(f"{fault}\n  the table says no to {noes}", flush=True)
            for feature, difference in broken.items():
                print(f"  {feature} breaks at {difference}")
        print(f"A whole run on the {len(harmless)} others together: {refused(double, harmless)}")


def main(script, seed, size):
    pool = sorted(it for it in FAULTS if catalogue()[requirement_of(it)].area in AREAS)
    print(f"{size} of {len(pool)} faults")
    compare(script, random.Random(int(seed)).sample(pool, int(size)))


if __name__ == "__main__":
    main(*sys.argv[1:])
