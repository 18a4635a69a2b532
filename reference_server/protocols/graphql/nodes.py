"""Finding things by their global ids, and telling their types."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from reference_server.domain.accounts import Account
from reference_server.domain.errors import NotFound
from reference_server.domain.issues import Comment
from reference_server.domain.node_ids import Node, parse_node_id
from reference_server.domain.repos import Repo
from reference_server.protocols.caller import context
from reference_server.protocols.graphql.errors import unresolved
from reference_server.services import graph
from reference_server.services.graph_git import ProposedChange

_NODES: dict[Node, tuple[str, graph.Loader[Any]]] = {
    Node.USER: ("User", graph.accounts),
    Node.ORGANIZATION: ("Organization", graph.accounts),
    Node.REPOSITORY: ("Repository", graph.repos),
    Node.LABEL: ("Label", graph.labels),
    Node.MILESTONE: ("Milestone", graph.milestones),
    Node.ISSUE: ("Issue", graph.issues),
    Node.COMMENT: ("IssueComment", graph.comments),
    Node.PULL_REQUEST: ("PullRequest", graph.issues),
    Node.REVIEW: ("PullRequestReview", graph.reviews),
}
_RENAMED: dict[type, str] = {
    Repo: "Repository",
    Comment: "IssueComment",
    ProposedChange: "PullRequest",
    graph.OnPull: "PullRequestReview",
}


def kind_of(value: object) -> str:
    """The name of a value's type in the schema, for any that an interface or a union can hold."""
    if isinstance(value, Account):
        return "Organization" if value.is_org else "User"
    kind = type(value.item if isinstance(value, graph.InRepo) else value)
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
        loaded = graph.load(context(), loader, list(texts))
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
