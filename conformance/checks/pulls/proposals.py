"""Opening and merging a pull request, as steps of a check."""

from dataclasses import dataclass, replace

from conformance.checks.git.notes import Notes
from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.git import Changes
from conformance.client.reply import Reply
from conformance.errors import setting_up
from conformance.world.world import World

METHODS = ("merge", "squash", "rebase")


@dataclass(frozen=True)
class Proposal:
    notes: Notes
    number: int
    branch: str
    commits: list[str]  # When it was opened, oldest first.

    @property
    def path(self) -> str:
        return f"{self.notes.repo.path}/pulls/{self.number}"

    @property
    def issue_path(self) -> str:
        return f"{self.notes.repo.path}/issues/{self.number}"

    @setting_up("PULLS-001")
    def read(self) -> Doc:
        return self.notes.http.get(self.path).doc()

    @setting_up("PULLS-005")
    def close(self) -> None:
        self.notes.http.patch(self.path, json={"state": "closed"}).expect_ok()

    def ask_to_merge(self, **fields: str) -> Reply:
        return self.notes.http.put(f"{self.path}/merge", json=fields)

    def merge(self, world: World, **fields: str) -> Doc:
        """Merge, which must succeed. A server may answer 405 until it has tried that itself."""

        def attempt() -> Reply:
            reply = self.ask_to_merge(**fields)
            return reply.expect_ok() if reply.status == 405 else reply

        return world.eventually(attempt).doc()

    def wait_for_head(self, world: World, sha: str) -> None:
        """A server may notice a push a little late."""
        world.eventually(lambda: expect("the head", self.read().text("head.sha")).equals(sha))


def propose(notes: Notes, branch: str, *commits: Changes, **fields: str) -> Proposal:
    """Push a branch, by default of one new file, and open a pull request from it."""
    head = notes.prefix + branch
    shas = notes.branch_off(head, *(commits or [{f"{branch}.md": f"From {branch}\n"}]))
    return replace(opened(notes, head, **{"title": f"Take {branch}", **fields}), commits=shas)


@setting_up("PULLS-001")
def opened(notes: Notes, branch: str, **fields: str) -> Proposal:
    request = {"title": f"Take {branch}", "head": branch, "base": notes.base, **fields}
    pull = notes.http.post(f"{notes.repo.path}/pulls", json=request).doc()
    return Proposal(notes, pull.number("number"), branch, [])
