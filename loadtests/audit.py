"""Reads everything back once the load has ended, and compares it with what was acknowledged."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import zip_longest

from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.git import Git
from conformance.client.http import segment
from conformance.client.things import Repo, label_names
from conformance.client.wiki import Wiki
from conformance.errors import SetupFailed, TargetDown, Unjudged, Violation
from conformance.model.histories import Invocation, lost_or_invented
from conformance.world.world import World
from loadtests.journal import Holding, Journal, Place, Write
from loadtests.plan import DONE, ENDED, Plan, marks_in
from loadtests.report.model import Audit, Findings
from loadtests.workloads import CHECKED_READS, PROBE

_MOST_PAGES = 50_000


def audit(world: World, plan: Plan, journal: Journal) -> tuple[Audit, set[str]]:
    """Also returns the marks of the writes that failed it."""
    by_place: dict[Place, list[Write]] = defaultdict(list)
    for write in journal.writes:
        by_place[write.place].append(write)
    reader = _Reader(world, plan)
    anomalies: dict[Holding, list[str]] = defaultdict(list)
    unread, checked = [], 0
    last_edits: dict[str, str] = {}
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
        history = [Invocation("", write.mark, 0, 0, write.ending) for write in writes]
        anomalies[place.holding] += [f"{place}: {a}" for a in lost_or_invented(history, stored)]
        checked += len(writes)
        if place.holding == "wiki page" and len(stored) > 1:
            last_edits[place.key] = stored[-1]
    try:
        unsearchable = reader.unsearchable(last_edits)
    except (Violation, SetupFailed, Unjudged) as error:
        unsearchable = []
        unread.append(f"the wiki's search: {error}")
    lost = _in_turn(anomalies.values())
    served = Counter(sample.operation for sample in journal.samples if sample.outcome == "served")
    result = Audit(
        writes=checked,
        probes=served[PROBE],
        anomalies=Findings.of(lost),
        leaks=Findings.of(journal.leaks),
        unread=Findings.of(unread),
        right_answers=sum(served[name] for name in CHECKED_READS),
        wrong_answers=Findings.of(_by_operation([*journal.wrong_answers, *unsearchable])),
        revocations=journal.revocations,
    )
    return result, {mark for finding in (*lost, *unsearchable) for mark in marks_in(finding)}


def _by_operation(wrong_answers: list[str]) -> list[str]:
    groups: dict[str, list[str]] = defaultdict(list)
    for answer in wrong_answers:
        groups[answer.partition(":")[0]].append(answer)
    return _in_turn(groups.values())


def _in_turn(groups: Iterable[list[str]]) -> list[str]:
    """So that the few examples in a report show every kind of thing that went wrong."""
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

    def unsearchable(self, last_edits: dict[str, str]) -> list[str]:
        """Asked only now: a search may lag for as long as a page keeps changing."""
        if not (self._plan.team and last_edits):
            return []
        wiki = Wiki.of(self._world, *self._homes[self._plan.team.full_name])
        missing = dict(last_edits)

        def search() -> None:
            for slug, mark in list(missing.items()):
                if slug in wiki.search(mark):
                    del missing[slug]
            if missing:
                raise Violation("each page's last edit", "no hit")

        with suppress(Violation):
            self._world.eventually(search)
        return [f"wiki-search: {slug} is not found by its edit {missing[slug]}" for slug in missing]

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
