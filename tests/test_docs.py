"""The docs describe the commands and requirements that exist."""

import re
from pathlib import Path

import click
import pytest

from conformance.cli import main
from conformance.spec.catalogue import AREAS, catalogue
from tests.commands import clawmem
from tests.doubles.test_variations import BY_OMISSION, ON_THE_WIRE
from tests.faults.test_faults import FAULTS, GH_FAULTS

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
TEXT = "\n".join(PAGES.values())
COMMANDS = {name: main.get_command(None, name) for name in main.list_commands(None)}


def options_of(command):
    shown = [p for p in command.params if isinstance(p, click.Option) and not p.hidden]
    return {name for option in shown for name in option.opts}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", PAGES[page])
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_specification_is_the_generated_one(tmp_path):
    generated = clawmem(tmp_path, "list", "--markdown").out
    assert PAGES[ROOT / "docs/specification.md"].splitlines() == generated.splitlines()


def test_links_between_pages_lead_somewhere():
    broken = []
    for page, text in PAGES.items():
        prose = re.sub(r"`[^`\n]+`", "", text)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[ROOT / "README.md"]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented_and_every_documented_one_exists(name):
    options = options_of(COMMANDS[name])
    lines = re.findall(rf"clawmem-conformance {name}\b([^`#|\n]*)", TEXT)
    assert lines
    assert options - set(re.findall(r"--[\w-]+", TEXT)) == set()
    assert set(re.findall(r"--[\w-]+", " ".join(lines))) - {"--help"} <= options


def test_the_docs_name_only_requirements_of_the_catalogue():
    named = re.findall(rf"\b(?:{'|'.join(AREAS).upper()})-\d{{3}}\b", TEXT)
    assert set(named) == set(catalogue())


@pytest.mark.parametrize(
    ("phrase", "count"),
    [
        (r"\*\*(\d+) requirements\*\*", len(catalogue())),
        (r"in (\d+) areas", len(AREAS)),
        (r"(?:the|All) (\d+) MUSTs", sum(it.level == "MUST" for it in catalogue().values())),
        (r"the (\d+) faults in", len(FAULTS) + len(GH_FAULTS)),
        (r"(\d+) legal (?:ways|variations)", len(ON_THE_WIRE | BY_OMISSION)),
    ],
)
def test_the_counts_are_todays(phrase, count):
    assert set(re.findall(phrase, TEXT)) == {str(count)}
