"""How the reference server's p95 changes with ten times the issues, and with many neighbours."""

import hashlib
import json
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import product
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import Any

import click

from loadtests.benchmark.backends import Backend, require
from loadtests.benchmark.cache import restore
from loadtests.benchmark.corpus import PROMPT_WORDS, memory, prompt
from loadtests.benchmark.operations import CREATE, GET, LIST, READ, TimedCall
from loadtests.benchmark.reference import NAME, register, running_reference
from loadtests.benchmark.servers import Server

GROWTH = 10
NEIGHBOURS_ISSUES = 20
_SEEDERS = 4
_WARM_UP = 20
_EARLIER_RECALLS = 4  # For each sample.


def _recalls(reply: Any, number: int) -> bool:
    asked = set(prompt(number).split())
    found = [set(f"{issue['title']} {issue['body']}".split()) for issue in reply["items"]]
    return bool(found) and all(asked & words for words in found)


_RECALL = TimedCall(
    f"Recall with {PROMPT_WORDS} words, on a new server",
    lambda backend, n: backend.search(READ, prompt(n)),
    _recalls,
    LIST.expected,
)
# With prompts of its own: what carries over is the words that prompts share.
_LATER_RECALL = TimedCall(
    f"The same, after {_EARLIER_RECALLS} times as many",
    lambda backend, n: backend.search(READ, prompt(-n)),
    lambda reply, n: _recalls(reply, -n),
    LIST.expected,
)
_OPERATIONS = (
    GET._replace(is_right=lambda reply, n: (reply["number"], bool(reply["body"])) == (n, True)),
    LIST,
    _RECALL,
    _LATER_RECALL,
    CREATE._replace(call=lambda backend, n: backend.create(READ, memory(n))),
)


def measure(
    work: Path, cache: Path, issues: int, neighbours: int, samples: int
) -> dict[str, dict[str, float]]:
    """The p95 in milliseconds, by operation and then by data set. The first set is the base."""
    data = _DataSets(work, cache)
    base = data.make(f"{issues}", None, lambda backend: _add_issues(backend, 0, issues))
    grown = data.make(
        f"{issues * GROWTH}", base, lambda backend: _add_issues(backend, issues, issues * GROWTH)
    )
    crowded = data.make(
        f"{issues}-among-{neighbours}", base, lambda it: _add_neighbours(it.server, neighbours)
    )
    sets = {
        f"{issues:,} issues": (base, issues),
        f"{issues * GROWTH:,} issues": (grown, issues * GROWTH),
        f"{issues:,}, among {neighbours:,} repositories": (crowded, issues),
    }
    with ExitStack() as stack:
        users = {title: stack.enter_context(_user(folder)) for title, (folder, _) in sets.items()}
        p95 = {}
        for operation in _OPERATIONS:
            click.echo(f"{operation.title}...", err=True)
            if operation is _LATER_RECALL:
                for number, user in product(range(_EARLIER_RECALLS * samples), users.values()):
                    user.send(_RECALL.call(user, issues + number))
            times, chance = defaultdict(list), Random(0)
            for _ in range(_WARM_UP + samples):
                place = chance.random()
                for title, (_, size) in sets.items():
                    # A get may fall anywhere; any other request is the same for every set.
                    number = 1 + int(place * (size if operation.title == GET.title else issues))
                    reply, seconds = users[title].timed(operation.call(users[title], number))
                    require(operation.is_right(reply, number), f"a wrong reply with {title}")
                    times[title].append(seconds * 1000)
            p95[operation.title] = {
                title: quantiles(taken[_WARM_UP:], n=20)[-1] for title, taken in times.items()
            }
    return p95


class _DataSets:
    """Cached by the database's schema, so that data of another format is made afresh."""

    def __init__(self, work: Path, cache: Path) -> None:
        self._work, self._cache = work, cache
        with running_reference(work / "empty"):
            [database] = (work / "empty" / "data").glob("*.sqlite3")
        with closing(sqlite3.connect(database)) as db:
            schema = db.execute("SELECT sql FROM sqlite_schema ORDER BY name").fetchall()
        self._schema = hashlib.sha256(repr(schema).encode()).hexdigest()[:8]

    def make(self, name: str, base: Path | None, fill: Callable[[Backend], None]) -> Path:
        folder = self._work / name

        def seed() -> None:
            if base:
                shutil.copytree(base, folder)
            else:
                with running_reference(folder) as server, closing(register(server)) as user:
                    user.add_memories(READ, [])
                (folder / "user.json").write_text(json.dumps([user.login, user.tokens]))
            with _user(folder) as user:
                fill(user)

        restore(self._cache, f"reference-{self._schema}-{name}", folder, seed)
        return folder


@contextmanager
def _user(folder: Path) -> Iterator[Backend]:
    login, tokens = json.loads((folder / "user.json").read_text())
    with running_reference(folder) as server, closing(Backend(NAME, server, login, tokens)) as user:
        yield user


def _add_issues(user: Backend, start: int, end: int) -> None:
    def add(seeder: int) -> None:
        with closing(Backend(user.name, user.server, user.login, user.tokens)) as own:
            for number in range(start + seeder + 1, end + 1, _SEEDERS):
                own.send(own.create(READ, memory(number)))

    with ThreadPoolExecutor(_SEEDERS) as pool:
        list(pool.map(add, range(_SEEDERS)))


def _add_neighbours(server: Server, count: int) -> None:
    def add(neighbour: int) -> None:
        first = neighbour * NEIGHBOURS_ISSUES
        with closing(register(server)) as own:
            for number in range(first, first + NEIGHBOURS_ISSUES):
                own.send(own.create("default", memory(number)))

    with ThreadPoolExecutor(_SEEDERS) as pool:
        list(pool.map(add, range(count)))
