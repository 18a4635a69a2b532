"""`--data`, which `serve` and `human` share."""

from pathlib import Path

import click


def _checked(_context: click.Context, _option: click.Parameter, text: str | None) -> Path | None:
    if text == "":  # An unset shell variable, which must not mean the current folder.
        raise click.BadParameter("it is empty")
    return Path(text) if text else None


data_option = click.option(
    "--data",
    type=click.Path(file_okay=False),
    callback=_checked,
    metavar="DIR",
    help="Folder that keeps the server's data.  [default: a per-user folder]",
)


def default_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("clawmem-conformance", appauthor=False)
