"""Pull requests and reviews."""

from reference_server.domain.pulls import Pull, PullDetails, Review
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render import issues, repos
from reference_server.protocols.rest.render.accounts import user
from reference_server.protocols.rest.replies import Json

_ONLY_IN_ISSUES = (
    "repository_url",
    "labels_url",
    "events_url",
    "timeline_url",
    "state_reason",
    "closed_by",
    "comments",
    "pull_request",
)


def pull(site: Site, it: Pull) -> Json:
    """The form that lists use."""
    shared, proposal, repo = issues.issue(site, it.issue), it.proposal, it.issue.repo
    own, base = shared["pull_request"], repos.repo_url(site, repo)
    links = {
        "issue": shared["url"],
        "comments": shared["comments_url"],
        "commits": f"{own['url']}/commits",
        "review_comments": f"{own['url']}/comments",
        "review_comment": f"{base}/pulls/comments{{/number}}",
        "statuses": f"{base}/statuses/{proposal.head_sha}",
    }
    home = {"user": user(site, repo.owner), "repo": repos.repo(site, repo)}

    def branch(name: str, sha: str) -> Json:
        return {"label": f"{repo.owner.login}:{name}", "ref": name, "sha": sha, **home}

    hrefs = {"self": own["url"], "html": own["html_url"], **links}
    return {
        **{key: value for key, value in shared.items() if key not in _ONLY_IN_ISSUES},
        **own,
        **{f"{name}_url": url for name, url in links.items()},
        "_links": {name: {"href": url} for name, url in hrefs.items()},
        "head": branch(proposal.head_ref, proposal.head_sha),
        "base": branch(proposal.base_ref, proposal.base_sha),
        "draft": proposal.draft,
        "merge_commit_sha": proposal.merge_commit_sha if it.issue.merged_at else None,
        "requested_reviewers": [],
        "requested_teams": [],
        "auto_merge": None,
    }


def full_pull(site: Site, it: Pull, details: PullDetails) -> Json:
    merged = bool(it.issue.merged_at)
    state = {None: "unknown", False: "dirty", True: "draft" if it.proposal.draft else "clean"}
    return pull(site, it) | {
        "merged": merged,
        "merged_by": user(site, it.merged_by) if merged and it.merged_by else None,
        "mergeable": details.mergeable,
        "rebaseable": details.rebaseable,
        "mergeable_state": state[details.mergeable],
        "comments": it.issue.comments,
        "review_comments": 0,
        "maintainer_can_modify": False,
        "commits": details.commits,
        "additions": details.additions,
        "deletions": details.deletions,
        "changed_files": details.changed_files,
    }


def review(site: Site, of: Pull, it: Review) -> Json:
    repo, number = of.issue.repo, of.issue.number
    url = f"{repos.repo_url(site, repo)}/pulls/{number}"
    page = f"{site.web}/{repo.full_name}/pull/{number}#pullrequestreview-{it.id}"
    return {
        "id": it.id,
        "node_id": it.node_id,
        "user": user(site, it.author),
        "author_association": it.author_association,
        "body": it.body,
        "state": it.state,
        "commit_id": it.commit_sha,
        **({"submitted_at": it.submitted_at} if it.submitted_at else {}),
        "html_url": page,
        "pull_request_url": url,
        "_links": {"html": {"href": page}, "pull_request": {"href": url}},
    }
