"""Reads everything back once the load has ended, and compares it with what was acknowledged."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import zip_longest

from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.git import Git
from conformance.client.http import segment
from conformance.client.things import Repo, label_names
from conformance.errors import SetupFailed, TargetDown, Unjudged, Violation
from conformance.model.histories import Operation, lost_or_invented
from conformance.world.world import World
from loadtests.journal import Holding, Journal, Place, Write
from loadtests.plan import DONE, ENDED, Plan, marks_in
from loadtests.report.model import Audit, Findings
from loadtests.workloads import PROBE

_MOST_PAGES = 50_000


def audit(world: World, plan: Plan, journal: Journal) -> Audit:
    by_place: dict[Place, list[Write]] = defaultdict(list)
    for write in journal.writes:
        by_place[write.place].append(write)
    reader = _Reader(world, plan)
    anomalies: dict[Holding, list[str]] = defaultdict(list)
    unread, checked = [], 0
    for place, writes in by_place.items():
        try:
            stored = reader.marks(place)
        except (Violation, SetupFailed, Unjudged) as error:
            unread.append(f"{place}: {error}")
            if isinstance(error, TargetDown):
                break
            continue
        if journal.gaps:  # A write that we know nothing of may be a lost worker's.
            known = {write.mark for write in writes}
            stored = [mark for mark in stored if mark in known]
        history = [Operation("", write.mark, 0, 0, write.ending) for write in writes]
        anomalies[place.holding] += [f"{place}: {a}" for a in lost_or_invented(history, stored)]
        checked += len(writes)
    return Audit(
        writes=checked,
        probes=sum(s.operation == PROBE and s.outcome == "served" for s in journal.samples),
        anomalies=Findings.of(_in_turn(anomalies.values())),
        leaks=Findings.of(journal.leaks),
        unread=Findings.of(unread),
    )


def _in_turn(groups: Iterable[list[str]]) -> list[str]:
    """So that the few examples in a report show every kind of write that went wrong."""
    return [item for round in zip_longest(*groups) for item in round if item]


class _Reader:
    def __init__(self, world: World, plan: Plan) -> None:
        self._world = world
        self._plan = plan
        owners = {tenant.repo: tenant.account for tenant in plan.tenants}
        if plan.team:
            owners[plan.team] = plan.tenants[0].account
        self._homes = {
            repo.full_name: (world.acting(account.login, account), repo)
            for repo, account in owners.items()
        }
        self._issues = cache(self._list_issues)

    def marks(self, place: Place) -> list[str]:
        return [mark for text in self._texts(place) for mark in marks_in(text)]

    def _texts(self, place: Place) -> list[str]:
        owner, repo = self._homes[place.repo]
        match place.holding:
            case "issues":
                return [issue.text("title") for issue in self._issues(place.repo)]
            case "closed issues":
                return [i.text("title") for i in self._issues(place.repo) if _is_finished(i)]
            case "comments":
                comments = _every(owner, f"{repo.path}/issues/{place.key}/comments")
                return [comment.text("body") for comment in comments]
            case "wiki page":
                reply = owner.http.get(f"{self._plan.wiki_base}/pages/{segment(place.key)}")
                return [] if reply.status == 404 else [reply.doc().text("body")]
            case "commits":
                return self._commit_messages(owner, repo)

    def _list_issues(self, full_name: str) -> list[Doc]:
        owner, repo = self._homes[full_name]
        return _every(owner, f"{repo.path}/issues", state="all")

    def _commit_messages(self, owner: Agent, repo: Repo) -> list[str]:
        return [commit.message for commit in Git(self._world, owner).clone(repo).log("--all")]


def _is_finished(issue: Doc) -> bool:
    return issue.text("state") == "closed" and bool(label_names(issue) & {DONE, ENDED})


def _every(agent: Agent, path: str, **filters: str) -> list[Doc]:
    """A list of any length. A write that lands late shifts its pages, so items go by id."""
    items: dict[int, Doc] = {}
    for page in range(1, _MOST_PAGES):
        reply = agent.http.get(path, params={**filters, "per_page": 100, "page": page})
        found = {} if reply.status == 404 else {doc.number("id"): doc for doc in reply.docs()}
        if found.keys() <= items.keys():
            return list(items.values())
        items |= found
    raise Violation("a list that ends", f"{_MOST_PAGES} pages")
