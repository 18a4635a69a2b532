"""A check's exchanges as the reference server answers them, to compare a backend's with."""

import json
from contextlib import suppress
from pathlib import Path

from conformance.client.actions import Action, GitCommand, Request
from conformance.client.redaction import keep_secrets_in, one_line
from conformance.client.transcript import Exchange, shown_headers
from conformance.errors import CannotJudge
from conformance.replay.journal import Journal, journals
from conformance.report.failure import route_of
from conformance.report.files import read_report
from conformance.report.folding import left_to_do
from conformance.report.model import Finding
from conformance.runner import execute
from conformance.settings import Settings
from conformance.spec.catalogue import Requirement
from conformance.spec.selection import Selection
from conformance.world.run import Run
from conformance.world.session import Session

_BEFORE = 30


def example_of(requirement: Requirement, report_dir: Path) -> list[str]:
    """Judge the reference server, with the seed and depth of the last report if there is one."""
    selection, seed, failure = Selection(ids=(requirement.id,)), 1, None
    with suppress(CannotJudge):
        last = read_report(report_dir)
        if left := left_to_do(last, selection):
            selection, seed = left, last.seed
            failure = next(it for it in last.requirements if it.id == requirement.id).findings[0]
    lines: list[str] = []

    def show(run: Run) -> None:
        lines.extend(_exchanges(journals(run), failure, run.target.api_url))

    report = execute(Session(Settings(), selection, seed), 1, lambda _: None, at_the_end=show)
    if (result := report.requirements[0]).outcome != "passed":
        why = report.cut_short or result.findings[0].summary
        raise CannotJudge(f"the reference server gives no example of {result.id}: {why}")
    return lines


def _exchanges(journals: list[Journal], failure: Finding | None, api_url: str) -> list[str]:
    """The check that ended in `failure`, up to the like request; without one, a whole check."""
    journals = sorted((it for it in journals if it.actions), key=lambda it: it.check)
    same = [it for it in journals if failure and it.check == failure.check]
    actions = [it for j in (same or journals)[:1] for it in j.actions if _reaches_the_server(it)]
    if not actions:
        return []
    if same and failure and failure.culprit is not None:
        actions = _up_to(failure.transcript[: failure.culprit + 1], actions, api_url)
    *earlier, last = actions
    lines = [f"({len(earlier) - _BEFORE} earlier)"] if len(earlier) > _BEFORE else []
    for action in earlier[-_BEFORE:]:
        lines += _lines(action, api_url, in_full=False)
    return [*lines, "", *_lines(last, api_url, in_full=True)]


def _reaches_the_server(action: Action) -> bool:
    return isinstance(action, Request) or (isinstance(action, GitCommand) and action.remote)


def _up_to(theirs: list[Exchange], actions: list[Action], api_url: str) -> list[Action]:
    """End at the culprit's route, as often visited by the same actor as in the failure."""
    culprit = theirs[-1].actor, route_of(theirs[-1])
    visits = [(it.actor, route_of(it)) for it in theirs].count(culprit)
    ours = (_exchange(action, api_url) for action in actions)
    like = [at for at, it in enumerate(ours) if (it.actor, route_of(it)) == culprit]
    return actions[: like[:visits][-1] + 1] if like else actions


def _exchange(action: Action, api_url: str) -> Exchange:
    if isinstance(action, Request):
        return Exchange(
            action.actor, action.method, action.url.removeprefix(api_url), action.status
        )
    arguments = action.arguments if isinstance(action, GitCommand) else ()
    return Exchange(getattr(action, "actor", ""), "git", " ".join(arguments))


def _lines(action: Action, api_url: str, *, in_full: bool) -> list[str]:
    exchange, limit = _exchange(action, api_url), 2_000 if in_full else 160
    if isinstance(action, Request):
        keep_secrets_in(action.reply, action.url)
    call = f"{exchange.method:<6} {one_line(exchange.target, limit)}"
    lines = [f"{exchange.actor:<9} {exchange.status or '':>3}  {call}"]
    if not isinstance(action, Request):
        return lines
    if action.body:
        lines.append(f"  > {one_line(action.body.decode(errors='replace'), limit)}")
    text = action.reply.decode(errors="replace")
    if not in_full:
        return lines + [f"  < {one_line(text, limit)}"] * bool(text)
    with suppress(ValueError):
        text = json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    headers = [f"{name}: {value}" for name, value in shown_headers(action.reply_headers).items()]
    return lines + [f"  < {one_line(line, limit)}" for line in (*headers, "", *text.splitlines())]
