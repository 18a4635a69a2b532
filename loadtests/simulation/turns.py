"""What an agent does in one turn of each workload, call for call as the plugins do it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from math import inf
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from conformance.client.http import segment
from conformance.client.things import Repo
from conformance.model.runtimes import MCP, RUNTIMES, Note
from loadtests.journal import Place
from loadtests.plan import DONE, ENDED, HANDLING, QUEUE, TODO, Memory, Page, new_mark
from loadtests.simulation import answers, searchable
from loadtests.simulation.answers import accepted
from loadtests.simulation.caller import REFUSALS, Caller
from loadtests.simulation.revocation import grant_and_revoke
from loadtests.workloads import PROBE

_KINDS = ("core-fact", "preference", "decision", "convention", "lesson", "skill")
_TOPICS = ("deploys", "billing", "testing", "security", "style", "people")
_TURNS_OF_A_CONVERSATION = 4
_REPEATED_MEMORIES = 0.2
_MOST_MEMORIES_KEPT = 200
_TASKS_LISTED = 30
_PAGES_FOUND = 5


@dataclass
class _Conversation:
    mark: str
    number: int
    labels: list[str]
    turns: int = 0


class Turns:
    """Each public method is one turn; `WORKLOADS` has the same names."""

    def __init__(self, caller: Caller, random: Random) -> None:
        self._caller = caller
        self._run = caller.run
        self._plan = caller.run.plan
        self._tenant = caller.tenant
        self._repo = caller.tenant.repo
        self._known = caller.run.knowledge[caller.tenant.account.login]
        self._random = random
        self._runtime = random.choice(RUNTIMES)
        self._conversation: _Conversation | None = None
        self._last_stored: tuple[Note, Memory] | None = None

    def recall(self) -> None:
        memory, limit = self._memory_owed(), self._runtime.recall_limit

        def search(words: str, crowd: float) -> bool:
            query = self._runtime.recall_query(words, self._repo.full_name)
            params = {"q": query, "per_page": str(limit)}
            read = partial(answers.recalled, memory, crowd)
            return self._caller.ask("recall", "GET", "/search/issues", params=params, read=read)

        _find(memory, limit, search)

    def _memory_owed(self) -> Memory:
        if self._known.stored and self._random.getrandbits(1):
            memory, owed_at = self._random.choice(self._known.stored)
            if owed_at < self._run.elapsed:
                return memory
        return self._random.choice(self._tenant.memories)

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
            self._caller.ask("conversation-update", "PATCH", path, json=body, read=accepted)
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
        self._caller.ask("event", "POST", "/clawmem/events", json=event, read=accepted)

    def store(self) -> None:
        if self._last_stored and self._random.random() < _REPEATED_MEMORIES:
            note, memory = self._last_stored
            self._look_for_duplicate(note, partial(answers.recalled, memory, inf))
            return
        memory = Memory(new_mark(), self._text(1, 4))
        detail = f"{self._tenant.secret} {memory.mark} {memory.text}"
        note = Note(detail, self._random.choice(_KINDS), (self._random.choice(_TOPICS),))
        self._look_for_duplicate(note, partial(answers.has_memory, memory))
        self._create_labels(note.labels)
        body = self._runtime.body(note, _today())
        self._create("memory-create", self._repo, memory.mark, note.title, body, note.labels)
        self._last_stored = note, memory
        searchable.watch(self._run, self._tenant, memory)
        if len(self._known.stored) < _MOST_MEMORIES_KEPT:
            self._known.stored.append((memory, self._run.elapsed + self._plan.target.patience.lag))

    def _look_for_duplicate(self, note: Note, read: Callable[[answers.Reply], bool]) -> None:
        if query := self._runtime.duplicate_query(note, self._repo.full_name):
            params = {"q": query, "per_page": "10"}
            self._caller.ask("dedup-search", "GET", "/search/issues", params=params, read=read)

    def tasks(self) -> None:
        """Labels cannot be swapped atomically, so an agent claims only the task that it posted."""
        team, mark = self._team, new_mark()
        mine = [QUEUE, f"assignee:{self._tenant.account.login}"]
        title, body = f"Task {mark}", self._text(1, 4)
        number = self._create("task-create", team, mark, title, body, [*mine, TODO])
        params = {"labels": f"{QUEUE},{TODO}", "state": "open", "per_page": str(_TASKS_LISTED)}
        claimed_at, now = self._known.claimed_at, self._run.elapsed
        read = partial(answers.waiting_tasks, number, claimed_at, now, _TASKS_LISTED)
        path = f"{team.path}/issues"
        queue = self._caller.ask("task-list", "GET", path, params=params, read=read)
        claim = {"labels": [*mine, HANDLING]}
        self._caller.ask("task-claim", "PATCH", f"{path}/{number}", json=claim, read=accepted)
        claimed_at[number] = self._run.elapsed
        self._comment("task-comment", team, self._random.choice(queue), self._text(1, 3))
        self._close("task-finish", team, number, mark, [*mine, DONE])

    def wiki(self) -> None:
        sought = self._random.choice(self._plan.settled_pages)

        def search(words: str, crowd: float) -> bool:
            url, params = f"{self._plan.wiki_base}/search", {"q": words, "limit": str(_PAGES_FOUND)}
            read = partial(answers.page_found, sought.slug, crowd)
            return self._caller.ask("wiki-search", "GET", url, params=params, read=read)

        _find(sought, _PAGES_FOUND, search)
        self._read_page(sought)

        page, mark = self._random.choice(self._plan.edited_pages), new_mark()
        before = self._read_page(page)
        if self._caller.ask(
            "wiki-write",
            "PUT",
            self._url_of(page),
            json={"body": f"{before.body}\n- {mark}", "sha": before.sha, "message": "Add a note"},
            read=accepted,
            tolerate=(409,),  # Someone else's edit came first.
            writes=(Place(self._team.full_name, "wiki page", page.slug), mark),
        ):
            self._known.last_edits[page.slug] = mark
            self._read_page(page)

    def _read_page(self, page: Page) -> answers.PageContent:
        owed = (page.mark, page.text, self._known.last_edits.get(page.slug, page.mark))
        read = partial(answers.page_with, page.slug, owed)
        return self._caller.ask("wiki-read", "GET", self._url_of(page), read=read)

    def _url_of(self, page: Page) -> str:
        return f"{self._plan.wiki_base}/pages/{segment(page.slug)}"

    def git(self) -> None:
        """Clones the account's last branch, and pushes another in which its note is replaced."""
        mark, url = new_mark(), f"{self._plan.target.root_url}/{self._repo.full_name}.git"
        last = self._known.last_push
        notes, branch = ([f"{last}.md"], [f"--branch={last}"]) if last else ([], [])
        with TemporaryDirectory(prefix="clawmem-git-", ignore_cleanup_errors=True) as name:
            home = Path(name)
            program, clone = self._caller.git_at(home), home / "clone"
            check = partial(answers.clone_with, clone, [*self._plan.files, *notes])
            arguments = ("clone", "--single-branch", *branch, url, clone.name)
            self._caller.git("git-clone", program, home, *arguments, check=check)
            for note in notes:
                (clone / note).unlink()
            (clone / f"{mark}.md").write_text(self._text(2, 12), encoding="utf-8")
            program.local(clone, "add", "--all").expect_ok()
            # As a child of the last push, it would keep that commit alive if its branch were lost.
            amend = ["--amend"] if last else []
            program.local(clone, "commit", *amend, "--message", f"Note {mark}").expect_ok()
            push = ("push", "origin", f"HEAD:refs/heads/{mark}")
            writes = Place(self._repo.full_name, "commits"), mark
            self._caller.git("git-push", program, clone, *push, writes=writes)
            self._known.last_push = mark

    def access(self) -> None:
        grant_and_revoke(self._run, self._tenant, self._random)

    def probe_isolation(self) -> None:
        """Ask for another tenant's memory. The caller looks for its secret in every reply."""
        first, second = self._random.sample(self._plan.tenants, 2)
        other = second if first is self._tenant else first
        path, params = self._random.choice(
            [
                (f"{other.repo.path}/issues/{other.first_memory}", {}),
                (f"{other.repo.path}/issues", {}),
                ("/search/issues", {"q": MCP.recall_query("Memory", other.repo.full_name)}),
            ]
        )
        self._caller.ask(PROBE, "GET", path, params=params, read=accepted, tolerate=REFUSALS)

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
                "label-create", "POST", path, json=label, read=accepted, tolerate=(422,)
            )

    def _create(
        self, operation: str, repo: Repo, mark: str, title: str, body: str, labels: list[str]
    ) -> int:
        return self._caller.ask(
            operation,
            "POST",
            f"{repo.path}/issues",
            json={"title": title, "body": body, "labels": labels},
            read=partial(answers.created, title),
            writes=(Place(repo.full_name, "issues"), mark),
        )

    def _comment(self, operation: str, repo: Repo, number: int, text: str) -> None:
        mark = new_mark()
        self._caller.ask(
            operation,
            "POST",
            f"{repo.path}/issues/{number}/comments",
            json={"body": f"{text}\n\n{mark}"},
            read=accepted,
            writes=(Place(repo.full_name, "comments", str(number)), mark),
        )

    def _close(self, operation: str, repo: Repo, number: int, mark: str, labels: list[str]) -> None:
        self._caller.ask(
            operation,
            "PATCH",
            f"{repo.path}/issues/{number}",
            json={"state": "closed", "labels": labels},
            read=accepted,
            writes=(Place(repo.full_name, "closed issues"), mark),
        )


def _find(sought: Memory, limit: int, search: Callable[[str, float], bool]) -> None:
    """With a whole prompt and, if other hits fill that page, with the one word that is unique."""
    if not search(f"{sought.mark} {sought.text}", limit):
        search(sought.mark, inf)


def _today() -> date:
    return datetime.now(UTC).date()
