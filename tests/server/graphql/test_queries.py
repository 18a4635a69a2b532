"""What queries return, and to whom."""

import subprocess
import sys

import pytest
from graphql import (
    build_client_schema,
    get_introspection_query,
    get_named_type,
    is_abstract_type,
    is_leaf_type,
    is_required_argument,
    validate_schema,
)

from reference_server.protocols.graphql.schema import SCHEMA
from reference_server.services.git import code
from tests.server.graphql.asking import ask, data, error_types, in_repo, mutate, on_repo
from tests.server.graphql.furnishing import commit

ARGUMENTS = {"number": 1, "name": '"topic"', "qualifiedName": '"main"', "pullRequestId": '"x"'}


def every_field(kind, depth):
    if is_abstract_type(kind):
        members = SCHEMA.get_possible_types(kind)
        fields = (f"... on {it.name} {{ {every_field(it, depth)} }}" for it in members)
        return " ".join(["__typename", *fields])
    selections = ["__typename"]
    for name, field in kind.fields.items():
        inner = get_named_type(field.type)
        values = ARGUMENTS | ({"number": 2} if name == "pullRequest" else {})
        given = [f"{n}: {values[n]}" for n, it in field.args.items() if is_required_argument(it)]
        given += ["first: 2"] * ("first" in field.args)
        call = f"{name}({', '.join(given)})" if given else name
        is_wrapper = inner.name.endswith(("Connection", "Edge", "PullRequestCommit"))
        if is_leaf_type(inner):
            selections.append(call)
        elif depth:
            selections.append(f"{call} {{ {every_field(inner, depth - (not is_wrapper))} }}")
    return " ".join(selections)


def test_every_field_of_every_node_has_a_value(alice, bob, ids):
    org = alice.get(f"/orgs/{alice.create_org(bob)}")
    mutate(alice, "mergePullRequest", pullRequestId=ids.pull)
    nodes = [*vars(ids).values(), org["node_id"], alice.get("/user")["node_id"]]
    kinds = set()
    for node in nodes:
        kind = data(alice, "query($id: ID!) { node(id: $id) { __typename } }", id=node)
        kinds.add(name := kind["node"]["__typename"])
        fields = every_field(SCHEMA.type_map[name], depth=1)
        found = data(alice, f'{{ node(id: "{node}") {{ ... on {name} {{ {fields} }} }} }}')
        assert found["node"]["id"] == node
    assert kinds == {it.name for it in SCHEMA.get_possible_types(SCHEMA.type_map["Node"])}


def test_an_issue_agrees_with_rest(alice, things):
    rest = alice.patch(f"{alice.path}/issues/1", state="closed", state_reason="not_planned")
    fields = """id databaseId title body url state stateReason closedAt updatedAt author { login }
        labels(first: 9) { nodes { id } } milestone { title } comments(last: 1) { nodes { url } }"""

    assert in_repo(alice, f"issue(number: 1) {{ {fields} }}")["issue"] == {
        "id": rest["node_id"],
        "databaseId": rest["id"],
        "title": rest["title"],
        "body": rest["body"],
        "url": rest["html_url"],
        "state": "CLOSED",
        "stateReason": "NOT_PLANNED",
        "closedAt": rest["closed_at"],
        "updatedAt": rest["updated_at"],
        "author": {"login": alice.login},
        "labels": {"nodes": [{"id": things.label["node_id"]}]},
        "milestone": {"title": things.milestone["title"]},
        "comments": {"nodes": [{"url": things.comment["html_url"]}]},
    }


@pytest.mark.parametrize(
    ("arguments", "numbers"),
    [
        ("states: CLOSED", [3]),
        ("states: [OPEN, CLOSED]", [1, 3, 4]),
        ('labels: ["topic", "other"]', [1, 3]),
        ('filterBy: {labels: "OTHER", states: OPEN}', []),
        ('filterBy: {assignee: "*"}', [1]),
        ('filterBy: {milestoneNumber: "1"}', [1]),
        ('filterBy: {createdBy: "nobody"}', []),
        ('filterBy: {since: "2999-01-01T00:00:00Z"}', []),
        ("filterBy: {assignee: null}", [1, 3, 4]),
        ("orderBy: {field: COMMENTS, direction: DESC}", [1, 4, 3]),
    ],
)
def test_issues_are_filtered_and_leave_out_pull_requests(alice, things, arguments, numbers):
    alice.remember(labels=["other"], state="closed")
    alice.remember()

    found = in_repo(alice, f"issues(first: 9, {arguments}) {{ totalCount nodes {{ number }} }}")

    assert found["issues"] == {
        "totalCount": len(numbers),
        "nodes": [{"number": n} for n in numbers],
    }


