"""The measures that need Git: writing to a large wiki, and cloning a long history."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from conformance.errors import CannotJudge
from loadtests.benchmark import corpus
from loadtests.benchmark.backends import Backend, require
from loadtests.benchmark.servers import bare_environment

_WIKI = "wiki"


class History:
    """A local repository in which each commit adds a page."""

    def __init__(self, work: Path, commits: int) -> None:
        self._work, self._source = work, work / "history.git"
        self._git(work, "init", "--bare", str(self._source))
        self._git(self._source, "fast-import", stdin=corpus.history(commits))
        self._git(self._source, "repack", "-adf")
        self._tip = self._git(self._source, "rev-parse", "master")

    def fill_wiki(self, backend: Backend) -> None:
        backend.add_repo(_WIKI)
        backend.send(backend.add_page(_WIKI, "home", "Gitea has no wiki before its first page."))
        self.push_to(backend.git_url(f"{_WIKI}.wiki"))

    def push(self, backend: Backend, repo: str) -> None:
        backend.add_repo(repo)
        self.push_to(backend.git_url(repo))

    def push_to(self, url: str) -> None:
        self._git(self._source, "push", "--force", url, "master")

    def seconds_to_clone(self, backend: Backend, repo: str) -> float:
        """The clone is bare, since checking files out is not the server's work."""
        copy, began = self._work / "clone.git", time.perf_counter()
        self._git(self._work, "clone", "--bare", backend.git_url(repo), str(copy))
        seconds = time.perf_counter() - began
        tip = self._git(copy, "rev-parse", "master")
        require(tip == self._tip, f"{backend.name} sent another history")
        shutil.rmtree(copy)
        return seconds

    def _git(self, folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
        env = bare_environment(self._work) | {"GIT_CONFIG_SYSTEM": os.devnull}
        command = ["git", "-c", "core.fsync=none", *arguments]
        done = subprocess.run(command, cwd=folder, env=env, input=stdin, capture_output=True)
        if done.returncode:
            raise CannotJudge(f"`git {arguments[0]}` failed: {done.stderr.decode()[-300:]}")
        return done.stdout


def seconds_to_add_page(backend: Backend, number: int) -> float:
    slug, text = f"added{number}", corpus.text(f"added {number}")
    _, seconds = backend.timed(backend.add_page(_WIKI, slug, text))
    require(backend.read_page(_WIKI, slug) == text, f"{backend.name} lost the page {slug}")
    return seconds
