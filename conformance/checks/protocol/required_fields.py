"""The fields that GitHub's REST API description marks as required, by schema."""


def _fields(names: str, *, urls: str) -> frozenset[str]:
    return frozenset([*names.split(), "url", *(f"{name}_url" for name in urls.split())])


USER = _fields(
    "gravatar_id id login node_id site_admin type",
    urls="avatar events followers following gists html organizations received_events repos "
    "starred subscriptions",
)
PROFILE = USER | _fields(
    "bio blog company created_at email followers following hireable location name public_gists "
    "public_repos updated_at",
    urls="",
)
_REPOSITORY = _fields(
    "archived created_at default_branch description disabled fork forks forks_count full_name "
    "has_issues has_pages has_projects has_wiki homepage id language license name node_id "
    "open_issues open_issues_count owner private pushed_at size stargazers_count updated_at "
    "watchers watchers_count",
    urls="archive assignees blobs branches clone collaborators comments commits compare contents "
    "contributors deployments downloads events forks git git_commits git_refs git_tags hooks html "
    "issue_comment issue_events issues keys labels languages merges milestones mirror "
    "notifications pulls releases ssh stargazers statuses subscribers subscription svn tags teams "
    "trees",
)
LISTED_REPOSITORY = _REPOSITORY | {"has_downloads"}
REPOSITORY = _REPOSITORY | {"has_discussions", "network_count", "subscribers_count"}
ISSUE = _fields(
    "assignee closed_at comments created_at id labels locked milestone node_id number state title "
    "updated_at user",
    urls="comments events html labels repository",
)
SEARCH_HIT = ISSUE | {"author_association", "score"}
COMMENT = _fields("created_at id node_id updated_at user", urls="html issue")
LABEL = _fields("archived_at archived_by color default description id name node_id", urls="")
COLLABORATOR = USER | {"role_name"}
INVITATION = _fields("created_at id invitee inviter node_id permissions repository", urls="html")
ORGANIZATION = _fields(
    "archived_at created_at description followers following has_organization_projects "
    "has_repository_projects id login node_id public_gists public_repos type updated_at",
    urls="avatar events hooks html issues members public_members repos",
)
MEMBERSHIP = _fields("organization role state user", urls="organization")
TEAM = _fields(
    "created_at description id members_count name node_id organization permission repos_count "
    "slug type updated_at",
    urls="html members repositories",
)
