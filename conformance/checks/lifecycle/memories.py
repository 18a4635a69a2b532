"""Whatever happens to memories, get, list and search tell the same story."""

from datetime import date

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from conformance.checks.lifecycle.exploring import Story, explore, pick, picks
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.http import segment
from conformance.client.things import Memory, label_names
from conformance.model.notebook import Entry, Notebook
from conformance.model.runtimes import MCP, MEMORY, Note, memory_hash
from conformance.world.world import World

KIND = "kind:core-fact"
TOPICS = ("topic:api", "topic:release")
subjects = st.sampled_from(("zqapplx", "zqpearx", "zqplumx"))


def note_on(subject: str) -> Note:
    return Note(f"Ask about {subject} first")


def text_on(subject: str) -> dict[str, str]:
    note = note_on(subject)
    return {"title": note.title, "body": MCP.body(note, date(2026, 1, 1))}


class Memories(Story):
    def __init__(self, world: World, agent: Agent) -> None:
        super().__init__(world)
        self.http = agent.http
        self.repo = agent.create_repo()
        agent.create_labels(self.repo, MEMORY, KIND, *TOPICS)
        self.model = Notebook()
        self.subjects: set[str] = set()

    @initialize(subject=subjects)
    def begin(self, subject: str) -> None:
        self.store(subject)

    @rule(subject=subjects)
    def store(self, subject: str) -> None:
        self.tell(f"Store a memory about {subject}, unless its hash is found")
        note, known = note_on(subject), self.model.matching("open", subject=subject)
        hits = self._search(MCP.duplicate_query(note, self.repo.full_name))
        found = [hit.number for hit in hits if memory_hash(note.detail) in hit.body]
        expect("the memories with that hash", found).holds_exactly(known)
        if not found:
            request = {**text_on(subject), "labels": note.labels}
            number = self.http.post(f"{self.repo.path}/issues", json=request).doc().number("number")
            expect("the numbers in use", list(self.model.entries)).lacks(number)
            self.model.entries[number] = Entry(
                subject, text_on(subject)["body"], frozenset(note.labels)
            )
            self.subjects.add(subject)

    @rule(which=picks, subject=subjects)
    def update(self, which: int, subject: str) -> None:
        number = pick(self.model.matching(), which)
        self.tell(f"Rewrite #{number} to be about {subject}")
        self.http.patch(self._path(number), json=text_on(subject)).expect_ok()
        self.model.rewrite(number, subject, text_on(subject)["body"])
        self.subjects.add(subject)

    @rule(which=picks, topic=st.sampled_from(TOPICS), whole_set=st.booleans())
    def label(self, which: int, topic: str, whole_set: bool) -> None:
        number = pick(self.model.matching(), which)
        self.model.toggle_label(number, topic)
        labels, path = self.model.entries[number].labels, self._path(number)
        if whole_set:
            self.tell(f"Set the labels of #{number} to {', '.join(sorted(labels))}")
            self.http.patch(path, json={"labels": sorted(labels)}).expect_ok()
        elif topic in labels:
            self.tell(f"Add {topic} to #{number}")
            self.http.post(f"{path}/labels", json={"labels": [topic]}).expect_ok()
        else:
            self.tell(f"Remove {topic} from #{number}")
            self.http.delete(f"{path}/labels/{segment(topic)}").expect_ok()

    @rule(which=picks)
    def comment(self, which: int) -> None:
        number, text = pick(self.model.matching(), which), f"Remark {len(self.told)}"
        self.tell(f"Comment on #{number}")
        self.http.post(f"{self._path(number)}/comments", json={"body": text}).expect_ok()
        self.model.comment(number, text)

    @precondition(lambda self: len(self.model.entries) > 1)
    @rule(which=picks, other=picks)
    def supersede(self, which: int, other: int) -> None:
        number = pick(self.model.matching(), which)
        successor = pick([n for n in self.model.matching() if n != number], other)
        self.tell(f"Close #{number} as superseded by #{successor}")
        entry = self.model.entries[number]
        body = f"{entry.body}superseded-by: #{successor}\n"
        self.http.patch(self._path(number), json={"body": body, "state": "closed"}).expect_ok()
        self.model.rewrite(number, entry.subject, body)
        self.model.set_state(number, "closed")

    @rule(which=picks, state=st.sampled_from(("closed", "open")))
    def close_or_reopen(self, which: int, state: str) -> None:
        number = pick(self.model.matching(), which)
        self.tell(f"{'Close' if state == 'closed' else 'Reopen'} #{number}")
        self.http.patch(self._path(number), json={"state": state}).expect_ok()
        self.model.set_state(number, state)

    @invariant()
    def get_agrees(self) -> None:
        for number, entry in self.model.entries.items():
            issue = self.http.get(self._path(number)).doc()
            self._expect_entry(issue, "")
            expect(f"the body of #{number}", issue.text("body")).equals(entry.body)
            if entry.comments:
                comments = pluck(self.http.get_all(f"{self._path(number)}/comments"), "body")
                expect(f"the comments on #{number}", comments).equals(list(entry.comments))

    @invariant()
    def lists_agree(self) -> None:
        for state, labels in (
            ("open", [MEMORY]),
            ("closed", [KIND]),
            ("all", TOPICS[:1]),
            ("all", TOPICS),
        ):
            listed = self.http.get_all(
                f"{self.repo.path}/issues", {"state": state, "labels": ",".join(labels)}
            )
            numbers = expect(
                f"the {state} issues with {', '.join(labels)}", pluck(listed, "number")
            )
            numbers.holds_exactly(self.model.matching(state, labels))
            for issue in listed:
                self._expect_entry(issue, " in a list")

    @invariant()
    def search_agrees(self) -> None:
        def recall_each_subject() -> None:
            for subject in sorted(self.subjects):
                hits = self._search(MCP.recall_query(subject, self.repo.full_name))
                # Search by meaning may return other open memories too.
                matches = [hit.number for hit in hits if subject in hit.body]
                wanted = self.model.matching("open", subject=subject)
                expect(f"what {subject} recalls", matches).holds_exactly(wanted)

        self.world.eventually(recall_each_subject)

    def _expect_entry(self, issue: Doc, where: str) -> None:
        number = issue.number("number")
        expect("the stored numbers", list(self.model.entries)).contains(number)
        entry = self.model.entries[number]
        expect(f"the title of #{number}{where}", issue["title"]).equals(
            note_on(entry.subject).title
        )
        expect(f"the state of #{number}{where}", issue["state"]).equals(entry.state)
        expect(f"the labels of #{number}{where}", label_names(issue)).holds_exactly(entry.labels)

    def _search(self, query: str) -> list[Memory]:
        reply = self.http.get("/search/issues", params={"q": query, "per_page": 100})
        return [Memory.of(self.repo, item) for item in reply.doc().docs("items")]

    def _path(self, number: int) -> str:
        return f"{self.repo.path}/issues/{number}"


@pytest.mark.requirement("LIFECYCLE-001")
def test_get_list_and_search_agree_after_every_change(world: World, alice: Agent) -> None:
    explore(world, lambda: Memories(world, alice), stories=10, steps=15)
