"""Users and tokens."""

from functools import lru_cache

from reference_server.domain.accounts import Account, Binding, Token
from reference_server.domain.repos import Level
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.replies import Json
from reference_server.services.accounts.identity import Profile, Registration


@lru_cache(maxsize=1024)
def user(site: Site, account: Account) -> Json:
    """GitHub's simple user. The result is shared: extend it with `|`, never in place."""
    url = f"{site.api}/users/{account.login}"
    return {
        "login": account.login,
        "id": account.id,
        "node_id": account.node_id,
        "avatar_url": f"{site.web}/{account.login}.png",
        "gravatar_id": "",
        "url": url,
        "html_url": f"{site.web}/{account.login}",
        "followers_url": f"{url}/followers",
        "following_url": f"{url}/following{{/other_user}}",
        "gists_url": f"{url}/gists{{/gist_id}}",
        "starred_url": f"{url}/starred{{/owner}}{{/repo}}",
        "subscriptions_url": f"{url}/subscriptions",
        "organizations_url": f"{url}/orgs",
        "repos_url": f"{url}/repos",
        "events_url": f"{url}/events{{/privacy}}",
        "received_events_url": f"{url}/received_events",
        "type": "Organization" if account.is_org else "User",
        "site_admin": False,
        **({} if account.is_org else {"user_kind": account.kind}),
    }


def public_profile(site: Site, profile: Profile) -> Json:
    account = profile.account
    return {
        **user(site, account),
        **dict.fromkeys(("company", "blog", "location", "email", "hireable")),
        **dict.fromkeys(("public_gists", "followers", "following"), 0),
        "user_view_type": "public",
        "name": account.name,
        "bio": account.description,
        "public_repos": profile.public_repos,
        "created_at": account.created_at,
        "updated_at": account.updated_at,
    }


def own_profile(site: Site, profile: Profile) -> Json:
    return {
        **public_profile(site, profile),
        **dict.fromkeys(("private_gists", "disk_usage", "collaborators"), 0),
        "user_view_type": "private",
        "total_private_repos": profile.private_repos,
        "owned_private_repos": profile.private_repos,
        "two_factor_authentication": False,
    }


def token(_: Site, it: Token) -> Json:
    return {
        "id": it.id,
        "name": it.name,
        **({"token": it.secret} if it.secret else {}),
        "created_at": it.created_at,
        "last_used_at": it.last_used_at,
        "expires_at": it.expires_at,
    }


def registration(_: Site, it: Registration) -> Json:
    return {"login": it.agent.login, "token": it.token.secret, "repo_full_name": it.repo.full_name}


def binding(_: Site, it: Binding) -> Json:
    return {"human_user_id": it.human_id, "agent_user_id": it.agent.id, "bound_at": it.bound_at}


def bound_agent(site: Site, it: Binding) -> Json:
    return {"agent": user(site, it.agent), "bound_at": it.bound_at}


def agent_token(site: Site, agent: Account, it: Token) -> Json:
    return {"agent_login": agent.login, "token": token(site, it)}


def permissions(level: Level) -> Json:
    return {
        "admin": level >= Level.ADMIN,
        "maintain": level >= Level.ADMIN,
        "push": level >= Level.WRITE,
        "triage": level >= Level.WRITE,
        "pull": level >= Level.READ,
    }
