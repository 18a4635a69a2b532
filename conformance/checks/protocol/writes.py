"""Every way in which plugins store text, to send bad input through."""

from collections.abc import Callable
from dataclasses import dataclass

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import listed
from conformance.client.reply import Reply
from conformance.errors import setting_up
from conformance.world.world import World

KINDS = ("title", "body", "edited-title", "edited-body", "comment", "label", "description")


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
    """A write of `kind`, in a new repository, that is seen to store ordinary text."""
    write, word = _write(world.agent("alice"), kind), world.word()
    with setting_up(write.covered_by):
        write.send(word).expect_ok()
        expect("what is stored", write.stored()).contains(word)
    return write


def _write(alice: Agent, kind: str) -> Write:
    repo = alice.create_repo()
    memory = alice.remember(repo, "Deploys freeze on Fridays", "Since March")
    issues, labels, comments = (
        f"{repo.path}/issues",
        f"{repo.path}/labels",
        f"{memory.path}/comments",
    )

    def of_issues(field: str) -> Callable[[], list[object]]:
        # One by one, because some backends leave the bodies out of lists.
        return lambda: [
            alice.http.get(f"{issues}/{number}").doc()[field]
            for number in listed(alice, issues, "number")
        ]

    titles, bodies = of_issues("title"), of_issues("body")
    return {
        "title": Write(alice, "ISSUES-001", "POST", issues, "title", titles),
        "body": Write(alice, "ISSUES-001", "POST", issues, "body", bodies, {"title": "Untitled"}),
        "edited-title": Write(alice, "ISSUES-003", "PATCH", memory.path, "title", titles),
        "edited-body": Write(alice, "ISSUES-003", "PATCH", memory.path, "body", bodies),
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
            lambda: [alice.http.get(repo.path).doc()["description"]],
        ),
    }[kind]
