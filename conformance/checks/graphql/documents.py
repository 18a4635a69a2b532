"""GraphQL as gh writes it: the names of its operations and variables, and its arguments.

A backend may understand no other, so a check that cites gh, or looks for a leak, sends these.
Each asks for a part of the fields that gh does. An interop test holds them to the real gh.
"""

ONWARD = "pageInfo { hasNextPage endCursor }"
NEWEST_FIRST = "orderBy: {field: CREATED_AT, direction: DESC}"
VIEWER = "query UserCurrent { viewer { login } }"

# The operation's name, and no more of its payload than gh reads.
MUTATIONS = {
    "createRepository": ("RepositoryCreate", "repository { id name owner { login } url }"),
    "createIssue": ("IssueCreate", "issue { id url }"),
    "updateIssue": ("IssueUpdate", "__typename"),
    "closeIssue": ("IssueClose", "issue { id }"),
    "reopenIssue": ("IssueReopen", "issue { id }"),
    "deleteIssue": ("IssueDelete", "repository { id }"),
    "addComment": ("CommentCreate", "commentEdge { node { url } }"),
    "updateIssueComment": ("CommentUpdate", "issueComment { url }"),
    "deleteIssueComment": ("CommentDelete", "clientMutationId"),
    "addLabelsToLabelable": ("LabelAdd", "__typename"),
    "removeLabelsFromLabelable": ("LabelRemove", "__typename"),
    "createPullRequest": ("PullRequestCreate", "pullRequest { id url }"),
    "closePullRequest": ("PullRequestClose", "pullRequest { id }"),
    "addPullRequestReview": ("PullRequestReviewAdd", "clientMutationId"),
    "mergePullRequest": ("PullRequestMerge", "clientMutationId"),
}


def mutation(name: str) -> str:
    operation, payload = MUTATIONS[name]
    kind = f"{name[0].upper()}{name[1:]}Input"
    return f"mutation {operation}($input: {kind}!) {{ {name}(input: $input) {{ {payload} }} }}"


def repository_info(fields: str) -> str:
    return f"""query RepositoryInfo($owner: String!, $name: String!) {{
        repository(owner: $owner, name: $name) {{ {fields} }}
    }}"""


def repository_list(fields: str) -> str:
    return f"""query RepositoryList($perPage: Int!, $endCursor: String, $owner: String!) {{
        repositoryOwner(login: $owner) {{
            repositories(
                first: $perPage, after: $endCursor, ownerAffiliations: OWNER,
                orderBy: {{field: PUSHED_AT, direction: DESC}}
            ) {{ nodes {{ {fields} }} totalCount {ONWARD} }}
        }}
    }}"""


def label_list(fields: str) -> str:
    labels = f"labels(first: $limit, after: $endCursor) {{ nodes {{ {fields} }} {ONWARD} }}"
    return _in_repository("LabelList", "$limit: Int!, $endCursor: String", labels)


def issue_by_number(fields: str) -> str:
    selection = f"""hasIssuesEnabled
        issue: issueOrPullRequest(number: $number) {{ __typename ...on Issue {{ {fields} }} }}"""
    return _in_repository("IssueByNumber", "$number: Int!", selection)


def issue_list(fields: str) -> str:
    variables = """$limit: Int, $endCursor: String, $states: [IssueState!] = OPEN,
        $assignee: String, $author: String, $mention: String"""
    issues = f"""issues(
        first: $limit, after: $endCursor, {NEWEST_FIRST}, states: $states,
        filterBy: {{assignee: $assignee, createdBy: $author, mentioned: $mention}}
    ) {{ totalCount nodes {{ ...issue }} {ONWARD} }}"""
    query = _in_repository("IssueList", variables, issues)
    return f"fragment issue on Issue {{ {fields} }} {query}"


def issue_search(fields: str) -> str:
    return f"""fragment issue on Issue {{ {fields} }}
    query IssueSearch($type: SearchType!, $limit: Int, $after: String, $query: String!) {{
        search(type: $type, last: $limit, after: $after, query: $query) {{
            issueCount nodes {{ ...issue }}
        }}
    }}"""


def comments_for_issue(fields: str) -> str:
    return f"""query CommentsForIssue($endCursor: String, $id: ID!) {{
        node(id: $id) {{ ... on Issue {{
            comments(first: 100, after: $endCursor) {{ nodes {{ {fields} }} {ONWARD} }}
        }} }}
    }}"""


def pull_request_by_number(fields: str) -> str:
    pull = f"pullRequest(number: $pr_number) {{ {fields} }}"
    return _in_repository("PullRequestByNumber", "$pr_number: Int!", pull)


def pull_request_list(fields: str) -> str:
    variables = """$limit: Int!, $endCursor: String, $baseBranch: String, $headBranch: String,
        $state: [PullRequestState!] = OPEN"""
    pulls = f"""pullRequests(
        states: $state, baseRefName: $baseBranch, headRefName: $headBranch,
        first: $limit, after: $endCursor, {NEWEST_FIRST}
    ) {{ totalCount nodes {{ ...pr }} {ONWARD} }}"""
    query = _in_repository("PullRequestList", variables, pulls)
    return f"fragment pr on PullRequest {{ {fields} }} {query}"


def _in_repository(operation: str, variables: str, selection: str) -> str:
    return f"""query {operation}($owner: String!, $repo: String!, {variables}) {{
        repository(owner: $owner, name: $repo) {{ {selection} }}
    }}"""
