"""Cursors, and what a page costs."""

from contextlib import contextmanager

import pytest

from tests.server.agents import Agent
from tests.server.graphql.asking import ask, data, error_types, in_repo, on_repo
from tests.server.graphql.furnishing import furnish

PAGE = "pageInfo { hasNextPage hasPreviousPage startCursor endCursor } nodes { ... on Node { id } }"
REPO = 'repository(owner: "OWNER", name: "memory")'
LATEST_FIRST = "{field: UPDATED_AT, direction: DESC}"
LISTS = {
    "issues": f"{REPO} {{ issues(PAGING) PAGE }}",
    "issues by update": f"{REPO} {{ issues(PAGING orderBy: {LATEST_FIRST}) PAGE }}",
    "labels": f"{REPO} {{ labels(PAGING orderBy: {{field: NAME, direction: DESC}}) PAGE }}",
    "an issue's labels": f"{REPO} {{ issue(number: 5) {{ labels(PAGING) PAGE }} }}",
    "comments": f"{REPO} {{ issue(number: 1) {{ comments(PAGING) PAGE }} }}",
    "repositories": "viewer { repositories(PAGING orderBy: {field: NAME, direction: ASC}) PAGE }",
    "search": 'search(PAGING query: "memory repo:OWNER/memory" type: ISSUE) PAGE',
}


@pytest.fixture(scope="module")
def owner_of_five(client):
    agent = Agent(client)
    for count in range(1, 6):
        agent.remember(labels=list("éCaBd"[:count]))
        agent.post(f"{agent.path}/issues/1/comments", body="Noted")
    for _ in range(4):
        agent.create_repo()
    return agent


def page(agent, query, paging):
    query = query.replace("PAGING", paging).replace("PAGE", f"{{ {PAGE} }}")
    found = data(agent, f"{{ {query.replace('OWNER', agent.login)} }}")
    while "nodes" not in found:
        [found] = found.values()
    return found["nodes"], found["pageInfo"]


@pytest.mark.parametrize("query", LISTS.values(), ids=LISTS)
def test_pages_make_up_the_list_in_both_directions(owner_of_five, query):
    whole, _ = page(owner_of_five, query, "first: 9")
    assert len({node["id"] for node in whole}) == 5

    cursor = "null"
    for start in (0, 2, 4):
        nodes, info = page(owner_of_five, query, f"first: 2 after: {cursor}")
        assert nodes == whole[start : start + 2]
        assert (info["hasPreviousPage"], info["hasNextPage"]) == (start > 0, start < 4)
        cursor = f'"{info["endCursor"]}"'
    for start in (2, 0):
        nodes, info = page(owner_of_five, query, f"last: 2 before: {cursor}")
        assert nodes == whole[start : start + 2]
        assert (info["hasPreviousPage"], info["hasNextPage"]) == (start > 0, True)
        cursor = f'"{info["startCursor"]}"'
    nodes, _ = page(owner_of_five, query, "last: 2")
    assert nodes == (whole[:2] if query == LISTS["search"] else whole[3:])


def test_a_cursor_keeps_its_place_while_the_list_changes(alice):
    memories = [{"id": alice.remember()["node_id"]} for _ in range(4)]
    query = f"{REPO} {{ issues(PAGING states: OPEN) PAGE }}"
    _, info = page(alice, query, "first: 2")

    for number in (1, 2):
        alice.patch(f"{alice.path}/issues/{number}", state="closed")

    assert page(alice, query, f'first: 2 after: "{info["endCursor"]}"')[0] == memories[2:]


def test_paging_that_makes_no_sense_is_a_typed_error(owner_of_five):
    foreign = page(owner_of_five, LISTS["labels"], "first: 1")[1]["endCursor"]
    for paging, kind in {
        "states: OPEN": "MISSING_PAGINATION_BOUNDARIES",
        "first: 101": "EXCESSIVE_PAGINATION",
        "first: -1": "INVALID_PAGINATION",
        "first: 1 last: 1": "INVALID_PAGINATION",
        'first: 1 after: "né"': "INVALID_CURSOR_ARGUMENTS",
        'first: 1 after: "AAAA"': "INVALID_CURSOR_ARGUMENTS",
        f'first: 1 after: "{foreign}"': "INVALID_CURSOR_ARGUMENTS",
    }.items():
        query = on_repo(owner_of_five, f"issues({paging}) {{ nodes {{ id }} }}")
        assert error_types(ask(owner_of_five, query)) == [kind], paging
    assert in_repo(owner_of_five, "issues { totalCount }") == {"issues": {"totalCount": 5}}


@contextmanager
def statements(store):
    """The SQL that is run meanwhile."""
    seen = []
    for transaction in store._idle:
        transaction.db.set_trace_callback(seen.append)
    yield seen
    for transaction in store._idle:
        transaction.db.set_trace_callback(None)


def test_the_number_of_statements_does_not_grow_with_the_rows(alice, store):
    query = """query($ids: [ID!]!, $text: String!) {
        nodes(ids: $ids) { ... on IssueComment { issue { ...issue } } }
        search(query: $text, type: ISSUE, first: 20) { nodes { ...issue ...pull } }
        viewer { repositories(first: 9) { totalCount edges { node {
            defaultBranchRef { name } assignableUsers(first: 9) { nodes { login } }
            labels(first: 9) { nodes { issues { totalCount } } }
            issue(number: 1) { ...issue }
            issues(first: 9) { totalCount nodes { ...issue } }
            pullRequests(first: 9) { nodes { ...pull } } } } } } }
    fragment issue on Issue {
        author { login } labels(first: 9) { nodes { name } }
        milestone { issues { totalCount } } repository { milestones(first: 9) { nodes { id } } }
        comments(last: 9) { totalCount nodes { author { login } } } }
    fragment pull on PullRequest {
        headRefName mergeable commits(last: 1) { nodes { commit { oid } } }
        reviews(first: 9) { nodes { author { login } } } }"""
    comments = [furnish(alice).comment["node_id"]]

    def cost():
        with statements(store) as seen:
            found = data(alice, query, ids=comments, text=f"user:{alice.login}")
        return len(seen), len(found["search"]["nodes"])

    few, rows = cost()
    for path in (alice.create_repo(), alice.create_repo()):
        comments += [furnish(alice, path, branch).comment["node_id"] for branch in ("a", "b")]

    assert few > 0
    assert cost() == (few, rows * 5)
