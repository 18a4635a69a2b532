"""`clawmem-conformance list` and `explain`"""

from pathlib import Path

import click

from conformance.cli import options
from conformance.spec.catalogue import CONFIRMATIONS, Strength
from conformance.spec.clients import clients, features_resting_on
from conformance.spec.document import specification
from conformance.spec.selection import Depth, Profile, Selection, find


@click.command("list")
@options.client
@options.area
@options.level
@options.depth
@options.profile
@click.option("--markdown", is_flag=True, help="Print them as a specification, with sources.")
def list_requirements(
    clients: tuple[str, ...],
    areas: tuple[str, ...],
    levels: tuple[Strength, ...],
    depth: Depth,
    profile: Profile,
    markdown: bool,
) -> None:
    """List the requirements, one a line."""
    requirements = Selection(depth, profile, areas, (), clients, levels).requirements()
    if markdown:
        click.echo(specification(requirements))
        return
    for requirement in requirements:
        needs = f" [{requirement.capability}]" if requirement.capability else ""
        features = features_resting_on(requirement.id, clients)
        needs += f" ({features})" if features else ""
        click.echo(f"{requirement.id:<13}  {requirement.level:<6}  {requirement.text}{needs}")


@click.command()
@click.argument("id")
@click.option("--example", is_flag=True, help="Show its exchanges with the reference server.")
@options.report_dir
def explain(id: str, example: bool, report_dir: Path) -> None:
    """Show one requirement with its sources.

    If it failed in the last report, the example ends at the request that failed there.
    """
    requirement = find(id)
    facts = [
        ("Area", requirement.area),
        ("Profiles", "clawmem, github" if requirement.backed_by_github else "clawmem"),
        ("Confirmed", CONFIRMATIONS[requirement.confirmed]),
    ]
    if requirement.capability:
        facts.append(("Needs", f"the optional capability {requirement.capability}"))
    if features := features_resting_on(requirement.id, clients()):
        facts.append(("Clients", features))
    for source in requirement.sources:
        link = f" <{source.url}>" if source.url not in (None, source.place) else ""
        facts.append(("Source", f"{source}{link}"))
    facts.append(("Run", f"clawmem-conformance run --target URL --requirement {requirement.id}"))
    click.echo(f"{requirement.id} ({requirement.level}): {requirement.text}\n")
    for name, value in facts:
        click.echo(f"{name + ':':<11}{value}")
    if example:
        from conformance.replay.example import example_of  # It brings in pytest, which is slow.

        click.echo(
            "\n".join(["", "On the reference server:", *example_of(requirement, report_dir)])
        )
