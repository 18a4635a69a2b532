"""The report for people: a self-contained page, a Markdown summary and a badge."""

import re
from base64 import b64encode
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from conformance.report.console import cleanup_lines
from conformance.report.failure import describe, replay
from conformance.report.model import Report
from conformance.report.summary import (
    HEADLINES,
    area_rows,
    outcomes_seen,
    reach_line,
    worth_explaining,
)
from conformance.spec.document import markdown_text

_GREEN, _AMBER, _RED, _GREY = "#1a7f37", "#9a6700", "#cf222e", "#6e7781"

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
    return _render(
        "report.html",
        report,
        script=script,
        script_digest=digest,
        replay=replay,
        reach=reach_line(report),
        cleanup=cleanup_lines(report.cleanup),
    )


def markdown_summary(report: Report) -> str:
    failures = [
        (result, _fenced(describe(result, result.findings[0], report.rerun)))
        for result in worth_explaining(report.requirements)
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
    scope += [] if report.complete else ["partial"]
    label = "ClawMem" + (f" ({', '.join(scope)})" if scope else "")
    return _templates.get_template("badge.svg").render(label=label, message=message, colour=colour)


def _render(template: str, report: Report, **values: object) -> str:
    return _templates.get_template(template).render(
        report=report,
        headline=HEADLINES[report.verdict],
        outcomes=outcomes_seen(report.requirements),
        rows=area_rows(report.requirements),
        **values,
    )


def _fenced(text: str) -> str:
    """In a fence that nothing inside can close."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{text}\n{fence}"
