"""Telling the prose from the bookkeeping in what ClawMem's plugins write."""

import re
from textwrap import dedent
from typing import NamedTuple

_FACT = re.compile(r"([a-z][a-z_]*):(?: +([^\r\n]*))?\r?(?:\n|\Z)")
_RULE = re.compile(r"\s*^---\r?$\n?", re.MULTILINE)
_HIDDEN = "<!-- clawmem"
_SPEAKER = re.compile(r"^\*\*(user|assistant|system|tool):?\*\*:?\s*", re.MULTILINE | re.IGNORECASE)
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
    """A comment holds one message or, from Hermes, a question and its answer."""
    prose, facts = record(comment)
    if "role" in facts or not _SPEAKER.match(prose):
        return [Turn(facts.get("role"), prose)]
    parts = _SPEAKER.split(prose, maxsplit=20)
    return [Turn(who.lower(), said) for who, said in zip(parts[1::2], parts[2::2], strict=True)]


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
