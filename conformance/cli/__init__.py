"""The `clawmem-conformance` command. Each subcommand is imported only when it is wanted."""

import sys
from importlib.metadata import entry_points
from typing import Any

import click

from conformance.errors import CannotJudge

_COMMANDS = entry_points(group="clawmem_conformance.commands")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS.names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _COMMANDS[cmd_name].load() if cmd_name in _COMMANDS.names else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CannotJudge as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="clawmem-conformance")
def main() -> None:
    """Judge whether a backend keeps ClawMem's promises, or serve one that does."""
