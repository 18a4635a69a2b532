"""Branches and commits."""

from datetime import UTC

from reference_server.domain.git.objects import BRANCHES, Signature
from reference_server.domain.repos import Repo
from reference_server.protocols.caller import context
from reference_server.protocols.graphql.connections import at_hand
from reference_server.protocols.graphql.fields import Fields
from reference_server.services.nodes import git_nodes


def branch(repo: Repo, name: str) -> git_nodes.Ref | None:
    return git_nodes.ref(context(), repo, BRANCHES + name)


def _instant(signature: Signature) -> str:
    return signature.at.astimezone(UTC).isoformat().replace("+00:00", "Z")


Fields("Repository").define(
    is_empty=lambda it: git_nodes.is_empty(context(), it),
    default_branch_ref=lambda it: branch(it, it.default_branch),
    ref=lambda it, qualified_name: git_nodes.ref(context(), it, qualified_name),
)
Fields("Ref").define(target=lambda it: git_nodes.commit(context(), it.repo, it.sha))
Fields("Commit").define(
    oid=lambda it: it.sha,
    message=lambda it: it.message.rstrip("\n"),
    message_headline=lambda it: it.message.partition("\n")[0],
    message_body=lambda it: it.message.partition("\n")[2].strip("\n"),
    authored_date=lambda it: _instant(it.author),
    committed_date=lambda it: _instant(it.committer),
    authors=lambda it, **paging: at_hand([it.author], paging),
)
