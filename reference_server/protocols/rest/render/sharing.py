"""Collaborators, and invitations to repositories."""

from reference_server.domain.accounts import Account
from reference_server.domain.repos import Collaborator, Level, Repo, RepoInvitation
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render import repos
from reference_server.protocols.rest.render.accounts import permissions, user
from reference_server.protocols.rest.replies import Json


def role(level: Level) -> Json:
    return {"role_name": level.word, "permissions": permissions(level)}


def collaborator(site: Site, repo: Repo, it: Collaborator) -> Json:
    return {
        **user(site, it.user),
        **role(it.level),
        "organization_member": it.is_member,
        "outside_collaborator": repo.owner.is_org and not it.is_member,
    }


def outside_collaborator(site: Site, account: Account) -> Json:
    return user(site, account) | {"organization_member": False, "outside_collaborator": True}


def permission(site: Site, account: Account, level: Level) -> Json:
    return {
        "permission": level.word,
        "role_name": level.word,
        "user": user(site, account) | role(level),
    }


def invitation(site: Site, it: RepoInvitation) -> Json:
    return {
        "id": it.id,
        "node_id": it.node_id,
        "url": f"{site.api}/user/repository_invitations/{it.id}",
        "html_url": f"{site.web}/{it.repo.full_name}/invitations",
        "repository": repos.repo(site, it.repo),
        "invitee": user(site, it.invitee),
        "inviter": user(site, it.inviter),
        "permissions": it.level.word,
        "expired": False,
        "created_at": it.created_at,
    }
