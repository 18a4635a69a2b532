"""Writes of every kind, with a record of those that were acknowledged, and the audit of them."""

import sqlite3
from base64 import b64encode
from contextlib import closing
from itertools import count

from reference_server.storage.store import DATABASE_FILE
from tests.server.agents import Agent, unique
from tests.server.git.program import Git

KINDS = ("issue", "comment", "page", "file", "push")


class Refused(Exception):
    """Holds what the server said."""


class Ledger:
    """Each kind may be written from a thread of its own."""

    def __init__(self, server, folder):
        self.agent, self._git = Agent(server.client), Git(folder)
        self.acknowledged = {kind: [] for kind in KINDS}
        self.follow(server)
        self._thread = self.agent.remember("thread")["number"]
        self._git("init", "--initial-branch=pushed", "work")
        self._work = Git(folder / "work")

    def follow(self, server):
        self.agent.client = server.client
        self._remote = f"{server.url}/{self.agent.repo}".replace("://", f"://x:{self.agent.token}@")

    def write(self, kind, text="text"):
        mark = unique(kind)
        if kind == "push":
            self._push(mark, text)
        else:
            self._send(kind, mark, text)
        self.acknowledged[kind].append(mark)

    def audit(self, data):
        """Every acknowledged write is there exactly once, and the data folder is sound."""
        code = self._git.clone(f"{self._remote}.git", unique("code"), "--mirror")
        wiki = self._git.clone(f"{self._remote}.wiki.git", unique("wiki"), "--mirror")
        found = {
            "issue": [issue["title"] for issue in self._all("issues")],
            "comment": [comment["body"].split()[0] for comment in self._all("issues/comments")],
            "page": [page["slug"] for page in self._all("wiki/pages")],
            "file": code("ls-tree", "--name-only", "main").split(),
            "push": code("ls-tree", "--name-only", "pushed").split(),
        }
        for kind, marks in self.acknowledged.items():
            assert marks, f"no {kind} was written"
            assert [mark for mark in marks if found[kind].count(mark) != 1] == []
        files = wiki("ls-tree", "--name-only", "master").split()
        assert sorted(f"{slug}.md" for slug in found["page"]) == sorted(files)
        recalled = self.agent.get("/search/issues", q=f"issue repo:{self.agent.repo}")
        assert recalled["total_count"] == len(found["issue"]) - 1  # All but the thread.

        with closing(sqlite3.connect(data / DATABASE_FILE)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        repositories = list(data.glob("git/*/*.git"))
        assert len(repositories) == 2
        for path in repositories:
            assert Git(path)("fsck", "--strict", "--no-dangling") == ""

    def _send(self, kind, mark, text):
        file = {"message": mark, "content": b64encode(text.encode()).decode(), "branch": "main"}
        method, path, body = {
            "issue": ("POST", "issues", {"title": mark, "body": text, "labels": ["kept"]}),
            "comment": ("POST", f"issues/{self._thread}/comments", {"body": f"{mark} {text}"}),
            "page": ("PUT", f"wiki/pages/{mark}", {"body": f"{mark} {text}"}),
            "file": ("PUT", f"contents/{mark}", file),
        }[kind]
        reply = self.agent.request(method, f"{self.agent.path}/{path}", json=body)
        if not reply.is_success:
            raise Refused(f"{reply.status_code} {reply.text}")

    def _push(self, mark, text):
        self._work.commit({mark: text})
        pushed = self._work.attempt("push", f"{self._remote}.git", "pushed")
        if pushed.returncode:
            raise Refused(pushed.stderr.decode())

    def _all(self, path):
        for page in count(1):
            items = self.agent.get(f"{self.agent.path}/{path}", page=page, per_page=100)
            if not items:
                return
            yield from items
