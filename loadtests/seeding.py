"""Fills the backend with what the agents will work on."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from math import ceil
from typing import TypeVar

from conformance.client.agent import Agent
from conformance.client.git import Git
from conformance.client.sharing import share
from conformance.client.things import Repo
from conformance.client.wiki import Wiki
from conformance.errors import CannotJudge, SetupFailed, Unjudged, Violation, setting_up
from conformance.model.levels import Level
from conformance.model.runtimes import MCP, Note
from conformance.world.run import Account
from conformance.world.world import World
from loadtests.journal import Place, Write
from loadtests.plan import (
    DONE,
    HANDLING,
    QUEUE,
    TODO,
    Memory,
    Page,
    Plan,
    Tenant,
    Traffic,
    new_mark,
    new_secret,
)
from loadtests.workloads import parts_of

T = TypeVar("T")
_SENTENCES = 500
_MEMORIES_PER_PAGE = 5
_MOST_FILES = 1_000
_MOST_EDITED_PAGES = 5  # Few, so that edits collide.
_MOST_REMEMBERED = 50
_SEARCHES_FOR_LAG = 4
_THREADS = 8


class Seeder:
    def __init__(self, world: World, traffic: Traffic) -> None:
        self._world = world
        self._traffic = traffic
        self._parts = parts_of(traffic.workload)
        self._sentences = tuple(world.fake.sentence(nb_words=14) for _ in range(_SENTENCES))
        self._abandoned = False
        self._searchable_at = 0.0
        self.writes: list[Write] = []

    def seed(self, accounts: Sequence[Account]) -> Plan:
        run = self._world.run
        if len(accounts) < 2:
            raise CannotJudge("needs 2 accounts or more, to see that each keeps to its own memory")
        secrets = [new_secret(self._world.random) for _ in accounts]
        with ThreadPoolExecutor(_THREADS) as pool:
            try:
                tenants = tuple(pool.map(self._tenant, accounts, secrets))
            finally:
                self._abandoned = True  # So that Ctrl-C does not wait for the rest.
        lead, *members = map(self._agent, accounts)
        team = self._team(lead, members) if {"tasks", "wiki"} & set(self._parts) else None
        wiki = Wiki.of(self._world, lead, team) if "wiki" in self._parts else None
        pages = self._pages(wiki) if wiki else []
        edited = min(_MOST_EDITED_PAGES, len(pages) // 2)
        time.sleep(max(0, self._searchable_at - time.monotonic()))
        return Plan(
            target=run.target,
            traffic=self._traffic,
            seed=run.seed,
            prefix=run.prefix,
            tenants=tenants,
            sentences=self._sentences,
            team=team,
            wiki_base=wiki.base if wiki else "",
            edited_pages=tuple(pages[:edited]),
            settled_pages=_spread(pages[edited:]),
            files=_spread(list(self._files())),
        )

    def _allow_for_lag(self, finds_last_write: Callable[[], bool]) -> None:
        """A search that is seen to lag gets all the time it may take, before the load begins.

        So under load it owes every seeded word. It is asked several times, as replicas may differ.
        """
        allowed_until = time.monotonic() + self._world.target.patience.lag
        try:
            lags = not all(finds_last_write() for _ in range(_SEARCHES_FOR_LAG))
        except (SetupFailed, Unjudged, Violation):  # The load will meet this too, and judge it.
            lags = True
        if lags:
            self._searchable_at = max(self._searchable_at, allowed_until)

    def _agent(self, account: Account) -> Agent:
        return self._world.acting(account.login, account)

    def _sentence(self, position: int) -> str:
        return self._sentences[position % _SENTENCES]

    def _files(self) -> dict[str, str]:
        count = min(self._traffic.size, _MOST_FILES) if "git" in self._parts else 0
        return {f"notes/{n}.md": f"{self._sentence(n)}\n" for n in range(count)}

    def _tenant(self, account: Account, secret: str) -> Tenant:
        agent = self._agent(account)
        repo = agent.create_repo()
        agent.create_labels(repo, *Note("").labels)
        if files := self._files():
            Git(self._world, agent).seed(repo, files)
        memories: dict[int, Memory] = {}
        for position in range(self._traffic.size):
            text = " ".join(self._sentence(3 * position + n) for n in range(1 + position % 3))
            memory = Memory(new_mark(), text)
            memories[self._store(agent, repo, secret, memory)] = memory
            if self._abandoned:
                break
        if "recall" in self._parts and not self._abandoned:
            self._allow_for_lag(
                lambda: any(memory.mark in hit.title for hit in agent.search(repo, memory.mark))
            )
        return Tenant(account, repo, secret, next(iter(memories)), _spread([*memories.values()]))

    @setting_up("ISSUES-001")
    def _store(self, agent: Agent, repo: Repo, secret: str, memory: Memory) -> int:
        note = Note(f"{secret} {memory.mark} {memory.text}")
        body = MCP.body(note, datetime.now(UTC).date())
        request = {"title": note.title, "body": body, "labels": note.labels}
        number = agent.http.post(f"{repo.path}/issues", json=request).doc().number("number")
        self.writes.append(Write(Place(repo.full_name, "issues"), memory.mark, "acknowledged"))
        return number

    def _team(self, lead: Agent, members: list[Agent]) -> Repo:
        repo = lead.create_repo(has_wiki=True)
        for member in members:
            share(repo, by=lead, to=member, level=Level.WRITE)
        assignees = (f"assignee:{agent.login}" for agent in (lead, *members))
        lead.create_labels(repo, QUEUE, TODO, HANDLING, DONE, *assignees)
        return repo

    def _pages(self, wiki: Wiki) -> list[Page]:
        count = max(2, self._traffic.size // _MEMORIES_PER_PAGE)
        pages = [Page(new_mark(), self._sentence(n), f"notes/page-{n}") for n in range(count)]
        for position, page in enumerate(pages):
            wiki.write(page.slug, f"# Page {position}\n\n{page.mark} {page.text}\n")
            place = Place(wiki.repo.full_name, "wiki page", page.slug)
            self.writes.append(Write(place, page.mark, "acknowledged"))
        self._allow_for_lag(lambda: pages[-1].slug in wiki.search(pages[-1].mark))
        return pages


def _spread(items: Sequence[T]) -> tuple[T, ...]:
    """Few enough to send to each worker, from the newest back to the oldest."""
    return tuple(items[:: -ceil(len(items) / _MOST_REMEMBERED) or 1])
