"""Organizations, their memberships and their teams."""

from urllib.parse import quote

from reference_server.domain.accounts import Account
from reference_server.domain.orgs import Membership, OrgInvitation, OrgProfile, Team
from reference_server.domain.repos import Level, Repo
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render import repos
from reference_server.protocols.rest.render.accounts import permissions, user
from reference_server.protocols.rest.render.sharing import role
from reference_server.protocols.rest.replies import Json
from reference_server.services.orgs.teams import TeamMembership

_GITHUB_WORDS = {Level.READ: "pull", Level.WRITE: "push", Level.ADMIN: "admin"}


def org(site: Site, it: Account) -> Json:
    url = f"{site.api}/orgs/{it.login}"
    return {
        "login": it.login,
        "id": it.id,
        "node_id": it.node_id,
        "name": it.name or it.login,
        "description": it.description,
        "url": url,
        "html_url": f"{site.web}/{it.login}",
        "avatar_url": user(site, it)["avatar_url"],
        **{f"{part}_url": f"{url}/{part}" for part in ("repos", "events", "hooks", "issues")},
        "members_url": f"{url}/members{{/member}}",
        "public_members_url": f"{url}/public_members{{/member}}",
    }


def profile(site: Site, it: OrgProfile) -> Json:
    level = it.default_level
    return {
        **org(site, it.account),
        **({} if level is None else {"default_repository_permission": level.word}),
        **dict.fromkeys(("has_organization_projects", "has_repository_projects"), False),
        **dict.fromkeys(("public_gists", "followers", "following"), 0),
        "type": "Organization",
        "public_repos": it.public_repos,
        "created_at": it.account.created_at,
        "updated_at": it.account.updated_at,
        "archived_at": None,
    }


def membership(site: Site, it: Membership) -> Json:
    organization = org(site, it.org)
    return {
        "url": f"{organization['url']}/memberships/{it.user.login}",
        "state": it.state,
        "role": it.role,
        "organization_url": organization["url"],
        "organization": organization,
        "user": user(site, it.user),
    }


def invitation(site: Site, it: OrgInvitation) -> Json:
    organization = org(site, it.org)
    return {
        "id": it.id,
        "node_id": it.node_id,
        "login": it.invitee.login,
        "email": None,
        "role": "admin" if it.role == "admin" else "direct_member",
        "organization": organization,
        "invitee": user(site, it.invitee),
        "inviter": user(site, it.inviter),
        "team_ids": list(it.teams),
        "team_count": len(it.teams),
        "invitation_teams_url": f"{organization['url']}/invitations/{it.id}/teams",
        "created_at": it.created_at,
        "expires_at": it.expires_at,
    }


def team(site: Site, it: Team) -> Json:
    url = _team_url(site, it)
    return {
        "id": it.id,
        "node_id": it.node_id,
        "url": url,
        "html_url": f"{site.web}/orgs/{it.org.login}/teams/{quote(it.slug)}",
        "members_url": f"{url}/members{{/member}}",
        "repositories_url": f"{url}/repos",
        "name": it.name,
        "slug": it.slug,
        "description": it.description,
        "privacy": it.privacy,
        "permission": "pull",
        "type": "organization",
        "parent": None,
        "members_count": it.members_count,
        "repos_count": it.repos_count,
        "organization": profile(site, OrgProfile(it.org, it.org_public_repos, None)),
        "created_at": it.created_at,
        "updated_at": it.updated_at,
    }


def team_membership(site: Site, it: TeamMembership) -> Json:
    url = f"{_team_url(site, it.team)}/memberships/{it.user.login}"
    return {"url": url, "role": it.role, "state": it.state}


def granted_repo(site: Site, grant: tuple[Repo, Level]) -> Json:
    """A repository with a team's level in it, in place of the caller's."""
    return repos.repo(site, grant[0]) | role(grant[1])


def granted_team(site: Site, grant: tuple[Team, Level]) -> Json:
    it, level = grant
    return team(site, it) | {"permission": _GITHUB_WORDS[level], "permissions": permissions(level)}


def _team_url(site: Site, it: Team) -> str:
    return f"{site.api}/orgs/{it.org.login}/teams/{quote(it.slug)}"
