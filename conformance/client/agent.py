"""An actor's verbs. They are for set-up: one that fails blocks the check and names the cause.

The behaviour under test goes through `agent.http`, so that a fault there fails the check.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from conformance.client.doc import Doc
from conformance.client.http import Http
from conformance.client.things import Comment, Memory, Repo
from conformance.errors import setting_up


@dataclass(frozen=True)
class Agent:
    login: str
    http: Http
    fresh_name: Callable[[], str]
    # Where ClawMem and GitHub differ, set-up then tries GitHub's way first.
    speaks_github: bool = field(default=False, kw_only=True)

    @property
    def token(self) -> str:
        return self.http.token or ""

    @setting_up("REPOS-001")
    def create_repo(self, *, private: bool = True, **fields: object) -> Repo:
        body = {"name": self.fresh_name(), "private": private, **fields}
        return Repo.of(self.http.post("/user/repos", json=body).doc())

    @setting_up("REPOS-002")
    def can_see(self, repo: Repo) -> bool:
        return self.http.get(repo.path).expect(200, 403, 404).ok

    @setting_up("LABELS-001")
    def create_labels(self, repo: Repo, *names: str) -> None:
        """Those that set-up has not created yet, since some backends would then have two."""
        for name in (name for name in names if name not in repo.labels):
            reply = self.http.post(f"{repo.path}/labels", json={"name": name, "color": "1d76db"})
            if reply.status not in (409, 422):
                reply.expect_ok()
            repo.labels.add(name)

    @setting_up("ISSUES-001")
    def remember(
        self, repo: Repo, title: str, body: str = "", labels: Iterable[str] = (), **fields: object
    ) -> Memory:
        request: dict[str, object] = {"title": title, "body": body, **fields}
        path, names = f"{repo.path}/issues", list(labels)
        self.create_labels(repo, *names)
        reply = self.http.post(path, json=request | ({"labels": names} if names else {}))
        if not (names and reply.status == 422):
            return Memory.of(repo, reply.doc())
        # Refusing labels by name breaks LABELS-005, and need not block all that uses a label.
        memory = Memory.of(repo, self.http.post(path, json=request).doc())
        with setting_up("LABELS-005"):
            self.http.post(f"{memory.path}/labels", json={"labels": names}).expect_ok()
        return self.read(memory)

    @setting_up("ISSUES-002")
    def read(self, memory: Memory) -> Memory:
        return Memory.of(memory.repo, self.http.get(memory.path).doc())

    @setting_up("ISSUES-003")
    def edit(self, memory: Memory, **changes: object) -> Memory:
        return Memory.of(memory.repo, self.http.patch(memory.path, json=changes).doc())

    @setting_up("ISSUES-004")
    def forget(self, memory: Memory) -> Memory:
        return Memory.of(memory.repo, self.http.patch(memory.path, json={"state": "closed"}).doc())

    @setting_up("ISSUES-005")
    def issues(self, repo: Repo, **filters: str) -> list[Doc]:
        return self.http.get_all(f"{repo.path}/issues", filters)

    @setting_up("COMMENTS-001")
    def comment(self, memory: Memory, body: str) -> Comment:
        reply = self.http.post(f"{memory.path}/comments", json={"body": body})
        return Comment.of(memory.repo, reply.doc())

    @setting_up("COMMENTS-002")
    def comments(self, memory: Memory) -> list[Comment]:
        return [Comment.of(memory.repo, d) for d in self.http.get_all(f"{memory.path}/comments")]

    @setting_up("SEARCH-001")
    def search(self, repo: Repo, text: str) -> list[Memory]:
        """Hits in rank order. Search may lag, so call this within `world.eventually`."""
        query = f"{text} repo:{repo.full_name} is:issue"
        reply = self.http.get("/search/issues", params={"q": query, "per_page": 100})
        return [Memory.of(repo, item) for item in reply.doc().docs("items")]
