"""The `human` command. It is imported for every `--help`, so the server is imported only to run."""

from contextlib import closing
from pathlib import Path

import click

from reference_server.folder_option import data_option, default_folder


@click.command()
@click.argument("login")
@data_option
def human(login: str, data: Path | None) -> None:
    """Print a token for a human of the reference server.

    The account is created if need be. Name the folder that `serve` uses, running or not: a server
    started with --temporary has its own, so give it a human with --demo or --seed-file.
    """
    from reference_server.domain.errors import CannotStart, Refusal
    from reference_server.services.accounts import humans
    from reference_server.storage.store import Store

    folder = data or default_folder()
    try:
        with closing(Store(folder)) as store:
            click.echo(humans.sign_up(store, login).secret)
    except (CannotStart, Refusal) as error:
        raise click.UsageError(str(getattr(error, "detail", error))) from error
    click.echo(f"It works on the server whose data is in {folder.resolve()}", err=True)
