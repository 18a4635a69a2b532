"""`clawmem-conformance plant` and `verify`"""

import signal
from pathlib import Path
from shlex import join

import click
from msgspec.structs import replace

from conformance.cli import options
from conformance.cli.run import conclude
from conformance.errors import CannotJudge
from conformance.spec.selection import Selection
from conformance.upgrade import running
from conformance.upgrade.file import check_is_free, load
from conformance.world.session import Session

_file = click.argument("file", type=Path)


@click.command()
@options.target
@options.token
@options.config
@options.wait
@options.report_dir
@_file
def plant(
    target: str | None,
    tokens: tuple[str, ...],
    config: Path | None,
    wait: int,
    report_dir: Path,
    file: Path,
) -> None:
    """Store a known scene on a backend, and record it in FILE for `verify`.

    FILE holds tokens, and only you can read it. Exits as `run` does.
    """
    check_is_free(file)
    visit = _visit("plant", running.PLANTING, target, tokens, config, wait, file)
    conclude(running.plant(visit, file), report_dir)


@click.command()
@options.target
@click.option("--clean", is_flag=True, help="Afterwards, remove the scene.")
@options.config
@options.wait
@options.report_dir
@_file
def verify(
    target: str | None, clean: bool, config: Path | None, wait: int, report_dir: Path, file: Path
) -> None:
    """Find again all that `plant` recorded in FILE, after an upgrade, a restore or a restart.

    Exits 0 if nothing is lost, changed or opened up, 1 if it is, and 2 if that cannot be told.
    """
    planted = load(file)
    visit = _visit("verify", running.VERIFYING, target, (), config, wait, file)
    visit.keep, visit.seed = not clean, planted.seed
    conclude(running.verify(visit, planted), report_dir)


def _visit(
    command: str,
    selection: Selection,
    target: str | None,
    tokens: tuple[str, ...],
    config: Path | None,
    wait: int,
    file: Path,
) -> running.Visit:
    session = Session.configured(selection, file=config, target=target, tokens=tokens, seed=None)
    if not (url := session.settings.target):
        raise CannotJudge(f"{command} needs --target: a server that it started would keep nothing")
    words = ["clawmem-conformance", command, "--target", url]
    words += ["--config", str(config)] if config else []
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A run's own accounts are not the scene's to replace.
    settings = (
        session.settings if command == "plant" else replace(session.settings, identities_file=None)
    )
    return running.Visit(
        settings, selection, session.seed, wait=wait, command=join([*words, str(file)])
    )
