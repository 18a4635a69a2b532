"""What a client may ask before it has a token."""

from flask import request

from reference_server.protocols.caller import site
from reference_server.protocols.rest.replies import Json, rate_limit
from reference_server.protocols.rest.routes import Routes, api, ext
from reference_server.protocols.targets import EXT_PREFIX

# gh picks its search syntax by this version of GitHub Enterprise Server.
_INSTALLED_VERSION = "3.11.0"
_SEARCH = "?q={query}{&page,per_page,sort,order}"
_ROOT_LINKS = {
    "current_user_url": "/user",
    "current_user_repositories_url": "/user/repos{?type,page,per_page,sort}",
    "authorizations_url": "/authorizations",
    "code_search_url": f"/search/code{_SEARCH}",
    "commit_search_url": f"/search/commits{_SEARCH}",
    "emails_url": "/user/emails",
    "emojis_url": "/emojis",
    "events_url": "/events",
    "feeds_url": "/feeds",
    "followers_url": "/user/followers",
    "following_url": "/user/following{/target}",
    "gists_url": "/gists{/gist_id}",
    "issue_search_url": f"/search/issues{_SEARCH}",
    "issues_url": "/issues",
    "keys_url": "/user/keys",
    "label_search_url": f"/search/labels{_SEARCH}",
    "notifications_url": "/notifications",
    "openapi_url": "/openapi.json",
    "organization_url": "/orgs/{org}",
    "organization_repositories_url": "/orgs/{org}/repos{?type,page,per_page,sort}",
    "organization_teams_url": "/orgs/{org}/teams",
    "public_gists_url": "/gists/public",
    "rate_limit_url": "/rate_limit",
    "repository_url": "/repos/{owner}/{repo}",
    "repository_search_url": f"/search/repositories{_SEARCH}",
    "starred_url": "/user/starred{/owner}{/repo}",
    "starred_gists_url": "/gists/starred",
    "user_url": "/users/{user}",
    "user_organizations_url": "/user/orgs",
    "user_repositories_url": "/users/{user}/repos{?type,page,per_page,sort}",
    "user_search_url": f"/search/users{_SEARCH}",
}


@Routes(ext).view("GET /")
def root() -> Json:
    bases = site()
    if request.path.startswith(EXT_PREFIX):
        return {
            "api_url": bases.web + EXT_PREFIX,
            "openapi_url": f"{bases.web}{EXT_PREFIX}/openapi.json",
            "github_compatible_api_url": bases.api,
            "github_graphql_url": f"{bases.web}/api/graphql",
        }
    return {
        **{key: bases.api + path for key, path in _ROOT_LINKS.items()},
        "current_user_authorizations_html_url": f"{bases.web}/login",
        "verifiable_password_authentication": False,
    }


@Routes(ext).view("GET /openapi.json")
def get_openapi_document() -> Json:
    from clawmem_openapi import document  # Read when first asked for, not at each start.

    return document()


@Routes(api).view("GET /meta")
def meta() -> Json:
    return {"installed_version": _INSTALLED_VERSION, "verifiable_password_authentication": False}


@Routes(api).view("GET /rate_limit")
def get_rate_limit() -> Json:
    rate = rate_limit()
    return {"resources": dict.fromkeys(("core", "search", "graphql"), rate), "rate": rate}
