"""Repositories."""

from reference_server.domain.repos import Repo
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render.accounts import permissions, user
from reference_server.protocols.rest.replies import Json

_LINKS = {
    "archive_url": "/{archive_format}{/ref}",
    "assignees_url": "/assignees{/user}",
    "blobs_url": "/git/blobs{/sha}",
    "branches_url": "/branches{/branch}",
    "collaborators_url": "/collaborators{/collaborator}",
    "comments_url": "/comments{/number}",
    "commits_url": "/commits{/sha}",
    "compare_url": "/compare/{base}...{head}",
    "contents_url": "/contents/{+path}",
    "contributors_url": "/contributors",
    "deployments_url": "/deployments",
    "downloads_url": "/downloads",
    "events_url": "/events",
    "forks_url": "/forks",
    "git_commits_url": "/git/commits{/sha}",
    "git_refs_url": "/git/refs{/sha}",
    "git_tags_url": "/git/tags{/sha}",
    "hooks_url": "/hooks",
    "issue_comment_url": "/issues/comments{/number}",
    "issue_events_url": "/issues/events{/number}",
    "issues_url": "/issues{/number}",
    "keys_url": "/keys{/key_id}",
    "labels_url": "/labels{/name}",
    "languages_url": "/languages",
    "merges_url": "/merges",
    "milestones_url": "/milestones{/number}",
    "notifications_url": "/notifications{?since,all,participating}",
    "pulls_url": "/pulls{/number}",
    "releases_url": "/releases{/id}",
    "stargazers_url": "/stargazers",
    "statuses_url": "/statuses/{sha}",
    "subscribers_url": "/subscribers",
    "subscription_url": "/subscription",
    "tags_url": "/tags",
    "teams_url": "/teams",
    "trees_url": "/git/trees{/sha}",
}
# GitHub's features that a memory backend has no use for, as they look when unused.
_UNUSED: Json = {
    **dict.fromkeys(("fork", "archived", "disabled", "is_template", "allow_forking"), False),
    **dict.fromkeys(("has_projects", "has_pages", "has_downloads", "has_discussions"), False),
    **dict.fromkeys(("forks", "forks_count", "network_count", "size", "stargazers_count"), 0),
    **dict.fromkeys(("watchers", "watchers_count", "subscribers_count"), 0),
    **dict.fromkeys(("language", "license", "mirror_url")),
    "topics": (),
}


def repo_url(site: Site, it: Repo) -> str:
    return f"{site.api}/repos/{it.full_name}"


def repo(site: Site, it: Repo) -> Json:
    url, page = repo_url(site, it), f"{site.web}/{it.full_name}"
    open_issues = it.open_issues if it.level else 0  # An invitee sees the name, not the activity.
    return {
        "id": it.id,
        "node_id": it.node_id,
        "name": it.name,
        "full_name": it.full_name,
        "owner": user(site, it.owner),
        **({"organization": user(site, it.owner)} if it.owner.is_org else {}),
        "private": it.private,
        "visibility": "private" if it.private else "public",
        "description": it.description,
        "homepage": it.homepage,
        "default_branch": it.default_branch,
        "has_issues": it.has_issues,
        "has_wiki": it.has_wiki,
        "open_issues": open_issues,
        "open_issues_count": open_issues,
        "permissions": permissions(it.level),
        "created_at": it.created_at,
        "updated_at": it.updated_at,
        "pushed_at": it.pushed_at,
        "url": url,
        "html_url": page,
        "svn_url": page,
        **dict.fromkeys(("clone_url", "git_url", "ssh_url"), f"{page}.git"),
        **{key: url + path for key, path in _LINKS.items()},
        **_UNUSED,
    }
