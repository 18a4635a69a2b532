"""Measures how long a memory takes to become searchable, beside the agent that stored it."""

from functools import partial
from math import inf

import gevent

from conformance.model.runtimes import MCP
from loadtests.plan import Memory, Tenant
from loadtests.simulation import answers
from loadtests.simulation.caller import Caller
from loadtests.simulation.worker import WorkerRun

_FIRST_PAUSE, _LONGEST_PAUSE, _GROWTH = 0.02, 1.0, 1.5


def watch(run: WorkerRun, tenant: Tenant, memory: Memory) -> None:
    """Call as soon as `memory` is acknowledged. It is passed over if enough are being watched."""
    if not run.watchers.full():
        run.watchers.spawn(run.attempt, partial(_poll, run, tenant, memory, run.elapsed))


def _poll(run: WorkerRun, tenant: Tenant, memory: Memory, stored_at: float) -> None:
    params = {"q": MCP.recall_query(memory.mark, tenant.repo.full_name), "per_page": "5"}
    pause = _FIRST_PAUSE
    with Caller(run, tenant, outlasts_load=True) as caller:
        while True:
            waited = run.elapsed - stored_at
            if waited < run.plan.target.patience.lag:
                read = partial(answers.has_memory, memory)
            else:
                read = partial(answers.recalled, memory, inf)
            if caller.ask("search-poll", "GET", "/search/issues", params=params, read=read):
                run.journal.search_lags_ms.append(round(1000 * waited, 1))
                return
            gevent.sleep(pause)
            pause = min(pause * _GROWTH, _LONGEST_PAUSE)
