import os
import random
import subprocess
from collections import Counter
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click
import msgspec

from tests.interop.tools import program
from tests.mutation.coverage import Coverage, record
from tests.mutation.judging import KILLS
from tests.mutation.mutants import LAYERS, population
from tests.mutation.rounds import Rounds, is_open, unobservable
from tests.mutation.suite import collected, forked


def _commit():
    return subprocess.check_output(["git", "rev-parse", "HEAD"], text=True)[:7]


@click.command()
@click.option("--seed", default=_commit, help="Draws the sample.  [default: the commit]")
@click.option("--size", default=200, show_default=True, help="Mutants in the sample.")
@click.option(
    "--allowances",
    type=(float, float),
    default=(2, 60),
    show_default=True,
    help="Seconds of checks for each mutant, before and after survivors are judged in groups.",
)
@click.option("--jobs", default=2, show_default=True, help="Mutants that are judged at a time.")
@click.option("--only", metavar="TEXT", multiple=True, help="Judge those whose names hold this.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path, resolve_path=True),
    required=True,
    help="Keeps coverage and verdicts. A later run with the same seed and size resumes from them.",
)
def main(seed, size, allowances, jobs, only, folder):
    """Put the suite to a random sample of the server's mutants."""
    everyone = list(population())
    sample = random.Random(seed).sample(everyone, size)
    os.environ["PATH"] += os.pathsep + str(program("gh").parent)
    folder /= f"{seed}-{size}"
    folder.mkdir(parents=True, exist_ok=True)
    chosen = [it for it in sample if any(text in it.name for text in only or [""])]
    rounds = Rounds(chosen, folder / "verdicts.jsonl", jobs)
    verdicts = rounds.verdicts

    def work(suite):
        coverage = _coverage(suite, sample, folder / "coverage.json")
        rounds.judge_each(suite, coverage, allowances[0])
        rounds.screen(suite, coverage)
        rounds.judge_each(suite, coverage, allowances[1])

    collected(work)
    click.echo(f"\n{len(verdicts)} of {len(everyone)} mutants, seed {seed}")
    for layer in ("", *LAYERS):
        _summarize(layer, [it for it in verdicts.values() if it.mutant.startswith(layer)])


def _coverage(suite, sample, file):
    if not file.exists():
        recording = {file: lambda: msgspec.json.encode(record(suite, sample, seed=1))}
        file.write_bytes(dict(forked(recording))[file])
    coverage = msgspec.json.decode(file.read_bytes(), type=Coverage)
    for check, why in coverage.unusable.items():
        if not why.startswith("unsupported"):
            click.echo(f"Left out, since the server itself does not pass it: {check}: {why}")
    for name in (*coverage.modules, "reference_server.app", "reference_server.serving"):
        with suppress(ImportError):
            import_module(name)
    return coverage


def _summarize(layer, verdicts):
    fates = Counter(verdict.fate for verdict in verdicts)
    killed = sum(fates[fate] for fate in KILLS)
    missed = [it for it in verdicts if it.fate in ("unjudged", "survived", "uncovered")]
    hidden = sum(it.mutant in unobservable() for it in missed)
    click.echo(f"\n{layer or 'All layers'}: {dict(fates)}; {hidden} unobservable")
    click.echo(f"  not put to every check: {sum(bool(is_open(it)) for it in verdicts)}")
    started = len(verdicts) - fates["stillborn"]
    totals = {"in all": started, "observable": started - hidden}
    for what, count in (("a MUST", killed), ("a requirement", killed + fates["warned"])):
        for among, total in totals.items():
            click.echo(f"  fail {what}: {count} of {total} {among} ({count / max(total, 1):.0%})")


main()
