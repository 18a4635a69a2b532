"""The `load` command. It is imported for every `--help`, so the rest is imported only to run."""

import signal
import sys
from pathlib import Path

import click

from conformance.errors import CannotJudge
from loadtests import workloads


def _print_locustfile(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo(Path(__file__).with_name("locustfile.py"))
        context.exit()


@click.command(context_settings={"show_default": True})
@click.option("--target", metavar="URL", help="An origin, or a URL that ends in /api/v3.")
@click.option("--allow-remote", is_flag=True, help="Load a target that is not loopback.")
@click.option("--workload", type=click.Choice(workloads.CHOICES), default=workloads.MIX)
@click.option(
    "--users",
    type=click.IntRange(1, workloads.MOST_USERS),
    metavar="N",
    show_default=f"{workloads.USERS}, or {workloads.RAMP_USERS} with --ramp",
    help="Simulated agents; with --ramp, the most to try.",
)
@click.option(
    "--duration",
    type=click.IntRange(1, workloads.MOST_SECONDS),
    default=workloads.SECONDS,
    metavar="SECONDS",
    help="Of the load, or of each step of a ramp.",
)
@click.option(
    "--pause",
    type=click.FloatRange(0, workloads.MOST_PAUSE),
    default=workloads.PAUSE,
    metavar="SECONDS",
    help="An agent's mean wait between turns.",
)
@click.option(
    "--size",
    type=click.IntRange(1, workloads.MOST_SIZE),
    default=workloads.SIZE,
    metavar="N",
    help="Memories to seed for each account.",
)
@click.option(
    "--accounts",
    type=click.IntRange(2, workloads.MOST_ACCOUNTS),
    metavar="N",
    show_default="6, or the tokens given if fewer",
    help="Accounts that the agents share. Those that are registered may be undeletable.",
)
@click.option("--ramp", is_flag=True, help="Find how many agents stay within budget.")
@click.option("--budgets", type=Path, metavar="FILE", help="Budgets, in TOML.")
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    default=1,
    metavar="N",
    help="Processes that generate the load.",
)
@click.option("--seed", type=int, metavar="N", help="Repeat a run's generated text.")
@click.option("--keep", is_flag=True, help="Leave what the run created on the target.")
@click.option(
    "--token",
    "tokens",
    multiple=True,
    metavar="TOKEN",
    help="Use this account instead of registering. Give two or more.",
)
@click.option("--config", type=Path, metavar="FILE", help="The settings of `run`, in TOML.")
@click.option("--report-dir", type=Path, metavar="DIR", default=workloads.REPORT_DIR)
@click.option(
    "--locustfile",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_locustfile,
    help="Print the path to give to `locust -f`, and exit.",
)
def load(
    target: str | None,
    allow_remote: bool,
    workload: str,
    users: int | None,
    duration: int,
    pause: float,
    size: int,
    accounts: int | None,
    ramp: bool,
    budgets: Path | None,
    processes: int,
    seed: int | None,
    keep: bool,
    tokens: tuple[str, ...],
    config: Path | None,
    report_dir: Path,
) -> None:
    """Load a backend as agents do; without --target, the reference server.

    Exits 0 if it passed, 1 if a budget was breached, an answer was wrong, a write was lost or
    doubled, or a private memory leaked, and 2 if it could not be judged.
    """
    from conformance.spec.selection import Selection
    from conformance.world.session import Session
    from loadtests.generator import generate
    from loadtests.journal import Journal
    from loadtests.load_test import INTERRUPTED, LoadTest, refuse_remote
    from loadtests.plan import Traffic
    from loadtests.report.publishing import publish

    session = Session.configured(Selection(), file=config, target=target, tokens=tokens, seed=seed)
    session.keep = keep
    if not allow_remote:
        refuse_remote(session.settings, "--allow-remote")
    test = LoadTest(session, Traffic.checked(workload, size, pause, accounts), budgets)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A cancelled CI job cleans up too.

    def step(agents: int) -> Journal:
        click.echo(f"Loading with {agents} at a time for {duration} s...")
        return generate(plan, agents, duration, processes)

    cut_short = INTERRUPTED
    try:
        click.echo("Seeding...")
        with test.open() as plan:
            if ramp:
                test.ramp(users or workloads.RAMP_USERS, step)
            else:
                test.record(step(users or workloads.USERS))
            click.echo("Auditing...")
            test.audit()
    except CannotJudge as error:
        cut_short = str(error)
    except KeyboardInterrupt:
        pass
    sys.exit(publish(test.report(cut_short), report_dir))
