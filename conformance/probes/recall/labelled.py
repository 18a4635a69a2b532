"""The model-labelled memories, questions and paraphrases in `labelled.toml`."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec


@dataclass(frozen=True)
class Case:
    query: str
    answer: str


@dataclass(frozen=True)
class LabelledSet:
    memories: list[str]
    questions: list[Case]  # Each shares some of its words with its answer.
    paraphrases: list[Case]  # None shares a content word with its answer.


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    question: str | None = None
    paraphrase: str | None = None


@cache
def labelled_set(size: int | None = None) -> LabelledSet:
    """The first `size` memories, or all, and the queries that they answer."""
    data = (files(__package__) / "labelled.toml").read_bytes()
    entries = msgspec.toml.decode(data, type=dict[str, list[_Entry]])["memory"][:size]
    return LabelledSet(
        [entry.text for entry in entries],
        [Case(entry.question, entry.text) for entry in entries if entry.question],
        [Case(entry.paraphrase, entry.text) for entry in entries if entry.paraphrase],
    )
