"""The reads of a trial. Each is asked about the first thing of its kind."""

from dataclasses import replace
from typing import Any

from conformance.model import shapes
from conformance.model.levels import Level
from conformance.model.queries import events, git, graphql, issues, pulls, read_state, search, wiki
from conformance.model.queries.search import WORD, scope
from conformance.model.queries.sharing import (
    ASSIGNEES,
    GET_REPO,
    LIST_GRANTS,
    LIST_INVITATIONS,
    ORG_DOORS,
    REPOSITORY_DOORS,
    TEAM_REPOS,
)
from conformance.model.query import Query, all_of
from conformance.model.requests import Fetch, Request
from conformance.model.shapes import Shape
from conformance.model.state import REPO, Fields, Key, State, login

_ANYTHING = Shape("repo", "", {})


class _Fetching(Query):
    def request(self, state: State, subject: Key, choices: Any, **paging: int) -> Request:
        return Fetch(self.area, **self.params)


def fetches(store: str, requirement: str) -> list[Query]:
    """By hand too, since a server may guard only the discovery that git starts with."""
    return [
        _Fetching(
            f"{verb} of the {store}",
            store,
            _ANYTHING,
            single=True,
            params=how,
            requirement=requirement,
            offer=None,
        )
        for verb, how in (("a clone", {}), ("a pack", {"by_hand": True}))
    ]


def _named(doors: list[Query], *operations: str) -> list[Query]:
    return [next(it for it in doors if it.operation == name) for name in operations]


def _owner(state: State) -> str:
    return login(state, state[REPO]["owner"])


def _of_the_owner(state: State) -> str:
    """The secret is no word to search for, since a reply may repeat the query."""
    return f"{WORD} {'org' if state[REPO]['owner'] == 'org' else 'user'}:{_owner(state)}"


def _searching(terms: Any, **changes: Any) -> Query:
    return replace(search.SEARCH_ISSUES, params={"q": terms}, **{"offer": "", **changes})


def _wherever(query: Query, shape: Shape = shapes.REPOSITORY, **changes: Any) -> Query:
    """A list that spans repositories. Whose it is, and what else it holds, does not matter."""
    return replace(query, shape=shape, shows=all_of(shape.kind), shared=True, **changes)


_ISSUE_BY_ID = replace(shapes.ISSUE, identity="id")
MEMORIES = [
    issues.GET_ISSUE,
    issues.LIST_ISSUES,
    GET_REPO,
    issues.LIST_COMMENTS,
    issues.LIST_LABELS,
    issues.ALL_COMMENTS,
    issues.GET_COMMENT,
    issues.GET_LABEL,
    issues.LABELS_OF_ISSUE,
    issues.LIST_MILESTONES,
    issues.GET_MILESTONE,
    issues.TIMELINE,
    *events.DOORS,
    ASSIGNEES,
    Query("issues/check-user-can-be-assigned", "issues", _ANYTHING, about="person", single=True),
]
# Valid servers differ on who may see the grants, from admins alone to every reader.
GRANTS = [
    replace(query, suffices=Level.ADMIN)
    for query in (
        replace(LIST_GRANTS, among=lambda state: [key.name for key in state.of("grant")]),
        LIST_INVITATIONS,
        *_named(ORG_DOORS, "repos/list-teams"),
        *(
            Query(operation, "repos", _ANYTHING, about="grant", single=True)
            for operation in ("repos/check-collaborator", "repos/get-collaborator-permission-level")
        ),
    )
]
INVITATIONS = _named(ORG_DOORS, "orgs/list-invitation-teams")
SEARCHES = [
    _searching(lambda state: f"{WORD} {scope(state)} is:issue", offer=None),
    _wherever(REPOSITORY_DOORS[2], offer=None),
    _searching(lambda state: f'"{WORD}" {scope(state)} is:issue'),
    _searching(lambda state: f"state:open {scope(state)} is:issue"),
    _searching(lambda state: f"{WORD} in:comments {scope(state)} is:issue"),
    _wherever(
        _searching(lambda state: f"{_of_the_owner(state)} is:issue", total=""),
        _ISSUE_BY_ID,
    ),
    search.SEARCH_REPOSITORIES,
    *_named(REPOSITORY_DOORS, "repos/get-by-id", "repos/list-for-org"),
]
# These must hide a repository from outsiders, but owe it to no one who has a grant.
LISTS = [
    *(_wherever(query, _ISSUE_BY_ID) for query in issues.OWN_ISSUES),
    _wherever(REPOSITORY_DOORS[3], path=lambda state, _: {"username": _owner(state)}),
    _wherever(TEAM_REPOS, offer=""),
    *_named(ORG_DOORS, "teams/check-permissions-for-repo-in-org"),
]
PAGES = [
    *(query for query in wiki.DOORS if query is not wiki.BATCH),
    replace(wiki.HISTORY, shape=_ANYTHING, items=lambda revisions: revisions[:1]),
    replace(
        wiki.GET_PAGE,
        arguments=lambda state, key: {"ref": state[key]["revisions"][0]},
        offer="",
    ),
]
FILES = git.DOORS
PULLS = [
    *(it for it in pulls.DOORS if it.operation.startswith("pulls/") and it is not pulls.IS_MERGED),
    replace(pulls.GET_PULL, shape=_ANYTHING, accept="application/vnd.github.v3.diff"),
]
MARKS = [
    *(replace(it, shape=_ANYTHING) for it in (read_state.COUNT_UNREAD, read_state.GET_MARK)),
    read_state.LIST_MARKS,
]


