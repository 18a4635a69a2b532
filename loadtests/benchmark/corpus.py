"""The data that every server is given. Each item follows from its number alone."""

from itertools import accumulate, product
from random import Random
from typing import NamedTuple

KINDS = ("fact", "preference", "decision", "convention", "lesson", "skill", "task")
# Each is in the titles of a tenth of the memories, and is part of no other word.
TOPICS = (
    *("postgres", "firewall", "checkout", "rollback", "keyboard"),
    *("calendar", "shipping", "compiler", "sandwich", "umbrella"),
)
PROMPT_WORDS = 20

_BODY_WORDS = 60
_COMMONEST = """the of and to a in is that it for was on with as be at by this have from or an they
which you were we when there can been has if will so what"""
_SYLLABLES = ["".join(pair) for pair in product("bdgklmnprtv", "aou")]
_INVENTED = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
_WORDS = [*_COMMONEST.split(), *Random(0).sample(_INVENTED, 30_000)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


class Memory(NamedTuple):
    kind: str
    title: str  # Starts with its kind, then its topic.
    body: str


def text(seed: int | str, words: int = _BODY_WORDS) -> str:
    """Words that are as unevenly common as those of real prose."""
    return " ".join(Random(seed).choices(_WORDS, cum_weights=_ZIPF, k=words))


def memory(number: int) -> Memory:
    kind, topic = KINDS[number % len(KINDS)], TOPICS[number % len(TOPICS)]
    return Memory(kind, f"{kind} {topic} {number} {text(f'title {number}', 5)}", text(number))


def prompt(number: int) -> str:
    return text(f"prompt {number}", PROMPT_WORDS)


def history(commits: int) -> bytes:
    """For `git fast-import`: a branch `master`, on which each commit adds one page."""
    return "".join(
        f"commit refs/heads/master\ncommitter Ada <ada@example.com> {1_700_000_000 + n} +0000\n"
        f"data <<END\nAdd page {n}\nEND\nM 644 inline page-{n}.md\ndata <<END\n{text(n)}\nEND\n"
        for n in range(commits)
    ).encode()
