"""How each ClawMem plugin writes a memory, a conversation and a search."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from itertools import zip_longest
from textwrap import indent

MEMORY = "type:memory"
CONVERSATION = "type:conversation"
_LONGEST_TITLE = 120


def memory_hash(detail: str) -> str:
    return sha256(detail.strip().encode()).hexdigest()


@dataclass(frozen=True)
class Note:
    """What an agent wants to remember."""

    detail: str
    kind: str = "core-fact"
    topics: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"Memory: {self.detail}".partition("\n")[0][:_LONGEST_TITLE].rstrip()

    @property
    def labels(self) -> list[str]:
        return [MEMORY, f"kind:{self.kind}", *(f"topic:{topic}" for topic in self.topics)]


class Runtime(ABC):
    name: str
    recall_limit: int

    @abstractmethod
    def body(self, note: Note, today: date) -> str: ...

    @abstractmethod
    def duplicate_query(self, note: Note, repo: str) -> str | None:
        """The search that precedes a store, if this plugin deduplicates."""

    @abstractmethod
    def session_labels(self, session: str, login: str) -> list[str]: ...

    @abstractmethod
    def transcript(self, session: str, messages: Sequence[str]) -> list[str]:
        """The comments that mirror `messages`, which alternate from user to assistant."""

    def recall_query(self, prompt: str, repo: str) -> str:
        return f"{prompt} repo:{repo} label:{MEMORY} state:open"


class Mcp(Runtime):
    """The MCP server, and the Claude Code plugin, which shares its code."""

    name = "mcp"
    recall_limit = 5

    def body(self, note: Note, today: date) -> str:
        topics = f"topics: {', '.join(note.topics)}\n" if note.topics else ""
        return (
            f"type: memory\ndate: {today}\nmemory_hash: {memory_hash(note.detail)}\n"
            f"kind: {note.kind}\n{topics}detail: |-\n{indent(note.detail, '  ', lambda _: True)}\n"
        )

    def duplicate_query(self, note: Note, repo: str) -> str:
        return self.recall_query(f'"{memory_hash(note.detail)}"', repo)

    def reference_query(self, reference: str, repo: str) -> str:
        return f'"{reference}" repo:{repo} is:issue label:{MEMORY} state:open'

    def session_labels(self, session: str, login: str) -> list[str]:
        return [CONVERSATION, "status:active", "source:claude-code", f"session:{session}"]

    def transcript(self, session: str, messages: Sequence[str]) -> list[str]:
        return [
            f"role: {_speaker(position)}\nturn: {position // 2 + 1}\n---\n{message}"
            for position, message in enumerate(messages)
        ]


class Hermes(Runtime):
    name = "hermes"
    recall_limit = 15

    def body(self, note: Note, today: date) -> str:
        return f"memory_hash: {memory_hash(note.detail)}\ndate: {today}\ndetail: {note.detail}"

    def duplicate_query(self, note: Note, repo: str) -> str:
        return self.recall_query(memory_hash(note.detail), repo)

    def session_labels(self, session: str, login: str) -> list[str]:
        return [CONVERSATION, "status:active", f"agent:{login}"]

    def transcript(self, session: str, messages: Sequence[str]) -> list[str]:
        return [
            f"**User:**\n{asked}\n\n**Assistant:**\n{answered}"
            for asked, answered in zip_longest(messages[::2], messages[1::2], fillvalue="")
        ]


class OpenClaw(Runtime):
    name = "openclaw"
    recall_limit = 20

    def body(self, note: Note, today: date) -> str:
        return (
            f"## Memory\n\n{note.detail}\n\n"
            f"<!-- clawmem\nschema_version: clawmem/v2\nvalid_from: {today}\nvalid_to:\n-->"
        )

    def duplicate_query(self, note: Note, repo: str) -> None:
        return None

    def recall_query(self, prompt: str, repo: str) -> str:
        return f'{prompt} repo:{repo} is:issue state:open label:"{MEMORY}"'

    def session_labels(self, session: str, login: str) -> list[str]:
        return [CONVERSATION, f"session:{session}", f"agent:{login}"]

    def transcript(self, session: str, messages: Sequence[str]) -> list[str]:
        return [
            f"**{_speaker(position)}**\n\n{message}\n\n<!-- clawmem {session}:{position} -->"
            for position, message in enumerate(messages)
        ]


def _speaker(position: int) -> str:
    return ("user", "assistant")[position % 2]


MCP, HERMES, OPENCLAW = RUNTIMES = (Mcp(), Hermes(), OpenClaw())