def _asking(name: str, document: str, about: str, items: str, /, **variables: Any) -> Query:
    """It shows the subject if there is anything at `items`."""
    return Query(
        name,
        "graphql",
        _ANYTHING,
        lambda state, key: {key: Fields()},
        about,
        items=lambda data: shapes.dig(data, items) or None,
        single=True,
        document=document,
        arguments=lambda state, key: {name: it(state, key) for name, it in variables.items()},
    )


def _by_id(kind: str, selection: str) -> Query:
    document = f"query($id: ID!) {{ node(id: $id) {{ ... on {selection} }} }}"
    return _asking(f"node({kind})", document, kind, "node", id=lambda _, key: key)


GRAPHQL = [
    replace(graphql.REPOSITORY, requirement="GRAPHQL-003", offer=None),
    replace(graphql.ISSUES, requirement="GRAPHQL-006", offer=None),
    replace(graphql.ISSUE, requirement="GRAPHQL-001", offer=None),
    graphql.SEARCH,
    _by_id("issue", "Issue { title }"),
]
GRAPHQL_BY_OTHER_WAYS = [
    graphql.COMMENTS,
    graphql.LABELS,
    _by_id("repo", "Repository { description }"),
    _by_id("label", "Label { name description }"),
    _by_id("comment", "IssueComment { body }"),
    replace(
        _asking(
            "nodes",
            "query($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue { title } } }",
            "issue",
            "",
            ids=lambda _, key: [key],
        ),
        items=lambda data: next(filter(None, data["nodes"]), None),
    ),
    _asking(
        "repositoryOwner.repository",
        """query($login: String!, $name: String!) { repositoryOwner(login: $login) {
            repository(name: $name) { issues(first: 30) { nodes { title } } }
        } }""",
        "repo",
        "repositoryOwner.repository",
        login=lambda state, _: _owner(state),
        name=lambda state, _: state[REPO]["name"],
    ),
    Query(
        "RepositoryList",
        "graphql",
        _ANYTHING,
        lambda *_: {},  # Other repositories are listed too, so only the secret tells.
        items=lambda _: [],
        document="""query RepositoryList($owner: String!) { repositoryOwner(login: $owner) {
            repositories(
                first: 100, ownerAffiliations: OWNER, orderBy: {field: PUSHED_AT, direction: DESC}
            ) { nodes { description } }
        } }""",
        params={"owner": _owner},
    ),
    replace(
        graphql.SEARCH,
        params={**graphql.SEARCH.params, "query": lambda s: f"{_of_the_owner(s)} type:issue"},
        shows=lambda *_: {},  # Other repositories' issues have the same numbers.
        items=lambda _: [],
        total="",
    ),
]
GRAPHQL_PULLS = [replace(graphql.PULLS, offer=None), _by_id("pull", "PullRequest { title }")]
