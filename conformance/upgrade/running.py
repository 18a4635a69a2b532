"""Carries out `plant` and `verify` as runs, with the outcomes and the report of any other."""

import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from conformance.client.connection import Connection
from conformance.client.http import Http
from conformance.client.transcript import NEVER_CRASHES
from conformance.errors import CannotJudge, TargetDown
from conformance.plugin.endings import ending_of
from conformance.report.model import Report
from conformance.report.tally import Phase, Tally
from conformance.runner import reported
from conformance.spec.selection import Selection
from conformance.upgrade import file, planting
from conformance.upgrade.file import Planted
from conformance.upgrade.site import Site
from conformance.upgrade.verifying import READS, WRITES, Check
from conformance.world.casting import note_requests
from conformance.world.ledger import Ledger
from conformance.world.reach import note_reach, reached
from conformance.world.run import Run
from conformance.world.session import Session
from conformance.world.world import World

PLANTING = Selection(ids=(NEVER_CRASHES, *READS))
VERIFYING = Selection(ids=(*READS, *WRITES))


@dataclass
class Visit(Session):
    command: str = ""
    planted: Planted | None = field(default=None, repr=False)

    @property
    def rerun(self) -> str:
        return self.command

    def _provision(self, anonymous: Http, folder: str, human_token: str | None) -> Run:
        if self.planted is None:
            return super()._provision(anonymous, folder, None)
        # Whether the tokens still work is for a check to find.
        return Run(
            target=anonymous.connection.target,
            selection=self.selection,
            seed=self.seed,
            prefix=self.planted.prefix,
            folder=folder,
            accounts=self.planted.accounts,
            human=None,
            orgs=self.planted.orgs,
            declared={},
            baseline={},
            keep=self.keep,
            fail_fast=False,
            rerun=self.command,
        )

    def _finish(self, run: Run, anonymous: Http) -> None:
        super()._finish(replace(run, keep=self.keep), anonymous)


def plant(visit: Visit, path: Path) -> Report:
    def work(run: Run, tally: Tally) -> None:
        planted = Planted(prefix=run.prefix, seed=run.seed, accounts=run.accounts)
        checks = {NEVER_CRASHES: planting.plant, **READS}
        tally.plan({id: [id] for id in checks})
        if _judge(run, tally, planted, {NEVER_CRASHES: planting.plant}):
            file.save(path, planted)
            visit.keep = True  # Without the file, nobody could find the scene again.
            _judge(run, tally, file.load(path), READS)

    return reported(visit, work)


def verify(visit: Visit, planted: Planted) -> Report:
    visit.planted = planted

    def work(run: Run, tally: Tally) -> None:
        tally.plan({id: [id] for id in READS | WRITES})
        _judge(run, tally, planted, READS | WRITES)

    return reported(visit, work)


def _judge(run: Run, tally: Tally, planted: Planted, checks: Mapping[str, Check]) -> bool:
    """Return whether all passed."""
    all_passed = True
    with closing(Connection(run.target, Ledger(run.folder))) as connection:
        # Only the end of the run cleans up, once all has been verified.
        site = Site(world := World(replace(run, keep=True), connection, "upgrade"), planted)
        with world.at_exit:
            for id, check in checks.items():
                started, error = time.monotonic(), _raised_by(check, site)
                finding, _ = ending_of(id, [id], "call", error, world, ())
                tally.record(Phase(id, "call", time.monotonic() - started, finding))
                all_passed &= finding is None
                if isinstance(error, TargetDown):
                    raise CannotJudge(str(error))
        note_reach(run, world.transcript)
        note_requests(world.ledger, connection.quotas)
    tally.reached = reached(run)
    return all_passed


def _raised_by(check: Check, site: Site) -> Exception | None:
    try:
        check(site)
    except Exception as error:  # noqa: BLE001 - it becomes a finding, as under pytest.
        return error
    return None
