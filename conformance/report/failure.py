"""A finding as plain text, from which a stranger to the suite can fix their server."""

import re
import shlex
from textwrap import indent

from conformance.client.redaction import one_line
from conformance.client.transcript import MAX_RECORDED_CHARACTERS, STEP, Exchange
from conformance.report.model import Finding, Result
from conformance.spec.catalogue import Requirement

_HTTP_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def describe(requirement: Requirement | Result, finding: Finding, rerun: str) -> str:
    heading = [f"{requirement.id} ({requirement.level}): {requirement.text}"]
    heading += [f"Source: {source}" for source in requirement.sources]
    if finding.check:
        heading.append(f"Check:  {finding.check.removeprefix('clawmem/')}")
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
    closing = f"Rerun:  {rerun} --requirement {requirement.id} --keep"
    if command := replay(finding):
        closing += f"\nReplay (kept data only):\n{indent(command, '  ')}"
    return "\n\n".join([*paragraphs, closing])


def replay(finding: Finding) -> str | None:
    """A curl command for the request at fault, if it was recorded whole."""
    if finding.culprit is None:
        return None
    exchange = finding.transcript[finding.culprit]
    longest = max(len(exchange.target), len(exchange.sent))
    if exchange.method not in _HTTP_METHODS or longest > MAX_RECORDED_CHARACTERS:
        return None
    url = ('"$API"' if exchange.target.startswith("/") else "") + shlex.quote(exchange.target)
    arguments = [f"curl -g {'-I' if exchange.method == 'HEAD' else '-X ' + exchange.method} {url}"]
    variable = re.sub("[^A-Z0-9]", "_", exchange.actor.upper()) + "_TOKEN"
    if exchange.signed and "authorization" not in map(str.lower, exchange.headers):
        arguments.append(f'-H "Authorization: token ${variable}"')
    headers = {"Content-Type": "application/json"} if exchange.sent else {}
    for name, value in (headers | exchange.headers).items():
        arguments.append(f"-H {shlex.quote(f'{name}: {value}')}")
    if exchange.sent:
        arguments.append(f"--data-raw {shlex.quote(exchange.sent)}")
    return " \\\n  ".join(arguments)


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
