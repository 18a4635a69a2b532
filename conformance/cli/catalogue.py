"""`clawmem-conformance list` and `explain`"""

import click

from conformance.cli import options
from conformance.spec.catalogue import CONFIRMATIONS
from conformance.spec.document import specification
from conformance.spec.selection import Depth, Profile, Selection, find


@click.command("list")
@options.area
@options.depth
@options.profile
@click.option("--markdown", is_flag=True, help="Print them as a specification, with sources.")
def list_requirements(
    areas: tuple[str, ...], depth: Depth, profile: Profile, markdown: bool
) -> None:
    """List the requirements, one a line."""
    requirements = Selection(depth, profile, areas).requirements()
    if markdown:
        click.echo(specification(requirements))
        return
    for requirement in requirements:
        needs = f" [{requirement.capability}]" if requirement.capability else ""
        click.echo(f"{requirement.id:<13}  {requirement.level:<6}  {requirement.text}{needs}")


@click.command()
@click.argument("id")
def explain(id: str) -> None:
    """Show one requirement with its sources."""
    requirement = find(id)
    facts = [
        ("Area", requirement.area),
        ("Profiles", "clawmem, github" if requirement.backed_by_github else "clawmem"),
        ("Confirmed", CONFIRMATIONS[requirement.confirmed]),
    ]
    if requirement.capability:
        facts.append(("Needs", f"the optional capability {requirement.capability}"))
    for source in requirement.sources:
        link = f" <{source.url}>" if source.url not in (None, source.place) else ""
        facts.append(("Source", f"{source}{link}"))
    facts.append(("Run", f"clawmem-conformance run --target URL --requirement {requirement.id}"))
    click.echo(f"{requirement.id} ({requirement.level}): {requirement.text}\n")
    for name, value in facts:
        click.echo(f"{name + ':':<11}{value}")
