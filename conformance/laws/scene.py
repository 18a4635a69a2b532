"""A scene on a real backend: who plays in it, how it last stood, and what has gone wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from conformance.client.agent import Agent
from conformance.client.http import MAX_PAGES
from conformance.client.reply import Reply
from conformance.client.routes import GIT, route_of
from conformance.client.things import Repo
from conformance.errors import Violation
from conformance.laws.answers import Answer
from conformance.laws.doors import Doors
from conformance.laws.findings import Breach, Findings
from conformance.model.queries import graphql
from conformance.model.query import Choice, Query
from conformance.model.requests import Request
from conformance.model.shapes import MALFORMED, dig
from conformance.model.state import OWNER, REPO, SCENE, Fields, Key, Missing, State, login, person
from conformance.world.world import World

_FULL_PAGE = 100
_ONE_ID = "one-id"  # In the ledger: the kinds that have the same id in GraphQL as in REST.
_SMALLEST_PAGE_CAP = 20  # No server is known to go lower.


@dataclass(frozen=True)
class Listing:
    """The answer to a query. Its things are None if it was refused, or is no such answer."""

    things: list[Fields] | None
    answer: Answer
    total: Any = None
    longest_page: int = 0


class Scene:
    def __init__(self, world: World, findings: Findings, agents: dict[str, Agent]) -> None:
        self.world, self.findings = world, findings
        self.selected = {requirement.id for requirement in world.run.selection.requirements()}
        self.doors = Doors(world, self.repo, self._id_of)
        self.doors.agents = agents
        speaks_github = agents[OWNER].speaks_github
        self.state = State().put(SCENE, name=world.name(), speaks_github=speaks_github)
        self.glances = False  # Whether a look makes do with lists, and the first thing's parts.
        self.past = State()  # All that has ever been in it.
        self.ids: set[tuple[str, object]] = set()  # Of those things, with their kinds.
        self.served: set[str] = set()  # The operations that have succeeded.
        self.refused: set[str] = set()  # And those that have not, at some time.
        self.muted: dict[str, str] = {}  # Symptoms that are blamed already, and on what.
        self.lacking: dict[Key | str, tuple[str, Breach]] = {}  # Things and kinds, and why.
        self.disputed: set[tuple[Key, str]] = set()  # Fields that were not as they were written.
        self.read_at: dict[Key, int | None] = {}  # The exchange that last showed each thing.
        self.entries: dict[Key, Fields] = {}  # What its list last showed of each.
        self.followed: dict[Query, set[str]] = {}  # The news after which each door was asked.
        self.last_write: Request | None = None
        self._answers: dict[str, Answer] = {}  # Since the last write.
        self._graphql_ids: dict[tuple[Key, object], str] = {}

    def introduce(self) -> None:
        for part, agent in self.doors.agents.items():
            ids = self.world.ledger.once(f"ids {agent.login}", partial(_ids, agent), dict[str, Any])
            self.state = self.state.put(person(part), login=agent.login, **ids)

    def repo(self) -> Repo:
        known = self.state[REPO]
        return Repo(login(self.state, known["owner"]), known["name"], known.get("id", 0))

    def become(self, state: State) -> None:
        self.state, self.past = state, self.past.put_all(state)
        self.ids |= {(key.kind, it["id"]) for key, it in state.items() if "id" in it}

    def write(self, request: Request, agent: Agent) -> Answer:
        self.last_write = request
        try:
            answer = self.doors.send(request, agent)
        finally:
            self.forget()
        if not answer.refused:
            self.doors.remotes.forget()
        return answer

    def forget(self) -> None:
        """Ask the backend again, and take no answer from before."""
        self._answers.clear()

    def ask(
        self,
        query: Query,
        state: State,
        subject: Key = REPO,
        choices: Sequence[Choice] | None = None,
        page_size: int = _FULL_PAGE,
    ) -> Listing:
        """Every page. Raises `Missing` if the scene gives it nothing to ask about."""
        choices = query.chosen() if choices is None else choices
        things: list[Fields] = []
        previous, longest = None, 0
        for number in range(1, MAX_PAGES + 1):
            paging = {"per_page": page_size, "page": number} if query.paged else {}
            request = query.request(state, subject, choices, **paging)
            if (key := f"{query.caller(subject)} {request}") not in self._answers:
                self._answers[key] = self.doors.send(
                    request, self.doors.agents[query.caller(subject)]
                )
            answer = self._answers[key]
            if (page := _things_in(answer, query, state)) is None:
                return Listing(None, answer)
            if number > 1 and answer.data == previous:
                break  # It does not know pages.
            things += page
            size, previous = query.size(answer.data), answer.data
            longest = max(longest, size)
            if not query.paged or not (size >= page_size or _may_be_capped(size, answer)):
                break
        if things:
            self.served.add(query.name)
        try:
            total = dig(answer.data, query.total) if query.total and number == 1 else None
        except MALFORMED:
            total = None
        return Listing(things, answer, total, longest)

    def for_silence(self, query: Query, answer: Answer) -> str:
        """A door that has never shown anything is absent, unless it crashes."""
        is_absent = query.name not in self.served and (answer.refused or answer.accepted)
        return query.for_absence if is_absent else query.for_data

    def blame(
        self,
        requirement: str,
        violation: Violation,
        *earlier: int | None,
        cause: int | None = None,  # The request to blame, if it is not the read that shows it.
        symptom: str = "",
        mutes: bool = True,
        offer: str | None = None,
    ) -> tuple[str, Breach]:
        """Return the requirement that takes the blame: for a muted symptom, an earlier one.

        `offer` is the SHOULD that asks for what went wrong, and so is not met either.
        """
        breach = Breach.of(self.world, violation, *earlier, cause)
        if symptom in self.muted:
            return self.muted[symptom], breach
        for id in filter(None, (requirement, offer)):
            first = self.findings.breaches.setdefault(id, breach)
            first.routes += self.routes_of(violation.exchange if cause is None else cause)
        if symptom:
            self.findings.symptoms.setdefault(symptom, requirement)
            if mutes and requirement in self.selected:
                self.muted[symptom] = requirement
        return requirement, breach

    def routes_of(self, *places: int | None) -> list[str]:
        """Of these exchanges of the transcript. None is its last."""
        exchanges = (self.world.transcript.exchanges[-1 if it is None else it] for it in places)
        return [route_of(self.world.target, it.method, it.target) or GIT for it in exchanges]

    def block(self, requirements: Iterable[str], cause: tuple[str, Breach] | None) -> None:
        for requirement in requirements if cause else ():
            self.findings.blocked.setdefault(requirement, cause)  # type: ignore[arg-type]

    def why_lacking(self, missing: Missing) -> tuple[str, Breach] | None:
        key = missing.key
        own = key and (self.lacking.get(key) or self.lacking.get(key.kind))
        return self.lacking.get(REPO) or own or None

    def why_no(self, kind: str) -> tuple[str, Breach] | None:
        """What kept the scene from having any such thing."""
        causes = (it for key, it in self.lacking.items() if getattr(key, "kind", key) == kind)
        return None if self.state.of(kind) else next(causes, None)

    def _id_of(self, key: Key) -> str:
        """As gh learns it, or else as REST gives it."""
        thing, ledger = self.state[key], self.world.ledger
        known = key, thing.get("id") or thing.get("number")
        is_known = known in self._graphql_ids or (
            "node_id" in thing and key.kind in ledger.entries(_ONE_ID, str)
        )
        if not is_known and (query := graphql.IDS.get(key.kind)):
            subject = Key("issue", thing["issue"]) if key.kind == "comment" else key
            identity = query.shape.identity or ("body" if key.kind == "comment" else "name")
            for found in self.ask(query, self.state, subject).things or ():
                if "node" in found and found.get(identity) == thing.get(identity):
                    self._graphql_ids[known] = found["node"]
                    if found["node"] == thing.get("node_id"):
                        ledger.add(_ONE_ID, key.kind)
        return self._graphql_ids.get(known) or str(thing["node_id"])


def _may_be_capped(size: int, answer: Answer) -> bool:
    """Servers cap a page at round sizes of their own, and need not link to the next."""
    has_next = isinstance(answer.reply, Reply) and "next" in answer.reply.links
    is_round = size % 5 == 0 or size.bit_count() == 1
    return size >= _SMALLEST_PAGE_CAP and (has_next or is_round)


def _ids(agent: Agent) -> dict[str, Any]:
    account = agent.http.get("/user")
    known = account.doc() if account.ok else {}
    return {name: known[name] for name in ("id", "node_id") if name in known}


def _things_in(answer: Answer, query: Query, state: State) -> list[Fields] | None:
    if not answer.accepted:
        return None
    try:
        things = [query.shape.read(doc, state) for doc in query.docs(answer.data)]
    except MALFORMED:
        return None
    identity = query.shape.identity
    return (
        things
        if all(isinstance(it.get(identity), str | int) for it in things if identity)
        else None
    )
