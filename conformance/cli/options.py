"""Options that several commands share."""

from typing import get_args

import click

from conformance.spec.catalogue import AREAS
from conformance.spec.selection import Depth, Profile

area = click.option(
    "--area", "areas", multiple=True, metavar="NAME", help=f"Repeatable: {', '.join(AREAS)}."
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
