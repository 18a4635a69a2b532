"""`python -m reference_server serve`: the server without the rest of the kit."""

import click

from reference_server.cli import serve

if __name__ == "__main__":
    click.Group(commands=[serve], help="The ClawMem reference server.")()
