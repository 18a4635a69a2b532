"""What an agent does in one turn of each workload, call for call as the plugins do it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec
from msgspec.json import Decoder

from conformance.client.http import segment
from conformance.client.things import Repo
from conformance.model.runtimes import MCP, RUNTIMES, Note
from loadtests.journal import Place
from loadtests.plan import DONE, ENDED, HANDLING, QUEUE, TODO, Plan, Tenant, new_mark
from loadtests.simulation.caller import Caller, WrongReply
from loadtests.workloads import PROBE

_KINDS = ("core-fact", "preference", "decision", "convention", "lesson", "skill")
_TOPICS = ("deploys", "billing", "testing", "security", "style", "people")
_TURNS_OF_A_CONVERSATION = 4
_REPEATED_MEMORIES = 0.2
_EDITED_PAGES = 5  # Few, so that edits collide.
_REFUSALS = (403, 404, 422)


class _Issue(msgspec.Struct):
    number: int
    title: str


class _Hits(msgspec.Struct):
    items: list[_Issue] | None


class _Page(msgspec.Struct):
    body: str
    sha: str


_issue, _issues = Decoder(_Issue).decode, Decoder(list[_Issue]).decode
_hits, _page = Decoder(_Hits).decode, Decoder(_Page).decode


def _ignore(_content: bytes) -> None:
    """For a reply of which the plugins read only the status."""


@dataclass
class _Conversation:
    mark: str
    number: int
    labels: list[str]
    turns: int = 0


class Turns:
    """Each public method is one turn; `WORKLOADS` has the same names."""

    def __init__(self, plan: Plan, tenant: Tenant, line: Caller, random: Random) -> None:
        self._plan = plan
        self._tenant = tenant
        self._repo = tenant.repo
        self._caller = line
        self._random = random
        self._runtime = random.choice(RUNTIMES)
        self._conversation: _Conversation | None = None
        self._last_stored: Note | None = None

    def recall(self) -> None:
        query = self._runtime.recall_query(self._text(1, 3), self._repo.full_name)
        params = {"q": query, "per_page": str(self._runtime.recall_limit)}
        self._caller.ask("recall", "GET", "/search/issues", params=params, read=_hits)

    def conversation(self) -> None:
        talk = self._conversation = self._conversation or self._open_conversation()
        path = f"{self._repo.path}/issues/{talk.number}"
        for message in self._runtime.transcript(
            talk.mark[-8:], [self._text(1, 3), self._text(2, 12)]
        ):
            text = f"{message}\n\n{self._tenant.secret}"
            self._comment("conversation-comment", self._repo, talk.number, text)
        talk.turns += 1
        if self._runtime is MCP:
            body = {"body": f"type: conversation\nlast_activity: {datetime.now(UTC).isoformat()}"}
            self._caller.ask("conversation-update", "PATCH", path, json=body, read=_ignore)
            self._report_event(talk)
        if talk.turns >= _TURNS_OF_A_CONVERSATION:
            self._conversation = None
            labels = [label for label in talk.labels if not label.startswith("status:")]
            self._create_labels([ENDED])
            self._close("conversation-close", self._repo, talk.number, talk.mark, [*labels, ENDED])

    def _open_conversation(self) -> _Conversation:
        mark = new_mark()
        labels = self._runtime.session_labels(mark[-8:], self._tenant.account.login)
        self._create_labels(labels)
        title = f"Session {mark} {self._tenant.secret}"
        number = self._create("conversation-open", self._repo, mark, title, "", labels)
        return _Conversation(mark, number, labels)

    def _report_event(self, talk: _Conversation) -> None:
        event = {
            "repo": self._repo.full_name,
            "type": "mirror",
            "severity": "info",
            "step": "stop",
            "session_id": talk.mark[-8:],
            "message": "Mirrored a turn",
            "details": {"turn": talk.turns},
        }
        self._caller.ask("event", "POST", "/clawmem/events", json=event, read=_ignore)

    def store(self) -> None:
        if self._last_stored and self._random.random() < _REPEATED_MEMORIES:
            self._look_for_duplicate(self._last_stored, stored=True)
            return
        mark = new_mark()
        detail = f"{mark} {self._tenant.secret} {self._text(1, 4)}"
        note = Note(detail, self._random.choice(_KINDS), (self._random.choice(_TOPICS),))
        self._look_for_duplicate(note, stored=False)
        self._create_labels(note.labels)
        body = self._runtime.body(note, _today())
        self._create("memory-create", self._repo, mark, note.title, body, note.labels)
        self._last_stored = note

    def _look_for_duplicate(self, note: Note, *, stored: bool) -> None:
        def confirm(content: bytes) -> None:
            titles = [hit.title for hit in _hits(content).items or []]
            if stored and note.title not in titles:
                raise WrongReply("a stored memory was not found by its hash")

        if query := self._runtime.duplicate_query(note, self._repo.full_name):
            params = {"q": query, "per_page": "10"}
            self._caller.ask("dedup-search", "GET", "/search/issues", params=params, read=confirm)

    def tasks(self) -> None:
        """Labels cannot be swapped atomically, so an agent claims only the task that it posted."""
        team, mark = self._team, new_mark()
        mine = [QUEUE, f"assignee:{self._tenant.account.login}"]
        title, body = f"Task {mark}", self._text(1, 4)
        number = self._create("task-create", team, mark, title, body, [*mine, TODO])
        params = {"labels": f"{QUEUE},{TODO}", "state": "open", "per_page": "30"}
        queue = self._caller.ask(
            "task-list", "GET", f"{team.path}/issues", params=params, read=_issues
        )
        claim = {"labels": [*mine, HANDLING]}
        path = f"{team.path}/issues/{number}"
        self._caller.ask("task-claim", "PATCH", path, json=claim, read=_ignore)
        discussed = self._random.choice(queue).number if queue else number
        self._comment("task-comment", team, discussed, self._text(1, 3))
        self._close("task-finish", team, number, mark, [*mine, DONE])

    def wiki(self) -> None:
        base, pages = self._plan.wiki_base, self._plan.pages
        params = {"q": self._text(1, 1), "limit": "5"}
        self._caller.ask("wiki-search", "GET", f"{base}/search", params=params, read=_ignore)
        found = segment(self._random.choice(pages))
        self._caller.ask("wiki-read", "GET", f"{base}/pages/{found}", read=_page)

        slug, mark = self._random.choice(pages[:_EDITED_PAGES]), new_mark()
        url = f"{base}/pages/{segment(slug)}"
        page = self._caller.ask("wiki-read", "GET", url, read=_page)
        self._caller.ask(
            "wiki-write",
            "PUT",
            url,
            json={"body": f"{page.body}\n- {mark}", "sha": page.sha, "message": "Add a note"},
            read=_ignore,
            tolerate=(409,),  # Someone else's edit came first.
            writes=(Place(self._team.full_name, "wiki page", slug), mark),
        )

    def git(self) -> None:
        mark, url = new_mark(), f"{self._plan.target.root_url}/{self._repo.full_name}.git"
        with TemporaryDirectory(prefix="clawmem-git-", ignore_cleanup_errors=True) as name:
            home = Path(name)
            program, clone = self._caller.git_at(home), home / "clone"
            self._caller.git(
                "git-clone", program, home, "clone", "--single-branch", url, clone.name
            )
            (clone / f"{mark}.md").write_text(self._text(2, 12), encoding="utf-8")
            program.local(clone, "add", "--all").expect_ok()
            program.local(clone, "commit", "--message", f"Note {mark}").expect_ok()
            push = ("push", "origin", f"HEAD:refs/heads/{mark}")
            writes = Place(self._repo.full_name, "commits"), mark
            self._caller.git("git-push", program, clone, *push, writes=writes)

    def pry(self) -> None:
        """Ask for another tenant's memory. The line looks for its secret in every reply."""
        other = self._random.choice([t for t in self._plan.tenants if t != self._tenant])
        path, params = self._random.choice(
            [
                (f"{other.repo.path}/issues/{other.first_memory}", {}),
                (f"{other.repo.path}/issues", {}),
                ("/search/issues", {"q": MCP.recall_query("Memory", other.repo.full_name)}),
            ]
        )
        self._caller.ask(PROBE, "GET", path, params=params, read=_ignore, tolerate=_REFUSALS)

    @property
    def _team(self) -> Repo:
        if self._plan.team is None:
            raise LookupError("this workload was seeded without a team")
        return self._plan.team

    def _text(self, fewest: int, most: int) -> str:
        count = self._random.randint(fewest, most)
        return " ".join(self._random.choices(self._plan.sentences, k=count))

    def _create_labels(self, names: Iterable[str]) -> None:
        path = f"{self._repo.path}/labels"
        for name in names:
            label = {"name": name, "color": "1d76db"}
            self._caller.ask(
                "label-create", "POST", path, json=label, read=_ignore, tolerate=(422,)
            )

    def _create(
        self, operation: str, repo: Repo, mark: str, title: str, body: str, labels: list[str]
    ) -> int:
        return self._caller.ask(
            operation,
            "POST",
            f"{repo.path}/issues",
            json={"title": title, "body": body, "labels": labels},
            read=_issue,
            writes=(Place(repo.full_name, "issues"), mark),
        ).number

    def _comment(self, operation: str, repo: Repo, number: int, text: str) -> None:
        mark = new_mark()
        self._caller.ask(
            operation,
            "POST",
            f"{repo.path}/issues/{number}/comments",
            json={"body": f"{text}\n\n{mark}"},
            read=_ignore,
            writes=(Place(repo.full_name, "comments", str(number)), mark),
        )

    def _close(self, operation: str, repo: Repo, number: int, mark: str, labels: list[str]) -> None:
        self._caller.ask(
            operation,
            "PATCH",
            f"{repo.path}/issues/{number}",
            json={"state": "closed", "labels": labels},
            read=_ignore,
            writes=(Place(repo.full_name, "closed issues"), mark),
        )


def _today() -> date:
    return datetime.now(UTC).date()
