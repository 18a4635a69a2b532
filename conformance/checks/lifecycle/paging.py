"""Any page size and any filter give each item exactly once."""

from collections.abc import Sequence

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import rule

from conformance.checks.lifecycle.exploring import Story, explore
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.http import Params
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.notebook import Entry, Notebook
from conformance.world.world import World

LABELS = ("kind:lesson", "topic:api")
ISSUES = 17
sizes = st.integers(1, ISSUES + 1)
states = st.sampled_from(("all", "open", "closed"))
label_sets = st.sampled_from(((), LABELS[:1], LABELS[1:], LABELS))


class Paging(Story):
    """Clients page by number, and stop at the first short page."""

    shares_its_repository = True

    def __init__(self, world: World, agent: Agent, repo: Repo, model: Notebook) -> None:
        super().__init__(world)
        self.http, self.repo, self.model = agent.http, repo, model

    @rule(
        size=sizes,
        state=states,
        labels=label_sets,
        sort=st.sampled_from(("created", "updated", "comments")),
        direction=st.sampled_from(("desc", "asc")),
    )
    def list_issues(
        self, size: int, state: str, labels: Sequence[str], sort: str, direction: str
    ) -> None:
        params = {"state": state, "sort": sort, "direction": direction}
        params |= {"labels": ",".join(labels)} if labels else {}
        self.tell(f"List the issues, {size} at a time, with {params}")
        numbers = self._walk("issues", size, params)
        expect("the issues of all pages", numbers).holds_exactly(self.model.matching(state, labels))

    @rule(size=sizes, state=states, labels=label_sets, by_word=st.booleans())
    def search(self, size: int, state: str, labels: Sequence[str], by_word: bool) -> None:
        words = ["lighthouse"] * by_word + [f"state:{state}"] * (state != "all")
        query = " ".join([*words, *(f'label:"{label}"' for label in labels), "is:issue"])
        self.tell(f"Search for {query}, {size} at a time")
        numbers = self._walk("search", size, {"q": f"{query} repo:{self.repo.full_name}"})
        expect("the hits of all pages", numbers).holds_exactly(self.model.matching(state, labels))

    def _walk(self, kind: str, size: int, params: Params) -> list[int]:
        path = "/search/issues" if kind == "search" else f"{self.repo.path}/issues"
        numbers: list[int] = []
        for page in range(1, ISSUES // size + 3):
            reply = self.http.get(path, params={**params, "per_page": size, "page": page})
            items = reply.doc().docs("items") if kind == "search" else reply.docs()
            expect("a page's length", len(items)).satisfies(f"to be at most {size}", size.__ge__)
            numbers += pluck(items, "number")
            if len(items) < size:
                break
        return numbers


@pytest.mark.requirement("LIFECYCLE-007")
def test_each_item_comes_exactly_once(world: World, alice: Agent) -> None:
    repo, model = alice.create_repo(), Notebook()
    alice.create_labels(repo, *LABELS)
    for _ in range(ISSUES):  # Alike, and made in the same second or two, so that every sort ties.
        labels = [label for label in LABELS if world.random.random() < 0.6]
        memory = alice.remember(repo, "The lighthouse", labels=labels)
        state = alice.forget(memory).state if world.random.random() < 0.4 else "open"
        model.entries[memory.number] = Entry("lighthouse", "", frozenset(labels), state)

    def indexed() -> None:
        hits = {hit.number: hit.state for hit in alice.search(repo, "lighthouse")}
        expect("the hits", hits).equals({n: entry.state for n, entry in model.entries.items()})

    with setting_up("SEARCH-001"):
        world.eventually(indexed)

    explore(world, lambda: Paging(world, alice, repo, model), stories=5, steps=10)
