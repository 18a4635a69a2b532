"""The operations whose rates are compared, and what makes a reply to each a right one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from loadtests.benchmark.backends import PAGE_SIZE, Backend, Call
from loadtests.benchmark.corpus import KINDS, TOPICS, memory, text
from loadtests.benchmark.wrk import Expected

READ, WRITTEN = "memory", "written"  # Two repositories, so that reads always meet the same data.


class TimedCall(NamedTuple):
    title: str
    call: Callable[[Backend, int], Call]
    is_right: Callable[[Any, int], bool]  # Judges a sample in full.
    expected: Expected  # Judges every reply, without knowing which request it answers.
    stored: Callable[[Backend], int] | None = None  # Must grow by one for each reply.


def _is_memory(issue: Any, number: int) -> bool:
    kind, title, body = memory(number)
    labels = [label["name"] for label in issue["labels"]]
    return (issue["title"], issue["body"], labels) == (title, body, [f"kind:{kind}"])


def _is_page_of(issues: Any, word: str) -> bool:
    """A full page of different memories, each whole, that have this word in the title."""
    issues = issues["items"] if isinstance(issues, dict) else issues
    return len({issue["number"] for issue in issues}) == PAGE_SIZE and all(
        word in issue["title"].split() and _is_memory(issue, int(issue["title"].split()[2]))
        for issue in issues
    )


def _kind(number: int) -> str:
    return KINDS[number % len(KINDS)]


def _topic(number: int) -> str:
    return TOPICS[number % len(TOPICS)]


GET = TimedCall(
    "Get an issue",
    lambda backend, n: backend.get(READ, n),
    _is_memory,
    Expected('"title":"(%a+ %a+ %d+) '),
)
LIST = TimedCall(
    f"List {PAGE_SIZE} by label",
    lambda backend, n: backend.listing(READ, _kind(n)),
    lambda reply, n: _is_page_of(reply, _kind(n)),
    Expected('"title":"(%a+) ', PAGE_SIZE),
)
SEARCH = TimedCall(
    "Search for a word",
    lambda backend, n: backend.search(READ, _topic(n)),
    lambda reply, n: _is_page_of(reply, _topic(n)),
    Expected('"title":"%a+ (%a+) ', PAGE_SIZE),
)
CREATE = TimedCall(
    "Create an issue",
    lambda backend, n: backend.create(WRITTEN, memory(n)),
    _is_memory,
    GET.expected,
    lambda backend: max(int(issue["number"]) for issue in backend.send(backend.newest(WRITTEN))),
)
COMMENT = TimedCall(
    "Comment",
    lambda backend, n: backend.comment(WRITTEN, 1, f"said {text(n)}"),
    lambda reply, n: reply["body"] == f"said {text(n)}",
    Expected('"body":"(said) '),
    lambda backend: int(backend.send(backend.get(WRITTEN, 1))["comments"]),
)
OPERATIONS = (GET, LIST, SEARCH, CREATE, COMMENT)
