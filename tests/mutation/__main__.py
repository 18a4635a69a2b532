import os
import random
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path

import click
import msgspec

from conformance.spec.catalogue import catalogue
from tests.interop.tools import program
from tests.mutation.coverage import Coverage, record
from tests.mutation.judging import KILLS, Verdict, judge
from tests.mutation.mutants import population

LABELS = Path(__file__).with_name("survivors.toml")


@click.command()
@click.option("--seed", default=4, show_default=True)
@click.option("--size", default=150, show_default=True, help="Mutants in the sample.")
@click.option("--only", metavar="TEXT", help="Judge every mutant whose name holds this instead.")
@click.option(
    "--allowance",
    default=float("inf"),
    help="Processor seconds of checks after which a mutant counts as a survivor.",
)
@click.option("--jobs", default=1, show_default=True)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="Keeps coverage and verdicts. A later run resumes from them, so empty it after an edit.",
)
def main(seed, size, only, allowance, jobs, folder):
    """Put the suite to a random sample of the services' mutants."""
    everyone = list(population())
    sample = random.Random(seed).sample(everyone, size)
    if only:
        sample = [mutant for mutant in everyone if only in mutant.name]
    os.environ["PATH"] += os.pathsep + str(program("gh").parent)
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(jobs, mp_context=get_context("spawn")) as pool:
        coverage = _coverage(pool, folder)
        click.echo(f"{len(coverage.checks)} checks; unusable: {coverage.unusable or 'none'}")
        verdicts = _verdicts(pool, folder / "verdicts.jsonl", sample, coverage, allowance)
    click.echo(f"\n{len(sample)} of {len(everyone)} mutants")
    _summarize(verdicts)


def _coverage(pool, folder):
    areas = dict.fromkeys(requirement.area for requirement in catalogue().values())
    files = {area: folder / f"coverage-{area}.json" for area in areas}
    missing = [area for area in areas if not files[area].exists()]
    for area, coverage in zip(missing, pool.map(record, missing), strict=True):
        files[area].write_bytes(msgspec.json.encode(coverage))
    parts = (msgspec.json.decode(file.read_bytes(), type=Coverage) for file in files.values())
    return sum(parts, Coverage())


def _verdicts(pool, file, sample, coverage, allowance):
    with file.open("ab", buffering=0) as log:
        known = {
            it.mutant: it for it in msgspec.json.Decoder(Verdict).decode_lines(file.read_bytes())
        }
        pending = [
            pool.submit(judge, mutant, coverage.of(mutant), coverage.capabilities, allowance)
            for mutant in sample
            if mutant.name not in known
        ]
        for done in as_completed(pending):
            verdict = done.result()
            known[verdict.mutant] = verdict
            log.write(msgspec.json.encode(verdict) + b"\n")
            click.echo(f"{verdict.fate:9} {verdict.mutant}")
    return [known[mutant.name] for mutant in sample]


def _summarize(verdicts):
    labels = tomllib.loads(LABELS.read_text(encoding="utf-8"))
    fates = Counter(verdict.fate for verdict in verdicts)
    alive = [verdict for verdict in verdicts if verdict.fate not in KILLS]
    equivalent = sum(verdict.mutant in labels["equivalent"] for verdict in alive)
    click.echo(", ".join(f"{count} {fate}" for fate, count in fates.most_common()))
    click.echo(f"{equivalent} equivalent, {sum(it.untried > 0 for it in alive)} not fully tried")
    killed = len(verdicts) - len(alive)
    for what, count in (("killed", killed), ("killed or warned of", killed + fates["warned"])):
        for among, total in (("in all", len(verdicts)), ("observable", len(verdicts) - equivalent)):
            click.echo(f"{what}: {count} of {total} {among} ({count / max(total, 1):.0%})")
    for verdict in alive:
        if verdict.fate != "warned" and verdict.mutant not in labels["equivalent"]:
            click.echo(f"  {verdict.fate:9} {verdict.mutant}")


main()
