"""How long another account's small write takes while a hostile client is at work."""

import shutil
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

from loadtests.benchmark import usage
from loadtests.benchmark.backends import Backend, require
from loadtests.benchmark.corpus import memory
from loadtests.benchmark.hostile import REPO, Hostile
from loadtests.benchmark.reference import register, running_reference

_QUIET_WRITES = 40
_PAUSE_SECONDS = 0.005


class Disturbance(NamedTuple):
    hostile_ms: float
    quiet_ms: float  # The median write.
    worst_ms: float
    ratio: float
    peak_megabytes: float  # Of the largest process.


def measure(work: Path, hostiles: Iterable[Hostile], rounds: int) -> dict[str, Disturbance]:
    """The medians of the rounds, each of which has a new server."""
    results = {}
    for hostile in hostiles:
        click.echo(f"{hostile.title}...", err=True)
        each = [_round(work / "server", hostile) for _ in range(rounds)]
        results[hostile.title] = Disturbance(*map(median, zip(*each, strict=True)))
    return results


def _round(folder: Path, hostile: Hostile) -> Disturbance:
    shutil.rmtree(folder, ignore_errors=True)
    with (
        running_reference(folder) as server,
        closing(register(server)) as offender,
        closing(register(server)) as bystander,
        ThreadPoolExecutor(1) as pool,
    ):
        deed = hostile.prepare(offender)
        quiet = median(_write(bystander) for _ in range(_QUIET_WRITES))
        began, doing = time.perf_counter(), pool.submit(deed)
        worst = _write(bystander)
        while not doing.done():
            worst = max(worst, _write(bystander))
        taken = (time.perf_counter() - began) * 1000
        require(doing.result() == hostile.statuses, f"{hostile.title}: got {doing.result()}")
        return Disturbance(taken, quiet, worst, worst / quiet, usage.peak_megabytes(server))


def _write(bystander: Backend) -> float:
    """Milliseconds, on a new connection, so that every worker is met."""
    time.sleep(_PAUSE_SECONDS)
    bystander.close()
    return bystander.timed(bystander.create(REPO, memory(1)))[1] * 1000
