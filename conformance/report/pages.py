"""The report for people: a self-contained page, a Markdown summary and a badge."""

import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from conformance.report import clients
from conformance.report.causes import root_causes
from conformance.report.console import cleanup_lines
from conformance.report.failure import describe, replay_command, rerun_of, routes_in
from conformance.report.model import Report
from conformance.report.summary import (
    HEADLINES,
    area_rows,
    cost_lines,
    outcomes_seen,
    reach_line,
)
from conformance.spec.catalogue import catalogue
from conformance.spec.document import markdown_text

_GREEN, _AMBER, _RED, _GREY, _DARK = "#1a7f37", "#9a6700", "#cf222e", "#6e7781", "#444"

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=select_autoescape(("html", "svg")),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def html_page(report: Report) -> str:
    script = _templates.get_template("filters.js").render()
    digest = b64encode(sha256(script.encode()).digest()).decode()
    causes = root_causes(report.requirements)
    selected = {result.id for result in report.requirements}
    blockers = {it.blocked_by or "" for result in report.requirements for it in result.findings}
    return _render(
        "report.html",
        report,
        script=script,
        script_digest=digest,
        causes=causes,
        unselected=[catalogue()[id] for id in sorted(blockers & (catalogue().keys() - selected))],
        replay_command=replay_command,
        rerun_of=rerun_of,
        routes_in=routes_in,
        reach=reach_line(report),
        cleanup=cleanup_lines(report.cleanup),
    )


def markdown_summary(report: Report) -> str:
    failures = [
        (cause, _fenced(describe(cause.seen_in, cause.finding, report.rerun)))
        for cause in root_causes(report.requirements)
    ]
    return _render("summary.md", report, failures=failures, text=markdown_text)


def badge(report: Report) -> str:
    """It says when a pass is partial: a smoke run, a selection, or one with known failures."""
    musts = [r.outcome for r in report.requirements if r.level == "MUST"]
    judged = len(musts) - musts.count("unsupported")
    message = f"{musts.count('passed')} of {judged} MUSTs"
    colour = _AMBER if "known-failure" in musts else _GREEN
    if report.verdict == "does-not-conform":
        message, colour = f"failing, {message}", _RED
    elif report.verdict == "could-not-judge":
        message, colour = "not judged", _GREY
    scope = [] if report.profile == "clawmem" else [f"{report.profile} profile"]
    scope += report.clients or ([] if report.complete else ["partial"])
    label = "ClawMem" + (f" ({', '.join(scope)})" if scope else "")
    return _templates.get_template("badge.svg").render(
        summary=f"{label}: {message}",
        fields=[(label, _DARK), (message, colour), *_client_fields(report)],
        table=clients.lines(report.works_with),
    )


def _client_fields(report: Report) -> Iterator[tuple[str, str]]:
    """How many of its features work, for each client that the run judged whole or was for."""
    for client, cells in groupby(report.works_with, key=lambda cell: cell.client):
        states = [cell.works for cell in cells]
        if client in report.clients or (not report.clients and set(states) != {None}):
            colour = _GREEN if all(states) else _AMBER if any(states) else _RED
            unknown = None in states and False not in states
            yield f"{client} {states.count(True)}/{len(states)}", _GREY if unknown else colour


def _render(template: str, report: Report, **values: object) -> str:
    return _templates.get_template(template).render(
        report=report,
        headline=HEADLINES[report.verdict],
        outcomes=outcomes_seen(report.requirements),
        rows=area_rows(report.requirements),
        clients=clients.rows(report.works_with),
        cost=cost_lines(report),
        **values,
    )


def _fenced(text: str) -> str:
    """In a fence that nothing inside can close."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{text}\n{fence}"
