"""A small memory client, with the verbs of ClawMem's plugins and the requests that they send."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Memory, Repo
from conformance.model.runtimes import MEMORY, Note, Runtime, memory_hash


@dataclass(frozen=True)
class Assistant(Agent):
    """Its verbs are what a story is about, so a fault in one fails the story."""

    runtime: Runtime
    first_filed: dict[Repo, int]  # By this story. Lower numbers are those of earlier stories.

    def store(self, repo: Repo, note: Note) -> Memory:
        """The memory that holds `note` already, or else a new one."""
        if query := self.runtime.duplicate_query(note, repo.full_name):
            for found in self._search(repo, query, 10):
                if memory_hash(note.detail) in found.body:
                    return found
        return self.file(repo, note.title, self._body(note), note.labels)

    def recall(self, repo: Repo, prompt: str) -> list[Memory]:
        query = self.runtime.recall_query(prompt, repo.full_name)
        return self._search(repo, query, self.runtime.recall_limit)

    def numbers(self, repo: Repo, *labels: str, state: str = "open") -> list[int]:
        """The memories, or whatever else bears all of `labels`, oldest first."""
        filters = {"labels": ",".join(labels or [MEMORY]), "state": state}
        listed = (it.number("number") for it in self.http.get_all(f"{repo.path}/issues", filters))
        return sorted(number for number in listed if number >= self.first_filed.get(repo, 0))

    def get(self, repo: Repo, number: int) -> Memory:
        return Memory.of(repo, self.http.get(f"{repo.path}/issues/{number}").doc())

    def update(self, memory: Memory, note: Note) -> Memory:
        self.create_labels(memory.repo, *note.labels)
        return self._patch(memory, title=note.title, body=self._body(note), labels=note.labels)

    def retire(self, memory: Memory, *, superseded_by: Memory | None = None) -> Memory:
        """Forget a memory, by closing it."""
        if superseded_by is None:
            return self._patch(memory, state="closed")
        body = f"{memory.body}\nsuperseded-by: #{superseded_by.number}"
        return self._patch(memory, state="closed", body=body)

    def revive(self, memory: Memory) -> Memory:
        return self._patch(memory, state="open")

    def schema(self, repo: Repo) -> list[str]:
        return pluck(self.http.get_all(f"{repo.path}/labels"), "name")

    def repos(self) -> list[str]:
        return pluck(self.http.get_all("/user/repos"), "full_name")

    def mirror(self, repo: Repo, session: str, messages: Sequence[str]) -> Memory:
        """Record a whole session, as one issue that is closed at its end."""
        labels = self.runtime.session_labels(session, self.login)
        conversation = self.file(repo, f"Session {session}", f"session_id: {session}", labels)
        for comment in self.runtime.transcript(session, messages):
            self.say(conversation, comment)
        if "status:active" in labels:
            self.relabel(conversation, "status:active", "status:closed")
        return self.retire(conversation)

    def file(self, repo: Repo, title: str, body: str, labels: Sequence[str]) -> Memory:
        """Open an issue of any type."""
        self.create_labels(repo, *labels)
        request = {"title": title, "body": body, "labels": labels}
        filed = Memory.of(repo, self.http.post(f"{repo.path}/issues", json=request).doc())
        self.first_filed.setdefault(repo, filed.number)
        return filed

    def relabel(self, issue: Memory, old: str, new: str) -> Memory:
        self.create_labels(issue.repo, new)
        labels = self.get(issue.repo, issue.number).labels - {old} | {new}
        return self._patch(issue, labels=sorted(labels))

    def say(self, issue: Memory, text: str) -> None:
        self.http.post(f"{issue.path}/comments", json={"body": text}).expect_ok()

    def thread(self, issue: Memory) -> list[tuple[str, str]]:
        """Who said what, oldest first."""
        comments = self.http.get_all(f"{issue.path}/comments")
        return [(comment.text("user.login"), comment.text("body")) for comment in comments]

    def citing(self, memory: Memory) -> list[int]:
        """The issues that refer to `memory`."""
        events = self.http.get_all(f"{memory.path}/timeline")
        sources = [e.doc("source") for e in events if e.get("event") == "cross-referenced"]
        return [source.number("issue.number") for source in sources if source.get("issue")]

    def cannot_change(self, memory: Memory) -> None:
        """Fails unless storing beside `memory`, rewriting it and forgetting it are all refused."""
        issues = f"{memory.repo.path}/issues"
        self.http.post(issues, json={"title": "Planted", "body": "Planted"}).expect_refusal()
        self.http.patch(memory.path, json={"body": "Rewritten"}).expect_refusal()
        self.http.patch(memory.path, json={"state": "closed"}).expect_refusal()

    def cannot_reach(self, memory: Memory, prompt: str) -> None:
        """Fails unless `memory` is beyond every verb, and absent from what `prompt` recalls."""
        repo = memory.repo
        for path in (repo.path, memory.path, f"{repo.path}/issues", f"{memory.path}/comments"):
            self.http.get(path).expect(403, 404)
        self.cannot_change(memory)
        expect(f"the repositories of {self.http.actor}", self.repos()).lacks(repo.full_name)
        query = self.runtime.recall_query(prompt, repo.full_name)
        reply = self.http.get("/search/issues", params={"q": query}).expect(200, 403, 404, 422)
        expect("what is recalled", reply.doc().docs("items") if reply.ok else []).equals([])

    def _body(self, note: Note) -> str:
        return self.runtime.body(note, datetime.now(UTC).date())

    def _patch(self, issue: Memory, **changes: object) -> Memory:
        return Memory.of(issue.repo, self.http.patch(issue.path, json=changes).doc())

    def _search(self, repo: Repo, query: str, limit: int) -> list[Memory]:
        reply = self.http.get("/search/issues", params={"q": query, "per_page": limit})
        return [Memory.of(repo, item) for item in reply.doc().docs("items")]
