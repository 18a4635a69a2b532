"""GraphQL's reads, with the variables named as gh names them."""

from dataclasses import replace
from typing import Any

from conformance.model import shapes
from conformance.model.queries import pulls, sharing
from conformance.model.queries.issues import LESSON, called, comments_on, mentions_bob, since
from conformance.model.queries.search import scope
from conformance.model.query import Choice, Query, Shows, all_of, having, holding, itself
from conformance.model.shapes import (
    Convert,
    Shape,
    at,
    dig,
    each,
    given,
    instant,
    level,
    named,
    plain,
    text,
    who,
    word,
)
from conformance.model.state import REPO, Key, Missing, State, login

_COMMON = """id number title body state locked createdAt updatedAt closedAt author { login }
    labels(first: 100) { nodes { name color description } }
    assignees(first: 100) { nodes { login } } milestone { number title description dueOn }"""
_ISSUE_FIELDS = f"{_COMMON} stateReason comments {{ totalCount }}"
_PULL_FIELDS = f"{_COMMON} isDraft headRefName baseRefName headRefOid"
_OPTIONAL: dict[str, Any] = {
    "area": "graphql",
    "requirement": "",
    "offer": "",
    "paged": False,
    "mixed": True,
}
_TIMES = {f"{it}_at": at(f"{it}At", instant) for it in ("created", "updated")}


def _resolved(path: str, convert: Convert = lambda value, _: value) -> Convert:
    """A server that checks no schema answers null for a field that it lacks."""

    def read(doc: Any, state: State) -> Any:
        if (value := dig(doc, path)) is None:
            raise Missing
        return convert(value, state)

    return read


def _label_details(label: Any, state: State) -> tuple[str, ...]:
    """Where REST's null description is an empty one, this is absent."""
    return shapes.label_details(label | {"description": given(label["description"], state)}, state)


_MEMORY = {
    **plain("number", "title", "locked"),
    **_TIMES,
    "node": at("id"),
    "body": at("body", text),
    "state": at("state", lambda phase, _: "open" if phase.upper() == "OPEN" else "closed"),
    "closed_at": at("closedAt", instant),
    "author": at("author.login", who),
    "labels": at("labels.nodes", each(at("name"))),
    "assignees": at("assignees.nodes", each(at("login", who))),
    "milestone": at("milestone.number", named("number", "milestone")),
    "label_details": _resolved("labels.nodes", each(_label_details)),
    "milestone_title": at("milestone.title"),
    "milestone_description": _resolved("milestone.description"),
    "milestone_due_on": _resolved("milestone.dueOn", shapes.day),
}
_ISSUE = Shape(
    "issue",
    "number",
    _MEMORY | {"state_reason": at("stateReason", word), "comments": at("comments.totalCount")},
)
_PULL = Shape(
    "pull",
    "number",
    _MEMORY
    | {
        "merged": at("state", lambda phase, _: phase.upper() == "MERGED"),
        "draft": at("isDraft"),
        "head": at("headRefName"),
        "base": at("baseRefName"),
        "head_sha": at("headRefOid"),
    },
)


def _query(
    name: str, variables: str, selection: str, shape: Shape, shows: Shows, items: str, **more: Any
) -> Query:
    """About the repository, or about the thing whose number is the first of the variables."""
    is_numbered = more.get("about") in ("issue", "pull")

    def arguments(state: State, key: Key) -> dict[str, Any]:
        number = {variables[1:].partition(":")[0]: state[key]["number"]} if is_numbered else {}
        return {"owner": login(state, state[REPO]["owner"]), "repo": state[REPO]["name"], **number}

    document = f"""query {name}($owner: String!, $repo: String!, {variables}) {{
        repository(owner: $owner, name: $repo) {{ {selection} }}
    }}"""
    found = f"repository.{items}".rstrip(".")
    return Query(
        name, "graphql", shape, shows, items=found, document=document, arguments=arguments, **more
    )


def _states(*phases: str) -> list[Choice]:
    return [
        Choice({"states": list(phases)}),
        Choice({"states": ["OPEN"]}, having(state="open"), offer=""),
        Choice({"states": list(phases[1:])}, having(state="closed"), offer=""),
    ]


