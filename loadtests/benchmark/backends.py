"""The calls that the benchmark makes, in GitHub's dialect and in Gitea's."""

import time
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import cache
from http.client import HTTPConnection
from itertools import cycle
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec

from conformance.errors import CannotJudge
from loadtests.benchmark.corpus import KINDS, Memory
from loadtests.benchmark.servers import HOST, Server

PAGE_SIZE = 30
_REPLY_SECONDS = 120
_IDLE_SECONDS = 1  # No server closes a connection sooner.


class Call(NamedTuple):
    method: str
    path: str
    body: object = None

    @property
    def content(self) -> bytes:
        return b"" if self.body is None else msgspec.json.encode(self.body)


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise CannotJudge(otherwise)


class Backend:
    """One user of one server. Its client is a bare one, so that a time is mostly the server's."""

    keeps_git = True

    def __init__(self, name: str, server: Server, login: str, tokens: Sequence[str]) -> None:
        self.name, self.server, self.login, self.tokens = name, server, login, tokens
        self._next_token = cycle(tokens).__next__
        self._connection = HTTPConnection(HOST, server.port, timeout=_REPLY_SECONDS)
        self._last_used = 0.0

    def close(self) -> None:
        self._connection.close()

    def headers(self) -> dict[str, str]:
        signature = {"Authorization": f"token {self._next_token()}"} if self.tokens[0] else {}
        return {"Content-Type": "application/json", **signature}

    def timed(self, call: Call) -> tuple[Any, float]:
        """The JSON of the reply, which must be a success, and the seconds that it took."""
        began = time.perf_counter()
        if began - self._last_used > _IDLE_SECONDS:
            self.close()
        target = self.server.prefix + call.path
        self._connection.request(call.method, target, call.content or None, self.headers())
        reply = self._connection.getresponse()
        content = reply.read()
        self._last_used = time.perf_counter()
        if reply.status >= 300:
            raise CannotJudge(
                f"{self.name}: {call.method} {target}: {reply.status} {content!r:.200}"
            )
        return msgspec.json.decode(content), self._last_used - began

    def send(self, call: Call) -> Any:
        return self.timed(call)[0]

    def path(self, repo: str) -> str:
        return f"/repos/{self.login}/{repo}"

    def git_url(self, repo: str) -> str:
        return f"http://{self.login}:{self.tokens[0]}@{HOST}:{self.server.port}/{self.login}/{repo}.git"

    def add_repo(self, repo: str) -> None:
        settings = {"name": repo, "private": True, "default_branch": "master"}
        self.send(Call("POST", "/user/repos", settings))

    def add_memories(self, repo: str, memories: Sequence[Memory]) -> None:
        """Make a repository with every kind's label, and these as its issues."""
        self.add_repo(repo)
        for kind in KINDS:
            label = {"name": f"kind:{kind}", "color": "1d76db"}
            self.send(Call("POST", f"{self.path(repo)}/labels", label))
        for memory in memories:
            self.send(self.create(repo, memory))

    def get(self, repo: str, number: int) -> Call:
        return Call("GET", f"{self.path(repo)}/issues/{number}")

    def listing(self, repo: str, kind: str) -> Call:
        return self._issues(repo, labels=f"kind:{kind}")

    def newest(self, repo: str) -> Call:
        return self._issues(repo)

    def search(self, repo: str, words: str) -> Call:
        query = {"q": f"{words} repo:{self.login}/{repo} is:issue", "per_page": PAGE_SIZE}
        return Call("GET", f"/search/issues?{urlencode(query)}")

    def create(self, repo: str, memory: Memory) -> Call:
        labels = [self._label(repo, f"kind:{memory.kind}")]
        issue = {"title": memory.title, "body": memory.body, "labels": labels}
        return Call("POST", f"{self.path(repo)}/issues", issue)

    def comment(self, repo: str, number: int, text: str) -> Call:
        return Call("POST", f"{self.path(repo)}/issues/{number}/comments", {"body": text})

    def add_page(self, repo: str, slug: str, text: str) -> Call:
        return Call("PUT", f"{self.path(repo)}/wiki/pages/{slug}", {"body": text})

    def read_page(self, repo: str, slug: str) -> str:
        return str(self.send(Call("GET", f"{self.path(repo)}/wiki/pages/{slug}"))["body"])

    def _issues(self, repo: str, **query: str) -> Call:
        return Call("GET", f"{self.path(repo)}/issues?{urlencode(query | self._paging())}")

    def _paging(self) -> dict[str, str]:
        return {"per_page": str(PAGE_SIZE)}

    def _label(self, repo: str, name: str) -> str | int:
        return name


class EmulatorBackend(Backend):
    keeps_git = False


class GiteaBackend(Backend):
    def __init__(self, name: str, server: Server, login: str, tokens: Sequence[str]) -> None:
        super().__init__(name, server, login, tokens)
        self._labels = cache(lambda repo: self.send(Call("GET", f"{self.path(repo)}/labels")))

    def search(self, repo: str, words: str) -> Call:
        return self._issues(repo, q=words)

    def add_page(self, repo: str, slug: str, text: str) -> Call:
        page = {"title": slug, "content_base64": b64encode(text.encode()).decode()}
        return Call("POST", f"{self.path(repo)}/wiki/new", page)

    def read_page(self, repo: str, slug: str) -> str:
        page = self.send(Call("GET", f"{self.path(repo)}/wiki/page/{slug}"))
        return b64decode(page["content_base64"]).decode()

    def _paging(self) -> dict[str, str]:
        return {"limit": str(PAGE_SIZE), "type": "issues"}

    def _label(self, repo: str, name: str) -> str | int:
        return next(int(label["id"]) for label in self._labels(repo) if label["name"] == name)
