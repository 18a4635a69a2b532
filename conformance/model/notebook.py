"""What a repository's memories should be, after any sequence of changes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Entry:
    subject: str  # The one searchable word of its text.
    body: str
    labels: frozenset[str]
    state: str = "open"
    comments: tuple[str, ...] = ()


@dataclass
class Notebook:
    entries: dict[int, Entry] = field(default_factory=dict)  # By number.

    def rewrite(self, number: int, subject: str, body: str) -> None:
        self.entries[number] = replace(self.entries[number], subject=subject, body=body)

    def toggle_label(self, number: int, label: str) -> None:
        entry = self.entries[number]
        self.entries[number] = replace(entry, labels=entry.labels ^ {label})

    def set_state(self, number: int, state: str) -> None:
        self.entries[number] = replace(self.entries[number], state=state)

    def comment(self, number: int, text: str) -> None:
        entry = self.entries[number]
        self.entries[number] = replace(entry, comments=(*entry.comments, text))

    def matching(
        self, state: str = "all", labels: Iterable[str] = (), subject: str | None = None
    ) -> list[int]:
        wanted = set(labels)
        return [
            number
            for number, entry in self.entries.items()
            if state in ("all", entry.state)
            and wanted <= entry.labels
            and subject in (None, entry.subject)
        ]
