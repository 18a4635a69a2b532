"""A failure as a shell script that needs only a target."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from shlex import join, quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec.structs import replace

from conformance.client.actions import Action, FileWrite, GitCommand, Request
from conformance.client.redaction import keep_secrets_in, one_line
from conformance.client.target import Target
from conformance.errors import CannotJudge
from conformance.replay.history import RECENT, History
from conformance.replay.journal import is_read
from conformance.replay.origins import Origin, Origins
from conformance.replay.words import Words
from conformance.report.failure import culprit_of
from conformance.report.model import Result
from conformance.world.run import CAST, Run

FOLDER = "replay"
_LONGEST_PAUSE = 5
_PRINT_FILES = ("grep", "-I", "-e", "", "HEAD")

_templates = Environment(
    loader=PackageLoader(__package__, "."),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def write_replays(run: Run, results: list[Result], report_dir: Path) -> dict[str, str]:
    """Write a script for each result that a request is to blame for. Return their paths, by id."""
    history, written = History(run), {}
    for result in results:
        culprit = culprit_of(result.findings[0]) if result.findings else None
        if culprit and (actions := history.leading_to(culprit)):
            written[result.id] = f"{FOLDER}/{result.id}.sh"
            _write(report_dir / written[result.id], _script(run, result, actions))
    return written


def _write(file: Path, script: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(script, encoding="utf-8", newline="\n")
        file.chmod(0o755)
    except OSError as error:
        raise CannotJudge(f"cannot write {file}: {error.strerror}") from error


def _script(run: Run, result: Result, actions: list[Action]) -> str:
    for action in actions:  # The job that met these tokens may have been another process.
        if isinstance(action, Request):
            keep_secrets_in(action.reply, action.url)
    words = Words(run, Origins(actions))
    commands: dict[int, str] = {}
    for step, action in reversed(list(enumerate(actions))):
        # An early read is kept only if a later step takes a value from its reply.
        early_read = step < len(actions) - RECENT and is_read(action)
        if not early_read or any(origin.step == step for origin in words.variables):
            commands[step] = _command(action, step, words)
    lines = list(_lines(actions, commands, words.variables))
    unusual = run.target != replace(
        Target.at(run.target.root_url), ca_file=run.target.ca_file, patience=run.target.patience
    )
    return _templates.get_template("replay.sh").render(
        result=result,
        finding=result.findings[0],
        target=run.target if unusual else None,
        orgs=[org for org in run.orgs.values() if any(org in line for line in lines)],
        cast=[(part, place) for place, part in enumerate(CAST, 1) if part in words.parts],
        human="human" in words.parts,
        uses_git=any(isinstance(actions[step], GitCommand) for step in commands),
        lines=lines,
        line=one_line,
        quote=quote,
    )


def _lines(
    actions: list[Action], commands: dict[int, str], variables: dict[Origin, str]
) -> Iterator[str]:
    """The commands in order, with the pauses and the races that the run had."""
    taken: dict[int, list[str]] = defaultdict(list)
    for origin, name in variables.items():
        arguments = [str(origin.step), origin.place, *[str(origin.later)] * origin.later]
        taken[origin.step].append(f"{name}=$(pick {join(map(one_line, arguments))})")
    groups = _overlapping(actions, sorted(commands))
    remote = [step for step in commands if getattr(actions[step], "remote", True)]
    last = max(step for step in remote if not isinstance(actions[step], FileWrite))
    for group in groups:
        first = group[0]
        pause = actions[first].began - actions[first - 1].ended if first else 0
        if pause >= 1 and first >= len(actions) - RECENT:
            yield f"sleep {min(pause, _LONGEST_PAUSE):.1f}"
        if last in group:
            yield "\nin_full=yes"
        yield from (commands[step] + (" &" if group[1:] else "") for step in group)
        yield from ["wait"] if group[1:] else []
        yield from (line for step in group for line in taken[step])


def _overlapping(actions: list[Action], steps: list[int]) -> list[list[int]]:
    """Requests that were all under way at one instant go together."""
    groups: list[list[int]] = []
    for step in steps:
        began = actions[step].began
        if groups and all(actions[it].began <= began < actions[it].ended for it in groups[-1]):
            groups[-1].append(step)
        else:
            groups.append([step])
    return groups


def _joined(first: str, second: str) -> str:
    both_quoted = first.endswith("'") and second.startswith("'")
    return first[:-1] + second[1:] if both_quoted else first + second


def _command(action: Action, step: int, words: Words) -> str:
    if isinstance(action, Request):
        parts = ["send", str(step), quote(action.actor), action.method, words.url(action.url, step)]
        parts.append(words.body(action.body or b"", step))
        for name, value in action.headers.items():
            spell = words.authorization if name == "authorization" else words.text
            if (name, value) != ("content-type", "application/json") or not action.body:
                parts += ["-H", _joined(quote(f"{name}: "), spell(value, step))]
        return " ".join(parts)
    folder = re.sub(r"\W", "", Path(action.folder).name)
    if isinstance(action, FileWrite):
        return f"put {folder}/{words.text(action.path, step)} {words.body(action.body, step)}"
    token = words.token(action.token or "", step)
    given = _PRINT_FILES if action.arguments == ("cat-file", "--batch") else action.arguments
    arguments = " ".join(words.text(argument, step) for argument in given)
    who = f"{quote(action.actor)} {words.text(action.login, step)} {token}"
    return f"run_git {step} {who} {folder} {arguments}"
