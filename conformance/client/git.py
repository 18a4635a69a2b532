"""An actor's Git verbs. Plain ones are for set-up; those named `try_` return what happened."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Protocol

from conformance.client.agent import Agent
from conformance.client.git_program import GitProgram, Outcome
from conformance.client.http import Http
from conformance.client.target import Target
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.files import SUBMODULE, Entry

Changes = Mapping[str, str | bytes | Entry | None]  # By path. None deletes the file.


class Store(Enum):
    """The Git repositories behind one repository, and the requirements that cover each."""

    CODE = (".git", "GIT-001", "GIT-002")
    WIKI = (".wiki.git", "WIKI-010", "WIKI-011")
    HISTORY = (".issues.git", "GIT-060", "GIT-065")

    def __init__(self, suffix: str, cloning: str, pushing: str) -> None:
        self.suffix = suffix
        self.cloning = cloning
        self.pushing = pushing


class _World(Protocol):
    @property
    def at_exit(self) -> ExitStack: ...

    @property
    def anonymous(self) -> Http: ...


def remote_url(target: Target, repo: Repo, store: Store) -> str:
    return f"{target.root_url}/{repo.full_name}{store.suffix}"


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


class Git:
    """`Git(world, alice).clone(repo, Store.WIKI)`. With no agent, it is anonymous."""

    def __init__(
        self, world: _World, agent: Agent | None = None, *, waits_for_challenge: bool = False
    ) -> None:
        home = TemporaryDirectory(prefix="clawmem-git-", ignore_cleanup_errors=True)
        self._home = Path(world.at_exit.enter_context(home))
        self._http, login = (agent.http, agent.login) if agent else (world.anonymous, "anonymous")
        self._program = GitProgram(self._http, login, self._home, waits_for_challenge)

    def url(self, repo: Repo, store: Store = Store.CODE) -> str:
        return remote_url(self._http.connection.target, repo, store)

    def try_clone(self, repo: Repo, store: Store = Store.CODE, *options: str) -> "CloneAttempt":
        clone = Clone(self._program, Path(mkdtemp(dir=self._home)), store)
        outcome = clone.try_remote("clone", "--quiet", *options, self.url(repo, store), ".")
        if outcome.ok:
            clone.verify()
        return CloneAttempt(outcome, clone)

    def clone(self, repo: Repo, store: Store = Store.CODE) -> "Clone":
        with setting_up(store.cloning):
            # Every server speaks version 0, and it takes one request less.
            return self.try_clone(repo, store, "--config=protocol.version=0").expect_ok()

    def start(self, repo: Repo, store: Store = Store.CODE, branch: str = "main") -> "Clone":
        """An empty work tree whose origin is `repo`. The server is not asked."""
        clone = Clone(self._program, Path(mkdtemp(dir=self._home)), store)
        clone.run("init", "--quiet", f"--initial-branch={branch}")
        clone.run("remote", "add", "origin", self.url(repo, store))
        return clone

    def seed(self, repo: Repo, files: Changes, message: str = "Start the notes") -> "Clone":
        """Push the first commit of an empty repository to its default branch."""
        with setting_up("REPOS-002"):
            branch = repo.branch or self._http.get(repo.path).doc().get("default_branch") or "main"
        clone = self.start(repo, branch=str(branch))
        clone.commit(files, message)
        clone.push()
        return clone

    def borrow(self, clone: "Clone") -> "Clone":
        """Another actor's work tree, used with this one's token."""
        return Clone(self._program, clone.folder, clone.store)

    def try_ls_remote(self, repo: Repo, store: Store = Store.CODE) -> Outcome:
        return self._program.remote(self._home, "ls-remote", self.url(repo, store))

    def refs(self, repo: Repo, store: Store = Store.CODE) -> dict[str, str]:
        """What each branch and tag on the server points at, by its full name."""
        with setting_up(store.cloning):
            listing = self.try_ls_remote(repo, store).expect_ok().text
        pairs = (line.split("\t", 1) for line in listing.splitlines())
        return {name: sha for sha, name in pairs if name.startswith(("refs/heads/", "refs/tags/"))}


@dataclass(frozen=True)
class CloneAttempt:
    outcome: Outcome
    _clone: "Clone"

    def expect_ok(self) -> "Clone":
        self.outcome.expect_ok()
        return self._clone


@dataclass(frozen=True)
class Commit:
    sha: str
    parents: tuple[str, ...]
    author: str  # As in `Name <email>`.
    message: str


@dataclass(frozen=True)
class Clone:
    """A work tree, removed when the check ends."""

    _program: GitProgram
    folder: Path
    store: Store

    def run(self, *arguments: str) -> str:
        """The output of a local command that must succeed."""
        return self.try_local(*arguments).expect_ok().text.removesuffix("\n")

    def try_local(self, *arguments: str, stdin: bytes = b"") -> Outcome:
        return self._program.local(self.folder, *arguments, stdin=stdin)

    def try_remote(self, *arguments: str) -> Outcome:
        return self._program.remote(self.folder, *arguments)

    def try_push(self, *arguments: str) -> Outcome:
        """Push the current branch, unless `arguments` say what to push."""
        return self.try_remote("push", "origin", *(arguments or ["HEAD"]))

    def push(self, *arguments: str) -> None:
        with setting_up(self.store.pushing):
            self.try_push(*arguments).expect_ok()

    def try_pull(self) -> Outcome:
        """Fast-forward the current branch to the server's."""
        outcome = self.try_remote("pull", "--quiet", "--ff-only", "origin", self.branch)
        if outcome.ok:
            self.verify()
        return outcome

    def pull(self) -> None:
        with setting_up("GIT-003"):
            self.try_pull().expect_ok()

    def verify(self) -> None:
        self.run("fsck", "--strict", "--no-dangling")

    def commit(self, changes: Changes, message: str = "Update the notes", *options: str) -> str:
        """Commit `changes`, with whatever else is in the work tree, and return the sha."""
        for path, content in changes.items():
            if content is None:
                self.run("rm", "--quiet", "--", path)
            elif isinstance(content, Entry):
                self._stage(path, content)
            else:
                self._program.write(self.folder, path, as_bytes(content))
        self.run("add", "--all")
        self.run("commit", "--quiet", "--allow-empty", "--message", message, *options)
        return self.sha()

    def _stage(self, path: str, entry: Entry) -> None:
        """Through the index, since a work tree here holds no links."""
        if entry.mode != SUBMODULE:
            self._program.write(self.folder, path, entry.content)
            self.run("hash-object", "-w", "--", path)
        self.run("update-index", "--add", "--cacheinfo", f"{entry.mode},{entry.sha},{path}")
        self.run("checkout-index", "--force", "--", path)

    def switch(self, branch: str, *, start: str | None = None) -> None:
        """Check out `branch`, first creating it at `start` if that is given."""
        self.run("switch", "--quiet", *(["--create", branch, start] if start else [branch]))

    @property
    def branch(self) -> str:
        return self.run("symbolic-ref", "--short", "HEAD")

    def sha(self, revision: str = "HEAD") -> str:
        return self.run("rev-parse", "--verify", revision)

    def log(self, revisions: str = "HEAD") -> list[Commit]:
        """Newest first. Empty while the branch has no commit."""
        fields = "--format=%H%n%P%n%an <%ae>%n%B"
        entries = self.run("log", "-z", "--topo-order", "--ignore-missing", fields, revisions, "--")
        records = (entry.split("\n", 3) for entry in entries.split("\0") if entry)
        return [Commit(s, tuple(p.split()), who, text.strip()) for s, p, who, text in records]

    def entries(self, revision: str = "HEAD") -> dict[str, Entry]:
        """All that a commit holds, by path, exactly as stored."""
        listing = self.run("ls-tree", "-r", "-z", revision).split("\0")
        rows = [row.replace("\t", " ", 1).split(" ", 3) for row in listing if row]
        wanted = "".join(f"{sha}\n" for _, kind, sha, _ in rows if kind == "blob").encode()
        batch = self.try_local("cat-file", "--batch", stdin=wanted)
        stream, found = BytesIO(batch.expect_ok().output), {}
        for mode, kind, sha, path in rows:
            content = sha.encode()
            if kind == "blob":
                size = int(stream.readline().split()[2])
                content = stream.read(size + 1)[:size]
            found[path] = Entry(mode, content)
        return found

    def files(self, revision: str = "HEAD") -> dict[str, bytes]:
        return {path: entry.content for path, entry in self.entries(revision).items()}

    def texts(self, revision: str = "HEAD") -> dict[str, str]:
        return {path: data.decode(errors="replace") for path, data in self.files(revision).items()}
