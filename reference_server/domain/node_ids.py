"""Global ids in GitHub's style: a prefix for the type, then an opaque key."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from enum import StrEnum
from functools import lru_cache
from typing import ClassVar

from msgspec import Struct

from reference_server.domain.errors import NotFound

_KEY_BYTES = 6
_NODE_ID = re.compile(r"([A-Z]+)_kw([A-Za-z0-9_-]{8})")


class Node(StrEnum):
    USER = "U"
    ORGANIZATION = "O"
    TEAM = "T"
    REPOSITORY = "R"
    ISSUE = "I"
    PULL_REQUEST = "PR"  # Keyed by the id of its issue.
    REVIEW = "PRR"
    COMMENT = "IC"
    EVENT = "IE"
    LABEL = "LA"
    MILESTONE = "MI"
    REPOSITORY_INVITATION = "RI"
    ORGANIZATION_INVITATION = "OI"


@lru_cache(maxsize=8192)
def node_id(kind: Node, key: int) -> str:
    return f"{kind}_kw{urlsafe_b64encode(key.to_bytes(_KEY_BYTES)).decode()}"


def parse_node_id(text: str) -> tuple[Node, int]:
    match = _NODE_ID.fullmatch(text)
    if not match or match[1] not in list(Node):
        raise NotFound(f"Could not resolve to a node with the global id of '{text}'")
    return Node(match[1]), int.from_bytes(urlsafe_b64decode(match[2]))


class Identified(Struct, frozen=True):
    """Something that has a global id."""

    node: ClassVar[Node]
    id: int

    @property
    def node_id(self) -> str:
        return node_id(self.node, self.id)
