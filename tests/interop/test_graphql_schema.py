"""What the server's introspection describes is a subset of GitHub's schema."""

import json

import pytest
from graphql import build_client_schema, get_introspection_query, parse, print_ast, print_schema

from tests.interop.tools import npm_file
from tests.server.graphql.asking import data


@pytest.fixture(scope="module")
def github():
    return facts(npm_file("@octokit/graphql-schema/schema.graphql").read_text("utf-8"))


def facts(sdl):
    """Every type, member, argument and default value that a schema states, one to a line."""
    stated = set()
    for kind in parse(sdl, no_location=True).definitions:
        if kind.kind in ("directive_definition", "schema_definition"):
            continue
        name = kind.name.value
        stated.add(f"{name} is a {kind.kind}")
        for relation in ("interfaces", "types", "values"):
            members = getattr(kind, relation, None) or ()
            stated |= {f"{name} has {it.name.value} in its {relation}" for it in members}
        for field in getattr(kind, "fields", None) or ():
            stated.add(f"{name}.{signature(field)}")
            arguments = getattr(field, "arguments", None) or ()
            stated |= {f"{name}.{field.name.value}({signature(it)})" for it in arguments}
    return stated


def signature(node):
    default = getattr(node, "default_value", None)
    if default and default.kind == "object_value":
        default = json.dumps(sorted(map(print_ast, default.fields)))
    elif default:
        default = print_ast(default)
    return f"{node.name.value}: {print_ast(node.type)}" + (f" = {default}" if default else "")


def test_all_of_our_schema_is_in_githubs(alice, github):
    ours = facts(print_schema(build_client_schema(data(alice, get_introspection_query()))))

    assert "Query.repository(owner: String!)" in ours
    assert sorted(ours - github) == []


@pytest.mark.parametrize(
    "sdl",
    [
        "type Memory { id: ID! }",
        "interface Issue { id: ID! }",
        "type Issue { title: String }",
        "type Issue implements Actor { id: ID! }",
        "type Repository { issue(number: ID!): Issue }",
        "input CreateIssueInput { title: String }",
        "input CreateRepositoryInput { hasIssuesEnabled: Boolean = false }",
        "enum IssueState { FORGOTTEN }",
        "union IssueOrPullRequest = Label",
    ],
)
def test_each_kind_of_difference_is_noticed(github, sdl):
    assert facts(sdl) - github
