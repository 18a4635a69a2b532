"""Branches and commits."""

from datetime import UTC

from reference_server.domain.git import BRANCHES, Signature
from reference_server.domain.repos import Repo
from reference_server.protocols.caller import context
from reference_server.protocols.graphql.connections import at_hand
from reference_server.protocols.graphql.fields import Fields
from reference_server.services import graph_git


def branch(repo: Repo, name: str) -> graph_git.Ref | None:
    return graph_git.ref(context(), repo, BRANCHES + name)


def _instant(signature: Signature) -> str:
    return signature.at.astimezone(UTC).isoformat().replace("+00:00", "Z")


Fields("Repository").define(
    is_empty=lambda it: graph_git.is_empty(context(), it),
    default_branch_ref=lambda it: branch(it, it.default_branch),
    ref=lambda it, qualified_name: graph_git.ref(context(), it, qualified_name),
)
Fields("Ref").define(target=lambda it: graph_git.commit(context(), it.repo, it.sha))
Fields("Commit").define(
    oid=lambda it: it.sha,
    message=lambda it: it.message.rstrip("\n"),
    message_headline=lambda it: it.message.partition("\n")[0],
    message_body=lambda it: it.message.partition("\n")[2].strip("\n"),
    authored_date=lambda it: _instant(it.author),
    committed_date=lambda it: _instant(it.committer),
    authors=lambda it, **paging: at_hand([it.author], paging),
)
