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
