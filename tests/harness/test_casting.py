"""No account sends more than a deployment allows it."""

from collections import Counter
from types import SimpleNamespace

import pytest

from conformance.spec.catalogue import AREAS
from conformance.world.casting import cast_of, choose_troupe
from conformance.world.run import CAST, Account


def run_of(size=6, *, orgs_supplied=False):
    accounts = tuple(Account(part, "") for part in CAST[:size])
    return SimpleNamespace(accounts=accounts, orgs_supplied=orgs_supplied)


def test_twenty_thousand_requests_leave_every_account_under_five_thousand():
    run, sent = run_of(), Counter()
    shares = {"alice": 80, "bob": 12, "stranger": 4, "carol": 2, "dave": 1, "erin": 1}
    light = ("identity", "repos", "orgs", "oauth", "workspace", "scenarios")
    for area in AREAS:
        for _ in range(5 if area in light else 14):
            cast = cast_of(run, choose_troupe(run, area, sent))
            sent.update({it.login: shares[part] for part, it in zip(CAST, cast, strict=True)})

    assert sent.total() > 19_000
    assert max(sent.values()) <= 5_000


@pytest.mark.parametrize(
    ("run", "area", "already"),
    [
        (run_of(), "access", 10),
        (run_of(5), "issues", 9_000),
        (run_of(orgs_supplied=True), "access", 9_000),
    ],
    ids=["a short run", "too few accounts", "organizations that only the first account owns"],
)
def test_the_first_account_stays_alice(run, area, already):
    assert choose_troupe(run, area, Counter(alice=already)) == 0
