"""A repository with one pushed commit, which most checks of Git and pull requests start from."""

from dataclasses import dataclass

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Changes, Clone, Git
from conformance.client.http import Http
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.world.world import World

FILES = {"notes.md": "Deploy any day\n", "ops/rota.md": "Alice, then Bob\n"}


@dataclass(frozen=True)
class Notes:
    owner: Agent
    repo: Repo
    git: Git
    work: Clone  # The owner's work tree, which is kept on `base`.
    base: str  # The default branch.
    first: str  # The first commit.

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
        return self._push_commits(commits)

    def extend(self, branch: str, *commits: Changes) -> list[str]:
        self.work.switch(branch)
        return self._push_commits(commits)

    def refs(self) -> dict[str, str]:
        return self.git.refs(self.repo)

    def clone(self) -> Clone:
        return self.git.clone(self.repo)

    def _push_commits(self, commits: tuple[Changes, ...]) -> list[str]:
        shas = [self.work.commit(changes, f"Change {', '.join(changes)}") for changes in commits]
        self.work.push()
        self.work.switch(self.base)
        return shas


@pytest.fixture(name="notes")
def seeded_notes(world: World, alice: Agent) -> Notes:
    return Notes.start(world, alice, alice.create_repo(), FILES)
