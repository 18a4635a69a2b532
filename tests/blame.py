"""Puts faults to the whole suite, and counts the requirements that each fails."""

import random
import statistics

import click

from conformance.spec.selection import Selection
from tests.doubles.bench import bench
from tests.faults.laws import UNFORESEEN
from tests.faults.test_faults import FAULTS


@click.command()
@click.option("--seed", default="1", show_default=True, help="Draws the sample.")
@click.option("--size", default=30, show_default=True, help="Faults in the sample.")
@click.option("--unforeseen", is_flag=True, help="Take those that no check was written for.")
@click.option("--jobs", default=2, show_default=True, help="Of each run.")
def main(seed, size, unforeseen, jobs):
    """Each fault gets a standard run of its own, with a seed of its own."""
    sample = UNFORESEEN if unforeseen else random.Random(seed).sample(sorted(FAULTS), size)
    counts = []
    for number, fault in enumerate(sample, start=1):
        with bench() as double:
            double.become(FAULTS[fault], "FAULTS", fault)
            token = double.human_token()
            report = double.judge(Selection(), seed=number, jobs=jobs, human_token=token)
        failed = [it for it in report.requirements if it.outcome == "failed"]
        musts, shoulds = (
            [it.id for it in failed if it.level == each] for each in ("MUST", "SHOULD")
        )
        counts.append(len(musts))
        click.echo(f"{fault}\n  MUST: {' '.join(musts)}\n  SHOULD: {' '.join(shoulds)}")
    click.echo(f"MUSTs failed: median {statistics.median(counts)}, at most {max(counts)}")


if __name__ == "__main__":
    main()
