"""`python -m loadtests.benchmark`. Progress goes to standard error, and tables to the output."""

import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import click

from conformance.errors import CannotJudge
from loadtests.benchmark import bystander, contenders, scaling, tables
from loadtests.benchmark.backends import PAGE_SIZE
from loadtests.benchmark.corpus import TOPICS
from loadtests.benchmark.emulator import SCRIPT
from loadtests.benchmark.gitea import Indexer
from loadtests.benchmark.hostile import HOSTILES
from loadtests.benchmark.peers import Comparison
from loadtests.benchmark.usage import machine

_ENOUGH_ISSUES = click.IntRange(min=PAGE_SIZE * len(TOPICS))  # To fill a page of any search.
_POSITIVE = click.IntRange(min=1)
_cache_option = click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder that keeps the seeded data for the next run.",
)


class _CannotMeasure(click.ClickException):
    exit_code = 2


@click.group(context_settings={"show_default": True})
def benchmark() -> None:
    """Measure the reference server, on loopback."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are ended.


@benchmark.command()
@click.option("--gitea", default="gitea", metavar="PROGRAM")
@click.option("--node", default="node", metavar="PROGRAM", help="Node 24, for the emulator.")
@click.option(
    "--node-modules",
    type=click.Path(file_okay=False, path_type=Path),
    default="node_modules",
    help="If emulate@0.12.2 is installed there, it is measured too.",
)
@_cache_option
@click.option("--issues", type=_ENOUGH_ISSUES, default=2_000)
@click.option("--commits", type=_POSITIVE, default=1_000, help="And as many wiki pages.")
@click.option("--rounds", type=_POSITIVE, default=3)
@click.option("--seconds", type=click.FloatRange(0.1, 60), default=2.0, help="Of each burst.")
def peers(
    gitea: str,
    node: str,
    node_modules: Path,
    cache: Path | None,
    issues: int,
    commits: int,
    rounds: int,
    seconds: float,
) -> None:
    """Compare it with Gitea, and with Vercel's emulator if that is present."""
    program, hardware = _installed(gitea), machine()
    for tool in ("git", "wrk"):
        _installed(tool)
    comparison = Comparison(issues, commits, rounds, seconds)
    with _working_folder() as work:
        entrants = [contenders.the_reference(work, issues)]
        for indexer in get_args(Indexer):
            entrants.append(contenders.a_gitea(program, indexer, work, cache or work, issues))
        if (script := node_modules / SCRIPT).exists():
            entrants.append(contenders.the_emulator(_installed(node), script, work, issues))
        else:
            click.echo(f"Leaving out the emulator: there is no {script}", err=True)
        comparison.run(entrants, work)
    click.echo(tables.of_peers(comparison))
    click.echo(
        f"\nGitea {contenders.gitea_version(program)}; {issues:,} issues; "
        f"medians of {rounds} rounds of {seconds:g} s. {hardware}."
    )


@benchmark.command("scaling")
@_cache_option
@click.option("--issues", type=_ENOUGH_ISSUES, default=10_000, help="And then ten times as many.")
@click.option("--neighbours", type=_POSITIVE, default=1_000, help="Other agents' repositories.")
@click.option("--samples", type=click.IntRange(min=20), default=500, help="For each figure.")
def measure_scaling(cache: Path | None, issues: int, neighbours: int, samples: int) -> None:
    """Compare it with itself, as its data grows."""
    hardware = machine()
    with _working_folder() as work:
        p95 = scaling.measure(work, cache or work, issues, neighbours, samples)
    click.echo(tables.of_scaling(p95))
    click.echo(f"\nOne client; {samples:,} requests for each figure. {hardware}.")


@benchmark.command("bystander")
@click.option("--only", default="", metavar="TEXT", help="The inputs with this in their titles.")
@click.option("--rounds", type=_POSITIVE, default=3)
def measure_bystander(only: str, rounds: int) -> None:
    """Time another account's small write beside each hostile input."""
    chosen, hardware = [it for it in HOSTILES if only.lower() in it.title.lower()], machine()
    if not chosen:
        raise _CannotMeasure(f"no hostile input has {only!r} in its title")
    with _working_folder() as work:
        results = bystander.measure(work, chosen, rounds)
    click.echo(tables.of_bystander(results))
    click.echo(f"\nMedians of {rounds} rounds. {hardware}.")


def _installed(program: str) -> Path:
    if found := shutil.which(program):
        return Path(found).absolute()
    raise _CannotMeasure(f"{program} is not installed, or not on the PATH")


@contextmanager
def _working_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="clawmem-benchmark-") as name:
        Path(name).chmod(0o711)  # Gitea may run as another user.
        try:
            yield Path(name)
        except CannotJudge as error:
            raise _CannotMeasure(str(error)) from error


if __name__ == "__main__":
    benchmark()
