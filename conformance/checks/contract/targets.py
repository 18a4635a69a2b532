"""What each operation may be aimed at. Every value here names an attribute of a `Scene`."""

from conformance.spec.operations import Operation, operations

# What these change would outlast the run or take its tokens away, or their reply never ends.
# The checks of other areas call them.
NEVER_SENT = {
    "agents/register",
    "orgs/create",
    "presence/set-privacy",
    "presence/watch-typing",
    *(id for id, operation in operations().items() if operation.group == "people"),
}
# These act on an account or an organization that may be the user's own, so nothing is generated.
EXAMPLE_ONLY = {"orgs/update", "tokens/revoke", "users/update-authenticated"}
# These leave their subject fit for the next generated request.
REPEATABLE = {
    *(f"issues/{it}" for it in ("update", "update-comment", "update-milestone", "create-comment")),
    *(f"issues/{it}" for it in ("add-labels", "set-labels", "add-assignees", "remove-assignees")),
    *("pulls/create-review", "wiki/add-labels", "wiki/set-labels", "read-state/mark"),
    *("presence/heartbeat", "presence/signal-typing", "repos/update-invitation"),
    *("pulls/update", "issues/create", "issues/lock", "repos/update", "teams/update-in-org"),
    *("orgs/set-membership-for-user", "teams/add-or-update-membership-for-user-in-org"),
    *("teams/add-or-update-repo-permissions-in-org", "wiki/get-batch"),
}

# A generated value of one of these shared schemas is replaced.
_EVERYWHERE = {
    "BaseBranch": "base_branch",
    "CommentId": "comment_id",
    "CommitSha": "commit_sha",
    "FileSha": "file_sha",
    "HeadBranch": "head_branch",
    "HeadSha": "head_sha",
    "IssueId": "issue_id",
    "Login": "username",
    "MilestoneNumber": "milestone_number",
    "PageSha": "page_sha",
    "PageShas": "page_shas",
    "Person": "person",
    "Prefix": "prefix",
    "Private": "private",
    "Visibility": "visibility",
    "RepoName": "fresh_name",
    "Revision": "revision",
    "TeamId": "team_id",
    "TeamName": "fresh_name",
    "TokenId": "token_id",
    "TokenName": "fresh_name",
    "assignee": "username",
    "caller": "alice",
}
_ORG_INVITEE = {"caller": "erin", "invitation_id": "org_invitation_id"}
# By group, then by operation.
_EXCEPTIONS = {
    "collaborators": {"username": "collaborator"},
    "orgs": {"username": "member", "invitation_id": "org_invitation_id"},
    "teams": {"username": "teammate", "repo": "granted_repo"},
    "issues/remove-label": {"name": "issue_label"},
    "orgs/accept-invitation": _ORG_INVITEE,
    "orgs/create-invitation": {"Login": "outsider", "AccountId": "outsider_id"},
    "orgs/decline-invitation": _ORG_INVITEE,
    "orgs/remove-outside-collaborator": {"username": "collaborator"},
    "orgs/update-membership-for-authenticated-user": {"caller": "erin", "org": "inviting_org"},
    "pulls/check-if-merged": {"pull_number": "merged_pull_number"},
    "repos/accept-invitation-for-authenticated-user": {"caller": "dave"},
    "repos/add-collaborator": {"username": "newcomer"},
    "repos/decline-invitation-for-authenticated-user": {"caller": "dave"},
    "repos/get-commit": {"ref": "commit_sha"},
    "repos/list-invitations": {"repo": "inviting_repo"},
    "repos/transfer": {"Login": "org", "RepoName": "repo"},
    "repos/update": {"RepoName": "repo"},
    "teams/update-in-org": {"TeamName": "team_slug"},
    "wiki/remove-label": {"name": "page_label"},
}


def targets(operation: Operation) -> dict[str, str]:
    """For the caller, each path parameter and each shared schema that names a real thing."""
    return {
        **{name: name for name in operation.path_parameters},
        **_EVERYWHERE,
        **_EXCEPTIONS.get(operation.group, {}),
        **_EXCEPTIONS.get(operation.id, {}),
    }


def sendable(group: str) -> list[Operation]:
    return [it for it in operations().values() if it.group == group and it.id not in NEVER_SENT]


GROUPS = [
    group for group in dict.fromkeys(it.group for it in operations().values()) if sendable(group)
]
