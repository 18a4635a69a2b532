import os
import random
import subprocess
import tomllib
from collections import Counter
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import click
import msgspec

from tests.interop.tools import program
from tests.mutation.coverage import Coverage, record
from tests.mutation.judging import KILLS, Verdict, judge
from tests.mutation.mutants import LAYERS, population
from tests.mutation.suite import collected, forked

LABELS = Path(__file__).with_name("survivors.toml")
_LONGEST_TRIAL = 300  # Seconds. A mutant that outlasts them keeps the fate that it had.


def _commit():
    return subprocess.check_output(["git", "rev-parse", "HEAD"], text=True)[:7]


@click.command()
@click.option("--seed", default=_commit, help="Draws the sample.  [default: the commit]")
@click.option("--size", default=200, show_default=True, help="Mutants in the sample.")
@click.option(
    "--allowance",
    "allowances",
    default=[5, 30, 150],
    multiple=True,
    show_default=True,
    help="One round each: the seconds of checks after which a mutant counts as a survivor.",
)
@click.option("--only", metavar="TEXT", multiple=True, help="Judge those whose names hold this.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path, resolve_path=True),
    required=True,
    help="Keeps coverage and verdicts. A later run with the same seed and size resumes from them.",
)
def main(seed, size, allowances, only, folder):
    """Put the suite to a random sample of the server's mutants."""
    everyone = list(population())
    sample = random.Random(seed).sample(everyone, size)
    os.environ["PATH"] += os.pathsep + str(program("gh").parent)
    folder /= f"{seed}-{size}"
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "verdicts.jsonl"
    log.touch()
    verdicts = {
        it.mutant: it for it in msgspec.json.Decoder(Verdict).decode_lines(log.read_bytes())
    }

    def work(suite):
        coverage = _coverage(suite, sample, folder / "coverage.json")
        for allowance in allowances:
            for mutant in (it for it in sample if any(text in it.name for text in only or [""])):
                verdict = verdicts.get(mutant.name) or Verdict(mutant.name, untried=1)
                if _is_open(verdict) and (more := allowance - verdict.allowance) > 0:
                    trial = partial(judge, suite, mutant, coverage, verdict, more, seed=1)
                    verdicts[mutant.name] = verdict = forked(trial, _LONGEST_TRIAL) or verdict
                    with log.open("ab") as file:
                        file.write(msgspec.json.encode(verdict) + b"\n")
                    click.echo(f"{verdict.fate:9} {mutant.name}")

    collected(work)
    click.echo(f"\n{len(verdicts)} of {len(everyone)} mutants, seed {seed}")
    for layer in ("", *LAYERS):
        _summarize(layer, [it for it in verdicts.values() if it.mutant.startswith(layer)])


def _coverage(suite, sample, file):
    if not file.exists():
        file.write_bytes(forked(lambda: msgspec.json.encode(record(suite, sample, seed=1))))
    coverage = msgspec.json.decode(file.read_bytes(), type=Coverage)
    for check, why in coverage.unusable.items():
        if not why.startswith("unsupported"):
            click.echo(f"Left out, since the server itself does not pass it: {check}: {why}")
    for name in (*coverage.modules, "reference_server.app", "reference_server.serving"):
        with suppress(ImportError):
            import_module(name)
    return coverage


def _unobservable():
    return tomllib.loads(LABELS.read_text(encoding="utf-8"))["unobservable"]


def _is_open(verdict):
    is_labelled = verdict.allowance and verdict.mutant in _unobservable()
    return verdict.fate not in KILLS and verdict.untried and not is_labelled


def _summarize(layer, verdicts):
    labels, fates = _unobservable(), Counter(verdict.fate for verdict in verdicts)
    killed = sum(fates[fate] for fate in KILLS)
    missed = [it for it in verdicts if it.fate in ("unjudged", "survived", "uncovered")]
    hidden = sum(it.mutant in labels for it in missed)
    click.echo(f"\n{layer or 'All layers'}: {dict(fates)}; {hidden} cannot be observed")
    click.echo(f"  not put to every check: {sum(bool(_is_open(it)) for it in verdicts)}")
    started = len(verdicts) - fates["stillborn"]
    for what, count in (("a MUST", killed), ("a requirement", killed + fates["warned"])):
        for among, total in (("in all", started), ("observable", started - hidden)):
            click.echo(f"  fail {what}: {count} of {total} {among} ({count / max(total, 1):.0%})")


main()
