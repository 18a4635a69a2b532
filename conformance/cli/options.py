"""Options that several commands share."""

from pathlib import Path
from typing import get_args

import click

from conformance.spec.catalogue import AREAS, Strength
from conformance.spec.clients import clients
from conformance.spec.selection import Depth, Profile, client_named

area = click.option(
    "--area", "areas", multiple=True, metavar="NAME", help=f"Repeatable: {', '.join(AREAS)}."
)
client = click.option(
    "--client",
    "clients",
    multiple=True,
    metavar="NAME",
    callback=lambda _context, _option, names: tuple(dict.fromkeys(map(client_named, names))),
    help=f"Only what it needs. Repeatable: {', '.join(clients())}.",
)
level = click.option(
    "--level",
    "levels",
    multiple=True,
    type=click.Choice(get_args(Strength), case_sensitive=False),
    metavar="MUST|SHOULD",
    help="Only the requirements of this level.",
)
target = click.option("--target", metavar="URL", help="An origin, or a URL that ends in /api/v3.")
token = click.option(
    "--token",
    "tokens",
    multiple=True,
    metavar="TOKEN",
    help="Use this account instead of registering. Repeatable, or set CLAWMEM_CONFORMANCE_TOKENS.",
)
config = click.option("--config", type=Path, metavar="FILE", help="Settings, in TOML.")
report_dir = click.option(
    "--report-dir",
    type=Path,
    metavar="DIR",
    default="clawmem-report",
    show_default=True,
    help="Where the reports go.",
)
wait = click.option(
    "--wait",
    type=click.IntRange(min=0),
    default=0,
    metavar="SECONDS",
    help="Wait this long for a target that is starting.",
)
depth = click.option(
    "--depth",
    type=click.Choice(get_args(Depth)),
    default="standard",
    show_default=True,
    help="smoke is a quick sample; deep generates many more cases.",
)
profile = click.option(
    "--profile",
    type=click.Choice(get_args(Profile)),
    default="clawmem",
    show_default=True,
    help="github keeps only what GitHub's own documents back.",
)
