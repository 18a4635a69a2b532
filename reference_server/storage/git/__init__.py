"""Bare Git repositories: reading, committing, merging, and both ends of Smart HTTP."""

from reference_server.storage.git.repository import GitRepository, GitStore

__all__ = ["GitRepository", "GitStore"]
