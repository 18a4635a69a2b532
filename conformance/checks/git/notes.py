"""A repository with one pushed commit, which most checks of Git and pull requests start from."""

import re
from dataclasses import dataclass

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Changes, Clone, Git
from conformance.client.http import Http
from conformance.client.things import Repo
from conformance.client.wire import Wire
from conformance.errors import setting_up
from conformance.world.world import World

_ADVERTISED = re.compile(r"([0-9a-f]{40}) (refs/(?:heads|tags)/[^\0\n]+)")
FIRST_DAY, DAY = 1_700_000_000, 86_400
FILES = {"notes.md": "Deploy any day\n", "ops/rota.md": "Alice, then Bob\n"}


@dataclass(frozen=True)
class Notes:
    owner: Agent
    repo: Repo
    git: Git
    work: Clone  # The owner's work tree, which is kept on `base`.
    base: str  # The default branch, unless there is a prefix.
    first: str  # The first commit.
    prefix: str = ""  # Of its branches, in a repository that other checks use too.

    @classmethod
    def start(
        cls,
        world: World,
        owner: Agent,
        repo: Repo,
        files: Changes,
        message: str = "Start the notes",
    ) -> "Notes":
        git = Git(world, owner)
        work = git.seed(repo, files, message)

        def expect_noticed() -> None:
            """A server may notice the first push a little late, and call the repository empty."""
            reply = owner.http.get(f"{repo.path}/commits", params={"per_page": 1})
            expect("the status of the list of commits", reply.status).differs_from(409)

        with setting_up("GIT-049"):
            world.eventually(expect_noticed)
        return cls(owner, repo, git, work, work.branch, work.sha())

    @property
    def http(self) -> Http:
        return self.owner.http

    @property
    def base_ref(self) -> str:
        return f"refs/heads/{self.base}"

    def advance(self, changes: Changes, message: str = "Update the notes") -> str:
        """Push one commit to the default branch, and return its sha."""
        sha = self.work.commit(changes, message)
        self.work.push()
        return sha

    def branch_off(self, branch: str, *commits: Changes) -> list[str]:
        """Push a new branch from the default one, and return its commits, oldest first."""
        self.work.switch(branch, start=self.base)
        return self._push_commits(commits, is_new=True)

    def extend(self, branch: str, *commits: Changes) -> list[str]:
        self.work.switch(branch)
        return self._push_commits(commits)

    def edit_daily(self, days: int) -> None:
        """On the local branch `daily`. Git pushes these as deltas, which a server may keep so."""
        script = ""
        for day in range(1, days + 1):
            steps = "".join(f"Step {n}{' done' * (n < day)}\n" for n in range(200 + day % 7 * 20))
            script += "commit refs/heads/daily\n"
            script += f"committer Ann <ann@example.invalid> {FIRST_DAY + day * DAY} +0000\n"
            script += f"data 5\nEdit\nM 644 inline ops/playbook.md\ndata {len(steps)}\n{steps}\n"
        self.work.try_local("fast-import", stdin=script.encode()).expect_ok()

    @setting_up("GIT-001")
    def refs(self) -> dict[str, str]:
        """What each branch and tag on the server points at, by its full name."""
        listing = Wire(self.owner, self.git.url(self.repo)).discover().expect_ok().text
        return {name: sha for sha, name in _ADVERTISED.findall(listing)}

    def clone(self) -> Clone:
        clone = self.git.clone(self.repo)
        if self.prefix:
            clone.switch(self.base)
        return clone

    def _push_commits(self, commits: tuple[Changes, ...], *, is_new: bool = False) -> list[str]:
        shas = [self.work.commit(changes, f"Change {', '.join(changes)}") for changes in commits]
        self.work.push("HEAD", *([self.base] if self.prefix and is_new else []))
        self.work.switch(self.base)
        return shas


@pytest.fixture(name="notes")
def seeded_notes(world: World, alice: Agent) -> Notes:
    return Notes.start(world, alice, alice.create_repo(), FILES)


@pytest.fixture(name="aside")
def notes_aside(world: World, alice: Agent) -> Notes:
    """On a base of its own in a shared repository. The base is pushed with the first branch."""
    repo = world.shared("notes", lambda: Notes.start(world, alice, alice.create_repo(), FILES).repo)
    git, prefix = Git(world, alice), f"{world.name()}-"
    work = git.start(repo, branch=f"{prefix}base")
    return Notes(alice, repo, git, work, work.branch, work.commit(FILES, prefix), prefix)
