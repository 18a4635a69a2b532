"""Finding things by their global ids, and telling their types."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from reference_server.domain.accounts import Account
from reference_server.domain.errors import NotFound
from reference_server.domain.issues.issues import Comment
from reference_server.domain.node_ids import Node, parse_node_id
from reference_server.domain.repos import Repo
from reference_server.protocols.caller import context
from reference_server.protocols.graphql.errors import unresolved
from reference_server.services.nodes import loaders
from reference_server.services.nodes.git_nodes import ProposedChange

_NODES: dict[Node, tuple[str, loaders.Loader[Any]]] = {
    Node.USER: ("User", loaders.accounts),
    Node.ORGANIZATION: ("Organization", loaders.accounts),
    Node.REPOSITORY: ("Repository", loaders.repos),
    Node.LABEL: ("Label", loaders.labels),
    Node.MILESTONE: ("Milestone", loaders.milestones),
    Node.ISSUE: ("Issue", loaders.issues),
    Node.COMMENT: ("IssueComment", loaders.comments),
    Node.PULL_REQUEST: ("PullRequest", loaders.issues),
    Node.REVIEW: ("PullRequestReview", loaders.reviews),
}
_RENAMED: dict[type, str] = {
    Repo: "Repository",
    Comment: "IssueComment",
    ProposedChange: "PullRequest",
    loaders.OnPull: "PullRequestReview",
}


def kind_of(value: object) -> str:
    """The name of a value's type in the schema, for any that an interface or a union can hold."""
    if isinstance(value, Account):
        return "Organization" if value.is_org else "User"
    kind = type(value.item if isinstance(value, loaders.InRepo) else value)
    return _RENAMED.get(kind, kind.__name__)


def look_up(ids: Sequence[str], *kinds: Node) -> list[Any]:
    """For each id its node, or `NotFound` if it is hidden or not of one of these kinds."""
    wanted: dict[Node, dict[int, str]] = defaultdict(dict)
    for text in ids:
        with suppress(NotFound):
            kind, key = parse_node_id(text)
            if kind in (kinds or _NODES):
                wanted[kind][key] = text
    found: dict[str, object] = {}
    for kind, texts in wanted.items():
        name, loader = _NODES[kind]
        loaded = loaders.load(context(), loader, list(texts))
        found |= {texts[key]: node for key, node in loaded.items() if kind_of(node) == name}
    return [found.get(it) or unresolved(f"a node with the global id of '{it}'") for it in ids]


def require_all(ids: Sequence[str], *kinds: Node) -> list[Any]:
    nodes = look_up(ids, *kinds)
    for node in nodes:
        if isinstance(node, NotFound):
            raise node
    return nodes


def require(text: str, *kinds: Node) -> Any:
    return require_all([text], *kinds)[0]
