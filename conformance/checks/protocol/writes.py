"""Every way in which plugins store text, to send bad input through."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import listed
from conformance.client.reply import Reply
from conformance.client.things import Memory
from conformance.errors import setting_up
from conformance.world.world import World

ROUTES = ("title", "edited-body", "comment", "label", "description")  # One field of each.
KINDS = (*ROUTES, "body", "edited-title")


@dataclass(frozen=True)
class Write:
    author: Agent
    covered_by: str
    method: str
    path: str
    field: str
    stored: Callable[[], list[object]]  # The values of `field` wherever this write may put one.
    companions: dict[str, object] | None = None  # The other fields that the route requires.

    def body(self, value: object) -> dict[str, object]:
        return {**(self.companions or {}), self.field: value}

    def send(self, value: object) -> Reply:
        return self.author.http.request(self.method, self.path, json=self.body(value))

    def send_bytes(self, content: bytes) -> Reply:
        return self.author.http.request(self.method, self.path, content=content)


def working_write(world: World, kind: str) -> Write:
    """A write of `kind` that has been seen to store ordinary text."""
    alice = world.agent("alice")
    memory = world.borrowed(
        "bad input", lambda: alice.remember(alice.create_repo(), "Deploys", "Since March")
    )
    write, word = _write(alice, memory, kind), world.word()

    @setting_up(write.covered_by)
    def try_out() -> None:
        write.stored()
        write.send(word).expect_ok()
        expect("what is stored", write.stored()).contains(word)

    world.shared(f"a working write of {kind}", try_out)
    return write


def _write(alice: Agent, memory: Memory, kind: str) -> Write:
    repo, comments = memory.repo, f"{memory.path}/comments"
    issues, labels = f"{repo.path}/issues", f"{repo.path}/labels"
    known: set[int] = set()

    def of_new_issues(field: str) -> list[object]:
        """Those since the last look, one by one: some backends leave the bodies out of lists."""
        numbers = set(listed(alice, issues, "number"))
        new = numbers - known if known else ()
        known.update(numbers)
        return [alice.http.get(f"{issues}/{number}").doc()[field] for number in new]

    def of(path: str, field: str) -> Callable[[], list[object]]:
        return lambda: [alice.http.get(path).doc()[field]]

    titles, bodies = partial(of_new_issues, "title"), partial(of_new_issues, "body")
    return {
        "title": Write(alice, "ISSUES-001", "POST", issues, "title", titles),
        "body": Write(alice, "ISSUES-001", "POST", issues, "body", bodies, {"title": "Untitled"}),
        "edited-title": Write(
            alice, "ISSUES-003", "PATCH", memory.path, "title", of(memory.path, "title")
        ),
        "edited-body": Write(
            alice, "ISSUES-003", "PATCH", memory.path, "body", of(memory.path, "body")
        ),
        "comment": Write(
            alice, "COMMENTS-001", "POST", comments, "body", lambda: listed(alice, comments, "body")
        ),
        "label": Write(
            alice,
            "LABELS-001",
            "POST",
            labels,
            "name",
            lambda: listed(alice, labels, "name"),
            {"color": "1d76db"},
        ),
        "description": Write(
            alice,
            "REPOS-014",
            "PATCH",
            repo.path,
            "description",
            of(repo.path, "description"),
        ),
    }[kind]
