"""Which account plays which part, so that none sends more requests than a backend allows it.

Alice does most of the work, so her part changes hands. A troupe is named by the place in CAST of
the account that plays her; the first account takes over the part that it leaves.
"""

from collections import Counter

from conformance.client.quotas import Quotas
from conformance.world.ledger import Ledger
from conformance.world.run import CAST, Account, Run

_SENT = "requests"  # In the ledger: running totals.
_SHORT_RUN = 1_000  # Requests of the first account, until which it plays alice in every check.
_FULL_SHARE = 3_500  # Leaves room below 5,000 for a long check, and for the account's own part.

# Each troupe needs organizations of its own, and they may be undeletable. So the areas that need
# every kind stay with the first, and the others fill one account before they take the next.
_STAYING = ("identity", "repos", "orgs", "oauth", "workspace", "scenarios")
_WITHOUT_ORGS = ("issues", "labels", "comments", "search", "wiki", "git", "pulls")
_STAND_INS = ("erin", "carol", "alice", "stranger", "bob")
# Checks watch where dave was last seen, so he stands in only where nobody sends a heartbeat.
_STAND_INS_WITHOUT_ORGS = ("dave", "stranger", "alice", "carol", "erin", "bob")


def cast_of(run: Run, troupe: int) -> list[Account]:
    """In the order of CAST."""
    accounts = list(run.accounts)
    if troupe:
        accounts[0], accounts[troupe] = accounts[troupe], accounts[0]
    return accounts


def choose_troupe(run: Run, area: str, sent: Counter[str], *, without_orgs: bool = False) -> int:
    without_orgs = without_orgs or area in _WITHOUT_ORGS
    stays = not without_orgs and (area in _STAYING or run.orgs_supplied)
    if stays or len(run.accounts) < len(CAST) or sent[run.accounts[0].login] < _SHORT_RUN:
        return 0
    candidates = map(CAST.index, _STAND_INS_WITHOUT_ORGS if without_orgs else _STAND_INS)
    loads = {troupe: sent[run.accounts[troupe].login] for troupe in candidates}
    return min(loads, key=lambda troupe: max(loads[troupe], _FULL_SHARE))


def note_requests(ledger: Ledger, quotas: Quotas) -> None:
    if counts := quotas.take_counts():
        with ledger.lock(_SENT):
            ledger.add(_SENT, requests_sent(ledger) + counts)


def requests_sent(ledger: Ledger) -> Counter[str]:
    """By caller, over all jobs."""
    return Counter(*ledger.entries(_SENT, dict[str, int], only_last=True))
