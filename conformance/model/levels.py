"""Levels of access to a repository."""

from enum import IntEnum


class Level(IntEnum):
    NONE = 0
    READ = 1
    WRITE = 2
    ADMIN = 3

    @property
    def word(self) -> str:
        """The name that ClawMem's clients send."""
        return self.name.lower()

    @property
    def github_word(self) -> str:
        return ("none", "pull", "push", "admin")[self]

    @classmethod
    def called(cls, word: str) -> "Level":
        """By a name of either vocabulary."""
        names = {name: level for level in cls for name in (level.word, level.github_word)}
        return {**names, "triage": cls.READ, "maintain": cls.WRITE}[word]