REPOSITORY = _query(
    "RepositoryInfo",
    "",
    "id name owner { login } description homepageUrl isPrivate hasIssuesEnabled hasWikiEnabled",
    Shape(
        "repo",
        "",
        {
            "node": at("id"),
            "name": at("name"),
            "owner": at("owner.login", who),
            "description": at("description", text),
            "homepage": at("homepageUrl", text),
            "private": at("isPrivate"),
            "has_issues": at("hasIssuesEnabled"),
            "has_wiki": at("hasWikiEnabled"),
        },
    ),
    itself,
    "",
    single=True,
)
ISSUES = _query(
    "IssueList",
    """$limit: Int, $states: [IssueState!], $assignee: String, $author: String, $mention: String,
    $labels: [String!]""",
    f"""issues(
        first: $limit, states: $states, labels: $labels,
        orderBy: {{field: CREATED_AT, direction: DESC}},
        filterBy: {{assignee: $assignee, createdBy: $author, mentioned: $mention}}
    ) {{ totalCount nodes {{ {_ISSUE_FIELDS} }} }}""",
    _ISSUE,
    all_of("issue"),
    "issues.nodes",
    params={"limit": 100},
    parameters=[
        _states("OPEN", "CLOSED"),
        [Choice({}), Choice({"assignee": called("bob")}, holding("assignees", "bob"), offer="")],
        [Choice({}), Choice({"author": called("bob")}, having(author="bob"), offer="")],
        [Choice({}), Choice({"mention": called("bob")}, mentions_bob, offer="")],
        [Choice({}), Choice({"labels": [LESSON]}, holding("labels", LESSON), offer="")],
    ],
    total="repository.issues.totalCount",
)
# Apart, since a backend may know only the arguments that gh sends.
SORTED_ISSUES = _query(
    "SortedIssues",
    "$states: [IssueState!], $labels: [String!], $since: DateTime, $orderBy: IssueOrder",
    """issues(
        first: 100, states: $states, labels: $labels, orderBy: $orderBy, filterBy: {since: $since}
    ) { nodes { number } }""",
    Shape("issue", "number", plain("number")),
    all_of("issue"),
    "issues.nodes",
    params={"states": ["OPEN", "CLOSED"]},
    parameters=[
        ISSUES.parameters[-1],
        since("issue", "", ""),
        [
            Choice({}),
            Choice(
                {"orderBy": {"field": "COMMENTS", "direction": "ASC"}}, order="comments", offer=""
            ),
        ],
    ],
    mixed=True,
)
ISSUE = _query(
    "IssueByNumber",
    "$number: Int!",
    f"""issue: issueOrPullRequest(number: $number) {{
        __typename ... on Issue {{ {_ISSUE_FIELDS} }}
    }}""",
    _ISSUE,
    itself,
    "issue",
    about="issue",
    single=True,
    seldom=True,
)
COMMENTS = _query(
    "IssueByNumber",
    "$number: Int!",
    """issue: issueOrPullRequest(number: $number) { __typename ... on Issue {
        comments(first: 100) { totalCount nodes { id body author { login } createdAt } }
    } }""",
    Shape(
        "comment",
        "",
        {"node": at("id"), "body": at("body"), "author": at("author.login", who), **_TIMES},
    ),
    comments_on,
    "issue.comments.nodes",
    about="issue",
    total="repository.issue.comments.totalCount",
)
# A count that is the size of the page shows only on a page that is too small.
COMMENTS_COUNTED = replace(
    COMMENTS,
    document=COMMENTS.document.replace("first: 100", "first: 1"),
    shape=Shape("issue", "", {"comments": at("comments.totalCount")}),
    shows=itself,
    items="repository.issue",
    single=True,
    seldom=True,
    total="",
)
LABELS = _query(
    "LabelList",
    "$limit: Int!",
    "labels(first: $limit) { totalCount nodes { id name color description } }",
    shapes.LABEL.but("id", "description", node=at("id"), description=at("description", text)),
    all_of("label"),
    "labels.nodes",
    params={"limit": 100},
    total="repository.labels.totalCount",
)
MILESTONES = _query(
    "RepositoryMilestoneList",
    "$states: [MilestoneState!]",
    """milestones(states: $states, first: 100) {
        nodes { number title description state dueOn closedAt creator { login } }
    }""",
    Shape(
        "milestone",
        "number",
        {name: _MEMORY[name] for name in ("number", "title", "state", "closed_at")}
        | {
            "description": at("description", text),
            "due_on": at("dueOn", shapes.day),
            "creator": at("creator.login", who),
        },
    ),
    all_of("milestone"),
    "milestones.nodes",
    parameters=[_states("OPEN", "CLOSED")],
    mixed=True,
)
GRANT_DOORS = [
    _query(
        "RepositoryAssignableUsers",
        "",
        "assignableUsers(first: 100) { nodes { login } }",
        shapes.PERSON,
        sharing.ASSIGNEES.shows,
        "assignableUsers.nodes",
        among=sharing.ASSIGNEES.among,
        mixed=True,
    ),
    _query(
        "RepositoryInfo",
        "",
        "viewerPermission",
        Shape("grant", "", {"level": at("viewerPermission", lambda it, s: level(it.lower(), s))}),
        sharing.with_level,
        "",
        about="person",
        caller=lambda key: key.name,
        single=True,
    ),
]
ORG_DOORS = [
    replace(
        sharing.LIST_MEMBERS,
        operation="OrganizationMembers",
        document="""query OrganizationMembers($owner: String!) {
            organization(login: $owner) { membersWithRole(first: 100) { nodes { login } } }
        }""",
        params={"owner": called("org")},
        items="organization.membersWithRole.nodes",
        parameters=(),
        **_OPTIONAL,
    ),
    replace(
        sharing.OWN_ORGS,
        operation="OrganizationList",
        document="""query OrganizationList($user: String!) {
            user(login: $user) { organizations(first: 100) { nodes { login databaseId } } }
        }""",
        shape=Shape("org", "id", {"id": at("databaseId"), "login": at("login")}),
        arguments=lambda state, key: {"user": state[key]["login"]},
        items="user.organizations.nodes",
        **_OPTIONAL,
    ),
]
PULLS = _query(
    "PullRequestList",
    "$limit: Int!, $state: [PullRequestState!], $baseBranch: String, $headBranch: String",
    f"""pullRequests(
        first: $limit, states: $state, baseRefName: $baseBranch, headRefName: $headBranch
    ) {{ totalCount nodes {{ {_PULL_FIELDS} }} }}""",
    _PULL,
    all_of("pull"),
    "pullRequests.nodes",
    params={"limit": 100},
    parameters=[
        [
            Choice({"state": it.params["states"]}, it.keeps, offer="")
            for it in _states("OPEN", "CLOSED", "MERGED")
        ],
        [Choice({}), Choice({"headBranch": "draft"}, having(head="draft"), offer="")],
        [Choice({}), Choice({"baseBranch": "main"}, having(base="main"), offer="")],
    ],
    lags=True,
    total="repository.pullRequests.totalCount",
)
_PULL_VIEW = _query(
    "PullRequestByNumber",
    "$pr_number: Int!",
    """pullRequest(number: $pr_number) {
        additions deletions changedFiles mergedAt mergedBy { login } mergeCommit { oid }
        comments(first: 100) { totalCount nodes { id body author { login } createdAt } }
        reviews(first: 100) { nodes { state body author { login } } }
        files(first: 100) { nodes { path additions deletions } }
        commits(first: 100) { nodes { commit { oid } } }
    }""",
    Shape(
        "pull",
        "",
        {
            "added_lines": _resolved("additions"),
            "deleted_lines": _resolved("deletions"),
            "changed_files": _resolved("changedFiles"),
            "merged_at": _resolved("mergedAt", instant),
            "merged_by": _resolved("mergedBy.login", who),
            "merge_commit": _resolved("mergeCommit.oid"),
            "comments": _resolved("comments.totalCount"),
        },
    ),
    itself,
    "pullRequest",
    about="pull",
    single=True,
    lags=True,
)
# One request answers them all.
PULL_DOORS = [
    _PULL_VIEW,
    *(
        replace(
            _PULL_VIEW,
            shape=shape,
            shows=shows,
            items=f"{_PULL_VIEW.items}.{part}.nodes",
            single=False,
            mixed=True,
        )
        for part, shape, shows in (
            ("comments", COMMENTS.shape, comments_on),
            (
                "reviews",
                Shape(
                    "review",
                    "",
                    {
                        "state": at("state"),
                        "body": at("body", text),
                        "author": at("author.login", who),
                    },
                ),
                pulls.LIST_REVIEWS.shows,
            ),
            (
                "files",
                Shape(
                    "file",
                    "path",
                    {it: _resolved(it) for it in ("path", "additions", "deletions")},
                    own_name=True,
                ),
                pulls.LIST_FILES.shows,
            ),
            (
                "commits",
                Shape("commit", "sha", {"sha": at("commit.oid")}),
                pulls.LIST_COMMITS.shows,
            ),
        )
    ),
]
SEARCH = Query(
    "IssueSearch",
    "graphql",
    _ISSUE,
    all_of("issue"),
    items="search.nodes",
    document=f"""query IssueSearch($type: SearchType!, $limit: Int, $query: String!) {{
        search(type: $type, last: $limit, query: $query) {{
            issueCount nodes {{ ... on Issue {{ {_ISSUE_FIELDS} }} }}
        }}
    }}""",
    params={"type": "ISSUE", "limit": 100, "query": lambda state: f"{scope(state)} type:issue"},
    lags=True,
    seldom=True,
    total="search.issueCount",
)
# Where the id of a thing is learnt, as gh learns it.
IDS = {"repo": REPOSITORY, "issue": ISSUE, "label": LABELS, "comment": COMMENTS, "pull": PULLS}
