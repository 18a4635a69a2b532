"""Creating repositories, and changing their labels."""

from reference_server.domain.errors import Forbidden
from reference_server.domain.inputs import parse
from reference_server.domain.node_ids import Node
from reference_server.protocols.caller import context
from reference_server.protocols.graphql.fields import Input, Payload, mutation, present, renamed
from reference_server.protocols.graphql.nodes import require
from reference_server.services.issues import labels
from reference_server.services.nodes.loaders import InRepo
from reference_server.services.repos import repos


@mutation
def create_repository(sent: Input) -> Payload:
    ctx = context()
    owner = require(sent.get("owner_id") or ctx.user.node_id, Node.USER, Node.ORGANIZATION)
    if not owner.is_org and owner.id != ctx.user.id:
        raise Forbidden(f"Only {owner.login} can create a repository for {owner.login}")
    fields = renamed(
        sent, homepage="homepage_url", has_issues="has_issues_enabled", has_wiki="has_wiki_enabled"
    )
    fields = present(sent | fields) | {"visibility": sent["visibility"].lower()}
    draft = parse(fields, repos.NewRepo, "Repository")
    return {"repository": repos.create(ctx, draft, owner.login if owner.is_org else None)}


@mutation
def create_label(sent: Input) -> Payload:
    repo = require(sent["repository_id"], Node.REPOSITORY)
    draft = parse(sent, labels.NewLabel, "Label")
    return {"label": InRepo(*labels.create(context(), repo.id, draft))}


@mutation
def update_label(sent: Input) -> Payload:
    label = require(sent["id"], Node.LABEL)
    changes = present(sent) | renamed(sent, description="description")
    edited = labels.edit(
        context(), label.repo.id, label.item.name, parse(changes, labels.LabelChanges, "Label")
    )
    return {"label": InRepo(*edited)}


@mutation
def delete_label(sent: Input) -> Payload:
    label = require(sent["id"], Node.LABEL)
    labels.delete(context(), label.repo.id, label.item.name)
    return {}
