"""A finding as plain text, from which a stranger to the suite can fix their server."""

import re
import shlex
from pathlib import Path
from textwrap import indent

from conformance.client.redaction import one_line
from conformance.client.transcript import STEP, Exchange
from conformance.report.model import Finding, Result
from conformance.spec.catalogue import Requirement
from conformance.spec.operations import operation_at

_BASE = re.compile(r"^https?://[^/]+(?:.*?/api(?:/v3|/ext/v1)?(?=/))?")


def culprit_of(finding: Finding) -> Exchange | None:
    return None if finding.culprit is None else finding.transcript[finding.culprit]


def route_of(exchange: Exchange) -> str:
    """Such as `PATCH /repos/{owner}/{repo}/issues/{number}`, or `git push`."""
    if exchange.method == STEP:
        return ""
    if not exchange.method.isupper():
        words = [it for it in exchange.target.split() if re.fullmatch("[a-z][a-z-]*", it)]
        return " ".join([exchange.method, *words[: 2 if exchange.method == "gh" else 1]])
    path = _BASE.sub("", exchange.target).partition("?")[0]
    return str(operation_at(exchange.method, path) or f"{exchange.method} {one_line(path, 80)}")


def routes_in(finding: Finding) -> list[str]:
    """Those to blame. A law blames a write, though it is a read that shows what the write did."""
    culprit = culprit_of(finding)
    route = route_of(culprit) if culprit else ""
    return finding.routes or ([route] if route else [])


def message(finding: Finding) -> str:
    """One line, which names the route if a request is to blame."""
    return ": ".join([*([] if finding.blocked_by else routes_in(finding)[:1]), finding.summary])


def rerun_of(id: str, rerun: str) -> str:
    """The command that repeats one requirement. `plant` and `verify` have no such option."""
    return f"{rerun} --requirement {id} --keep" if rerun.split()[1:2] == ["run"] else rerun


def describe(
    requirement: Requirement | Result, finding: Finding, rerun: str, report_dir: Path = Path()
) -> str:
    heading = [f"{requirement.id} ({requirement.level}): {requirement.text}"]
    heading += [f"Source: {source}" for source in requirement.sources]
    if finding.check:
        heading.append(f"Check:  {finding.check.removeprefix('clawmem/')}")
    heading += [f"Route:  {route}" for route in routes_in(finding)]
    if finding.blocked_by:
        heading.append(f"Not judged, because its set-up failed: fix {finding.blocked_by} first.")
    if finding.outcome == "error":
        heading.append("Not judged, because of a fault in the suite:")
    paragraphs = ["\n".join(heading)]
    if finding.expected:
        got = finding.got.replace("\n", "\n" + " " * 12)
        paragraphs.append(f"  expected  {finding.expected}\n  got       {got}")
    if finding.reason:
        paragraphs.append(indent(finding.reason.rstrip(), "  "))
    if finding.transcript:
        paragraphs.append("\n".join(_who_did_what(finding)))
    closing = f"Rerun:  {rerun_of(requirement.id, rerun)}"
    if finding.replay:
        closing += f"\nReplay: {replay_command(finding.replay, rerun, report_dir)}"
    return "\n\n".join([*paragraphs, closing])


def replay_command(script: str, rerun: str, report_dir: Path = Path()) -> str:
    return shlex.join(["sh", str(report_dir / script), option_in(rerun, "--target") or "URL"])


def option_in(command: str, name: str) -> str | None:
    words = shlex.split(command)
    return words[words.index(name) + 1] if name in words[:-1] else None


def _who_did_what(finding: Finding) -> list[str]:
    width = max(len(exchange.actor) for exchange in finding.transcript)
    lines = [f"  ({finding.omitted} earlier)"] if finding.omitted else []
    for index, exchange in enumerate(finding.transcript):
        lines.append(f"{'>' if index == finding.culprit else ' '} {_line(exchange, width)}")
    return lines


def _line(exchange: Exchange, width: int) -> str:
    if exchange.method == STEP:
        return f"# {exchange.target}"
    status = "---" if exchange.status is None else exchange.status
    call = f"{exchange.method:<6} {one_line(exchange.target, 160)} {one_line(exchange.sent, 100)}"
    return f"{exchange.actor:<{width}}  {status:>3}  {call}".rstrip()
