"""What search by meaning needs of a model. `reference_server.embedding` has the models."""

from collections.abc import Mapping, Sequence
from typing import Protocol


class CannotEmbed(Exception):
    """The message is one line for the log, and holds no text of a user and no key."""


class Embedder(Protocol):
    """Safe to share between threads and forked processes. Each method may raise `CannotEmbed`."""

    fingerprint: str  # Equal for models whose vectors can be compared.

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        """One for each text, as it is stored."""

    def similarities(self, prompt: str, vectors: Mapping[int, bytes]) -> dict[int, float]:
        """The cosine of the prompt with each vector. Someone is waiting for it."""
