"""The `human` command. It is imported for every `--help`, so the server is imported only to run."""

from contextlib import closing
from pathlib import Path

import click


@click.command()
@click.argument("login")
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The server's data folder.  [default: a per-user folder]",
)
def human(login: str, data: Path | None) -> None:
    """Print a new token for a human of the reference server, who is created if need be."""
    from platformdirs import user_data_path

    from reference_server.domain.errors import CannotStart, Refusal
    from reference_server.services import humans
    from reference_server.storage.store import Store

    folder = data or user_data_path("clawmem-conformance", appauthor=False)
    try:
        with closing(Store(folder)) as store:
            click.echo(humans.sign_up(store, login).secret)
    except (CannotStart, Refusal) as error:
        raise click.UsageError(str(error)) from error
