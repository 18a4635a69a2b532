"""Telling the prose from the bookkeeping in what ClawMem's plugins write."""

import re
from textwrap import dedent
from typing import NamedTuple

_FACT = re.compile(r"([a-z][a-z_]*):(?: +([^\r\n]*))?\r?(?:\n|\Z)")
_RULE = re.compile(r"\s*^---\r?$\n?", re.MULTILINE)
_HIDDEN = "<!-- clawmem"
_OPENCLAW = "<!-- clawmem-transcript\n"
_END_OF_HEAD = re.compile(r"\n(?:---)?\r?(?:\n|\Z)")
_SPEAKER = re.compile(r"\*\*(user|assistant|system|tool):?\*\*:?\r?\n?", re.IGNORECASE)
_ANSWER = re.compile(r"\r?\n\r?\n\*\*Assistant:\*\*\r?\n")
# A text is a plugin's record only if it opens with one of these.
_OPENINGS = ("type:", "memory_hash:", "role:", "platform:", "session_id:")


class Record(NamedTuple):
    prose: str
    facts: dict[str, str]


class Turn(NamedTuple):
    speaker: str | None
    prose: str


def record(text: str) -> Record:
    """Take off the `key: value` lines at the start, or the hidden comment at the end."""
    if text.startswith(_OPENINGS):
        return _flat(text)
    prose, opened, hidden = text.rstrip().rpartition(_HIDDEN)
    if opened and hidden.endswith("-->") and hidden.count("-->") == 1:
        return Record(prose, {key: value for key, value in _FACT.findall(hidden[:-3]) if value})
    return Record(text, {})


def turns(comment: str) -> list[Turn]:
    """Only a plugin's own separators divide a comment: a message may quote any heading."""
    if comment.startswith(_OPENCLAW):
        messages = comment.split(f"\n\n---\n\n{_OPENCLAW}")
        return [_message(it.partition("\n-->\n")[2]) for it in messages]
    if comment.startswith("role:"):
        return [_message(comment)]
    prose = record(comment).prose
    if not (heading := _SPEAKER.match(prose)):
        return [Turn(None, prose)]
    said = prose[heading.end() :]
    if heading[0].startswith("**User:**"):  # Hermes puts a question and its answer together.
        return list(map(Turn, ("user", "assistant"), _ANSWER.split(said, maxsplit=1)))
    return [Turn(heading[1].lower(), said)]


def _message(text: str) -> Turn:
    """`key: value` lines, then a rule (Claude Code) or a blank line (OpenClaw), then the text."""
    head, *said = _END_OF_HEAD.split(text, maxsplit=1)
    return Turn(dict(_FACT.findall(head)).get("role"), said[0]) if said else Turn(None, text)


def _flat(text: str) -> Record:
    facts: dict[str, str] = {}
    position = 0
    while fact := _FACT.match(text, position):
        key, value, position = fact[1], fact[2] or "", fact.end()
        if key == "detail":
            rest = text[position:]
            return Record(dedent(rest) if value in ("|", "|-", "|+") else f"{value}\n{rest}", facts)
        facts[key] = value
    rule = _RULE.match(text, position)
    return Record(text[rule.end() if rule else position :], facts)
