"""Search by meaning: what is asked of a model, which text it gets, and how its scores count."""

import re
from collections.abc import Collection, Mapping, Sequence
from heapq import nlargest
from math import fsum, sqrt
from typing import Protocol

_MAX_CHARACTERS = 4000  # More than small models read, and less than hosted ones refuse.
_BOOKKEEPING = re.compile(
    r"""^(?:type|date|memory_hash|kind):\ \S+[ \r]*$
    | ^detail:(?:\ \|-?)? | ^\#\#\ Memory\b | <!--\ clawmem\b[^>]*>
    | \b[0-9a-f]{32,}\b""",
    re.MULTILINE | re.VERBOSE,
)

# An issue with none of the words is a hit only if it is among the nearest, and near at all.
MOST_BY_MEANING = 50
LEAST_COSINE = 0.15


class CannotEmbed(Exception):
    """The message is one line for the log, and holds no text of a user and no key."""


class Embedder(Protocol):
    """Safe to share between threads and forked processes. Each method may raise `CannotEmbed`."""

    fingerprint: str  # Equal for models whose vectors can be compared.

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        """One for each text, as it is stored."""

    def similarities(self, prompt: str, vectors: Mapping[int, bytes]) -> dict[int, float]:
        """The cosine of the prompt with each vector. Someone is waiting for it."""


def embedded_text(text: str) -> str:
    """Without the plugins' bookkeeping. A change here needs a migration that drops the vectors."""
    return " ".join(_BOOKKEEPING.sub("", text[:_MAX_CHARACTERS]).split())


def embedded_text_of_issue(title: str, body: str) -> str:
    """A plugin's title is often just the start of the body, and then it is said only once."""
    heading, rest = embedded_text(title.removeprefix("Memory: ")), embedded_text(body)
    return rest if heading.rstrip("….") in rest else f"{heading}\n{rest}".strip()


def blend(
    words: Mapping[int, float], cosines: Mapping[int, float], complete: Collection[int]
) -> dict[int, float]:
    """The sum of both standardised scores for each hit, best first.

    `words` has the matches and `cosines` every candidate that has a vector. One without a vector
    yet is taken to be as near as its words suggest. Those that are `complete` outrank all others.
    """
    by_words = _standardised(dict.fromkeys(cosines, 0.0) | dict(words))
    by_meaning = _standardised(cosines)
    nearest = nlargest(MOST_BY_MEANING, cosines, key=cosines.__getitem__)
    hits = [*words, *(key for key in nearest if cosines[key] >= LEAST_COSINE)]
    sums = {key: by_words[key] + by_meaning.get(key, by_words[key]) for key in hits}
    least, most = min(sums.values(), default=0), max(sums.values(), default=0)
    # Clients expect a score to be positive.
    scores = {key: 1 + it - least + (most - least) * (key in complete) for key, it in sums.items()}
    return dict(sorted(scores.items(), key=lambda it: (-it[1], it[0] not in complete)))


def _standardised(scores: Mapping[int, float]) -> dict[int, float]:
    count = max(len(scores), 1)
    mean = fsum(scores.values()) / count
    spread = sqrt(fsum((it - mean) ** 2 for it in scores.values()) / count)
    return {key: (it - mean) / spread if spread > 1e-9 else 0.0 for key, it in scores.items()}
