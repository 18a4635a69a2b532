"""Issues, labels, milestones and comments."""

from functools import lru_cache
from urllib.parse import quote

from reference_server.domain.issues.issues import Comment, Issue, Label, Milestone
from reference_server.domain.repos import Repo
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render import repos
from reference_server.protocols.rest.render.accounts import user
from reference_server.protocols.rest.render.repos import repo_url
from reference_server.protocols.rest.replies import Json


def label(site: Site, repo: Repo, it: Label) -> Json:
    return _label(repo_url(site, repo), it)


@lru_cache(maxsize=1024)
def _label(base: str, it: Label) -> Json:
    return {
        "id": it.id,
        "node_id": it.node_id,
        "url": f"{base}/labels/{quote(it.name, safe=':')}",
        "name": it.name,
        "color": it.color,
        "description": it.description,
        "default": False,
        "archived_at": None,
        "archived_by": None,
    }


def labels(site: Site, it: Issue) -> list[Json]:
    return [label(site, it.repo, each) for each in it.labels]


def milestone(site: Site, repo: Repo, it: Milestone) -> Json:
    url = f"{repo_url(site, repo)}/milestones/{it.number}"
    return {
        "id": it.id,
        "node_id": it.node_id,
        "url": url,
        "html_url": f"{site.web}/{repo.full_name}/milestone/{it.number}",
        "labels_url": f"{url}/labels",
        "number": it.number,
        "title": it.title,
        "description": it.description,
        "state": it.state,
        "creator": user(site, it.creator),
        "open_issues": it.open_issues,
        "closed_issues": it.closed_issues,
        "due_on": it.due_on,
        "created_at": it.created_at,
        "updated_at": it.updated_at,
        "closed_at": it.closed_at,
    }


def issue(site: Site, it: Issue) -> Json:
    base = repo_url(site, it.repo)
    url = f"{base}/issues/{it.number}"
    page = f"{site.web}/{it.repo.full_name}/{'pull' if it.is_pull else 'issues'}/{it.number}"
    assignees = [user(site, account) for account in it.assignees]
    data = {
        "id": it.id,
        "node_id": it.node_id,
        "url": url,
        "repository_url": base,
        "labels_url": f"{url}/labels{{/name}}",
        "comments_url": f"{url}/comments",
        "events_url": f"{url}/events",
        "timeline_url": f"{url}/timeline",
        "html_url": page,
        "number": it.number,
        "title": it.title,
        "body": it.body,
        "state": it.state,
        "state_reason": it.state_reason,
        "user": user(site, it.author),
        "author_association": it.author_association,
        "labels": [_label(base, each) for each in it.labels],
        "assignee": assignees[0] if assignees else None,
        "assignees": assignees,
        "milestone": it.milestone and milestone(site, it.repo, it.milestone),
        "locked": it.locked,
        "active_lock_reason": it.lock_reason,
        "comments": it.comments,
        "created_at": it.created_at,
        "updated_at": it.updated_at,
        "closed_at": it.closed_at,
        "closed_by": it.closed_by and user(site, it.closed_by),
    }
    if it.is_pull:
        data["pull_request"] = {
            "url": f"{base}/pulls/{it.number}",
            "html_url": page,
            "diff_url": f"{page}.diff",
            "patch_url": f"{page}.patch",
            "merged_at": it.merged_at,
        }
    return data


def issue_with_repo(site: Site, it: Issue) -> Json:
    """For places where issues of several repositories meet."""
    return issue(site, it) | {"repository": repos.repo(site, it.repo)}


def comment(site: Site, repo: Repo, it: Comment) -> Json:
    base, by = repo_url(site, repo), it.pinned_by
    return {
        "id": it.id,
        "node_id": it.node_id,
        "url": f"{base}/issues/comments/{it.id}",
        "html_url": f"{site.web}/{repo.full_name}/issues/{it.issue_number}#issuecomment-{it.id}",
        "issue_url": f"{base}/issues/{it.issue_number}",
        "body": it.body,
        "user": user(site, it.author),
        "author_association": it.author_association,
        **({"in_reply_to_id": it.in_reply_to} if it.in_reply_to else {}),
        "pin": by and {"pinned_at": it.pinned_at, "pinned_by": user(site, by)},
        **dict.fromkeys(("is_pinned", "isPinned"), by is not None),
        **dict.fromkeys(("pinned_at", "pinnedAt"), it.pinned_at),
        "created_at": it.created_at,
        "updated_at": it.updated_at,
    }