def test_search_finds_issues_pull_requests_and_repositories(alice, things):
    query = """query($issues: String!, $repos: String!) {
        issues: search(query: $issues, type: ISSUE, first: 9) { issueCount nodes { __typename } }
        repos: search(query: $repos, type: REPOSITORY, first: 9) {
            repositoryCount nodes { ... on Repository { nameWithOwner } } } }"""

    found = data(alice, query, issues=f"freeze repo:{alice.repo}", repos=f"user:{alice.login}")

    assert found["issues"]["issueCount"] == 2
    assert {it["__typename"] for it in found["issues"]["nodes"]} == {"Issue", "PullRequest"}
    assert found["repos"] == {"repositoryCount": 1, "nodes": [{"nameWithOwner": alice.repo}]}


def test_a_stranger_finds_nothing_by_any_road_until_it_is_shared(alice, bob, ids):
    query = f"""query($ids: [ID!]!) {{ nodes(ids: $ids) {{ id }}
        repository(owner: "{alice.login}", name: "memory") {{ id }}
        search(query: "repo:{alice.repo}", type: ISSUE, first: 9) {{ issueCount }}
        user(login: "{alice.login}") {{
            repository(name: "memory") {{ id }} repositories {{ totalCount }} }} }}"""
    wanted = list(vars(ids).values())

    hidden = ask(bob, query, ids=wanted)
    alice.share(bob, "read")
    shared = data(bob, query, ids=wanted)

    assert error_types(hidden) == ["NOT_FOUND"] * (len(wanted) + 1)
    assert hidden["data"] == {
        "nodes": [None] * len(wanted),
        "repository": None,
        "search": {"issueCount": 0},
        "user": {"repository": None, "repositories": {"totalCount": 0}},
    }
    assert shared == {
        "nodes": [{"id": it} for it in wanted],
        "repository": {"id": ids.repo},
        "search": {"issueCount": 2},
        "user": {"repository": {"id": ids.repo}, "repositories": {"totalCount": 1}},
    }


def test_only_members_learn_who_is_in_an_organization(alice, bob, carol):
    org = alice.create_org(bob)
    query = f"""{{ user(login: "{bob.login}") {{ organizations {{ totalCount }} }}
        organization(login: "{org}") {{
            viewerIsAMember viewerCanAdminister membersWithRole {{ totalCount }} }} }}"""

    def seen_by(agent):
        user, it = data(agent, query).values()
        counts = user["organizations"]["totalCount"], it["membersWithRole"]["totalCount"]
        return *counts, it["viewerIsAMember"], it["viewerCanAdminister"]

    assert seen_by(alice) == (1, 2, True, True)
    assert seen_by(bob) == (1, 2, True, False)
    assert seen_by(carol) == (0, 0, False, False)


def test_a_pending_review_is_seen_only_by_its_author(alice, bob, things):
    alice.share(bob, "write")
    pending = bob.post(f"{alice.path}/pulls/2/reviews", body="Not yet")["node_id"]
    reviews = on_repo(alice, "pullRequest(number: 2) { reviews { totalCount } }")

    for agent, total, errors in ((bob, 2, []), (alice, 1, ["NOT_FOUND"])):
        assert data(agent, reviews)["repository"]["pullRequest"]["reviews"]["totalCount"] == total
        assert error_types(ask(agent, f'{{ node(id: "{pending}") {{ id }} }}')) == errors


def test_a_pull_request_follows_a_push_that_a_crash_left_unrecorded(alice, things, monkeypatch):
    with monkeypatch.context() as crash:
        crash.setattr(code, "record_push", lambda *_: None)
        head = commit(alice, "topic", "more.md")

    assert in_repo(alice, "pullRequest(number: 2) { headRefOid }")["pullRequest"] == {
        "headRefOid": head
    }


def test_a_missing_thing_is_a_typed_error_beside_the_rest_of_the_data(alice, ids):
    reply = ask(alice, on_repo(alice, "name issue(number: 2) { id }"))

    assert reply["data"] == {"repository": {"name": "memory", "issue": None}}
    [error] = reply["errors"]
    assert (error["type"], error["path"]) == ("NOT_FOUND", ["repository", "issue"])
    for wrong in ("nonsense", "", ids.pull.replace("PR_", "I_"), ids.issue.replace("I_", "T_")):
        assert error_types(ask(alice, f'{{ node(id: "{wrong}") {{ id }} }}')) == ["NOT_FOUND"]


def test_a_token_is_needed(anonymous):
    assert anonymous.status("POST", "/api/graphql", query="{ __typename }") == 401


def test_introspection_describes_a_valid_schema(alice):
    assert validate_schema(build_client_schema(data(alice, get_introspection_query()))) == []


def test_the_server_starts_without_the_engine(tmp_path):
    script = f"""import pathlib, sys, reference_server.app as app
app.create_app(pathlib.Path({str(tmp_path)!r}))
sys.exit("graphql" in sys.modules)"""

    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
