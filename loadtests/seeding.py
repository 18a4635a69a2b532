"""Fills the backend with what the agents will work on."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from conformance.client.agent import Agent
from conformance.client.git import Git
from conformance.client.sharing import share
from conformance.client.things import Repo
from conformance.client.wiki import Wiki
from conformance.errors import CannotJudge, setting_up
from conformance.model.levels import Level
from conformance.model.runtimes import MCP, Note
from conformance.world.run import Account
from conformance.world.world import World
from loadtests.journal import Place, Write
from loadtests.plan import DONE, HANDLING, QUEUE, TODO, Plan, Tenant, Traffic, new_mark
from loadtests.workloads import parts_of

_SENTENCES = 500
_MEMORIES_PER_PAGE = 5
_MOST_FILES = 1_000


class Seeder:
    def __init__(self, world: World, traffic: Traffic) -> None:
        self._world = world
        self._traffic = traffic
        self._parts = parts_of(traffic.workload)
        self._sentences = tuple(world.fake.sentence(nb_words=14) for _ in range(_SENTENCES))
        self._abandoned = False
        self.writes: list[Write] = []

    def seed(self) -> Plan:
        run = self._world.run
        if len(run.accounts) < 2:
            raise CannotJudge("needs 2 accounts or more, to see that each keeps to its own memory")
        secrets = [self._world.word() for _ in run.accounts]
        with ThreadPoolExecutor(len(run.accounts)) as pool:
            try:
                tenants = tuple(pool.map(self._tenant, run.accounts, secrets))
            finally:
                self._abandoned = True  # So that Ctrl-C does not wait for the rest.
        lead, *members = map(self._agent, run.accounts)
        team = self._team(lead, members) if {"tasks", "wiki"} & set(self._parts) else None
        wiki = Wiki.of(self._world, lead, team) if "wiki" in self._parts else None
        return Plan(
            target=run.target,
            traffic=self._traffic,
            seed=run.seed,
            tenants=tenants,
            sentences=self._sentences,
            team=team,
            wiki_base=wiki.base if wiki else "",
            pages=self._pages(wiki) if wiki else (),
        )

    def _agent(self, account: Account) -> Agent:
        return self._world.acting(account.login, account)

    def _sentence(self, position: int) -> str:
        return self._sentences[position % _SENTENCES]

    def _tenant(self, account: Account, secret: str) -> Tenant:
        agent = self._agent(account)
        repo = agent.create_repo()
        agent.create_labels(repo, *Note("").labels)
        first = self._memory(agent, repo, secret, 0)
        for position in range(1, self._traffic.size):
            if self._abandoned:
                break
            self._memory(agent, repo, secret, position)
        if "git" in self._parts:
            count = min(self._traffic.size, _MOST_FILES)
            files = {f"notes/{n}.md": f"{self._sentence(n)}\n" for n in range(count)}
            Git(self._world, agent).seed(repo, files)
        return Tenant(account, repo, secret, first)

    @setting_up("ISSUES-001")
    def _memory(self, agent: Agent, repo: Repo, secret: str, position: int) -> int:
        mark = new_mark()
        note = Note(f"{mark} {secret} {self._sentence(position)}")
        body = MCP.body(note, datetime.now(UTC).date())
        request = {"title": note.title, "body": body, "labels": note.labels}
        number = agent.http.post(f"{repo.path}/issues", json=request).doc().number("number")
        self.writes.append(Write(Place(repo.full_name, "issues"), mark, "acknowledged"))
        return number

    def _team(self, lead: Agent, members: list[Agent]) -> Repo:
        repo = lead.create_repo(has_wiki=True)
        for member in members:
            share(repo, by=lead, to=member, level=Level.WRITE)
        assignees = (f"assignee:{agent.login}" for agent in (lead, *members))
        lead.create_labels(repo, QUEUE, TODO, HANDLING, DONE, *assignees)
        return repo

    def _pages(self, wiki: Wiki) -> tuple[str, ...]:
        count = max(1, self._traffic.size // _MEMORIES_PER_PAGE)
        slugs = tuple(f"notes/page-{number}" for number in range(count))
        for position, slug in enumerate(slugs):
            mark = new_mark()
            wiki.write(slug, f"# Page {position}\n\n{self._sentence(position)}\n\n- {mark}\n")
            place = Place(wiki.repo.full_name, "wiki page", slug)
            self.writes.append(Write(place, mark, "acknowledged"))
        return slugs
