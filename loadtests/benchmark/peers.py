"""Measures every contender in turn, round after round, so that all meet the same machine."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import click

from loadtests.benchmark import usage
from loadtests.benchmark.backends import Backend, require
from loadtests.benchmark.contenders import Contender
from loadtests.benchmark.operations import OPERATIONS, TimedCall
from loadtests.benchmark.repositories import History, seconds_to_add_page
from loadtests.benchmark.wrk import burst

Samples = dict[str, dict[str, list[float]]]  # By row, then by contender.

_DIFFERENT_REQUESTS = 200
_JUDGED_IN_FULL = 5
_PAGES_EACH_ROUND = 3


def _samples() -> Samples:
    return defaultdict(lambda: defaultdict(list))


@dataclass
class Comparison:
    issues: int
    commits: int
    rounds: int
    seconds: float
    rates: Samples = field(default_factory=_samples)
    cpu_ms: Samples = field(default_factory=_samples)
    costs: Samples = field(default_factory=_samples)  # Times and sizes: less is better.

    def run(self, contenders: Sequence[Contender], work: Path) -> None:
        self._start_up(contenders)
        with ExitStack() as stack:
            backends = [stack.enter_context(contender.seeded()) for contender in contenders]
            for operation in OPERATIONS:
                self._operation(operation, backends)
            history = History(work, self.commits)
            keeping_git = [backend for backend in backends if backend.keeps_git]
            self._wiki(history, keeping_git)
            self._clones(history, keeping_git)
            for backend in backends:
                size = usage.resident_megabytes(backend.server)
                self.costs["Memory after the run, MB"][backend.name].append(size)

    def _start_up(self, contenders: Sequence[Contender]) -> None:
        click.echo("Start-up...", err=True)
        for contender in contenders:
            with contender.running():  # The first start makes or upgrades the data.
                pass
        for contender in [*contenders] * self.rounds:
            with contender.running() as server:
                ready, size = server.seconds_to_ready * 1000, usage.resident_megabytes(server)
            self.costs["Start to ready, ms"][contender.name].append(ready)
            self.costs["Memory when ready, MB"][contender.name].append(size)

    def _operation(self, operation: TimedCall, backends: Sequence[Backend]) -> None:
        click.echo(f"{operation.title}...", err=True)
        numbers = Random(0).choices(range(1, self.issues + 1), k=_DIFFERENT_REQUESTS)
        for backend in backends:
            for number in numbers[:_JUDGED_IN_FULL]:
                reply = backend.send(operation.call(backend, number))
                require(operation.is_right(reply, number), f"{backend.name} answered wrongly")
        for backend in [*backends] * self.rounds:
            self._burst(operation, backend, numbers)

    def _burst(self, operation: TimedCall, backend: Backend, numbers: Sequence[int]) -> None:
        calls = [operation.call(backend, number) for number in numbers]
        stored = operation.stored(backend) if operation.stored else 0
        idle = usage.settled_cpu_seconds(backend.server)
        replies, seconds = burst(backend, calls, operation.expected, self.seconds)
        cpu_seconds = usage.settled_cpu_seconds(backend.server) - idle
        if operation.stored:
            kept = operation.stored(backend) - stored
            require(kept == replies, f"{backend.name} kept {kept} of {replies} writes")
        self.rates[operation.title][backend.name].append(replies / seconds)
        self.cpu_ms[operation.title][backend.name].append(cpu_seconds * 1000 / replies)

    def _wiki(self, history: History, backends: Sequence[Backend]) -> None:
        click.echo("Wiki...", err=True)
        for backend in backends:
            history.fill_wiki(backend)
            usage.settled_cpu_seconds(backend.server)
        row = self.costs[f"Write a page in a wiki of {self.commits:,}, ms"]
        for number in range(self.rounds * _PAGES_EACH_ROUND):
            for backend in backends:
                row[backend.name].append(seconds_to_add_page(backend, number) * 1000)

    def _clones(self, history: History, backends: Sequence[Backend]) -> None:
        click.echo("Clones...", err=True)
        rows = (f"First clone of {self.commits:,} commits, ms", "Repeated clone, ms")
        for repo in (f"history-{number}" for number in range(self.rounds)):
            for backend in backends:
                history.push(backend, repo)
                usage.settled_cpu_seconds(backend.server)
                for row in rows:
                    seconds = history.seconds_to_clone(backend, repo)
                    self.costs[row][backend.name].append(seconds * 1000)
