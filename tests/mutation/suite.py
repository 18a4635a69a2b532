"""Puts chosen checks of the suite to a server, in a chosen order."""

from dataclasses import dataclass

import msgspec
import pytest

from conformance.client.target import Patience
from conformance.plugin.collection import requirements_of
from conformance.plugin.controller import Controller
from conformance.plugin.executor import PHASE
from conformance.report.model import Finding
from conformance.report.tally import Phase, Tally
from conformance.runner import _pytest
from conformance.settings import Settings
from conformance.world.session import Session

# The server never lags, and on a busy machine a reply may take very long.
PATIENCE = Patience(lag=0.2, reply=120)


@dataclass(frozen=True)
class Ending:
    check: str
    requirements: list[str]
    finding: Finding | None  # None if the check passed.


def put(server, selection, on_ending, *, order=None, declared=None):
    """Run the checks in `order`, or all those selected, until `on_ending` returns true."""
    settings = Settings(
        target=server.url,
        human_token=server.human_token(),
        patience=PATIENCE,
        capabilities=declared or {},
    )
    session = Session(settings, selection, seed=1, keep=True)
    with session.open() as run:
        tally = Tally(selection.requirements(), {})
        _pytest(run, 1, _Ordering(run, tally, order, on_ending))
    if tally.faults:
        raise RuntimeError(tally.faults[0])
    return session.capabilities


class _Ordering(Controller):
    def __init__(self, run, tally, order, on_ending):
        super().__init__(run, tally)
        self._order, self._on_ending = order, on_ending
        self._finding = None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        if self._order is not None:
            by_name = {item.nodeid: item for item in items}
            items[:] = [by_name[check] for check in self._order]

    def pytest_runtest_logreport(self, report):
        phase = msgspec.json.decode(getattr(report, PHASE), type=Phase)
        self._finding = self._finding or phase.finding

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self._finding = None
        result = yield
        if self._on_ending(Ending(item.nodeid, requirements_of(item), self._finding)):
            item.session.shouldstop = "decided"
        return result
