"""The checks' GraphQL is a part of what the real gh sends, names of variables included."""

import json
import os
from contextlib import ExitStack
from types import SimpleNamespace
from uuid import uuid4

import pytest
from graphql import FieldNode, FragmentSpreadNode, OperationDefinitionNode, parse, print_ast

from conformance.checks.graphql import documents
from conformance.client.agent import Agent
from conformance.client.gh import Gh
from conformance.client.git import Git
from tests.harness.talking import line_to
from tests.interop.tools import program
from tests.server.agents import Agent as Account

OURS = [
    documents.VIEWER,
    documents.repository_info("name"),
    documents.repository_list("nameWithOwner"),
    documents.label_list("name"),
    documents.issue_by_number("title"),
    documents.issue_list("title"),
    documents.issue_search("title"),
    documents.comments_for_issue("body"),
    documents.pull_request_by_number("title"),
    documents.pull_request_list("title"),
    *map(documents.mutation, documents.MUTATIONS),
]


def outline(text):
    """The operation's name, each field by its path, and each argument as it is written."""
    definitions = parse(text).definitions
    by_name = {it.name.value: it for it in definitions if it.name}
    [operation] = [it for it in definitions if isinstance(it, OperationDefinitionNode)]

    def walk(node, path):
        for each in node.selection_set.selections if node.selection_set else ():
            if not isinstance(each, FieldNode):
                is_spread = isinstance(each, FragmentSpreadNode)
                yield from walk(by_name[each.name.value] if is_spread else each, path)
                continue
            here = (*path, (each.alias or each.name).value, each.name.value)
            yield here
            yield from ((*here, print_ast(argument)) for argument in each.arguments or ())
            yield from walk(each, here)

    return {operation.name and operation.name.value, *walk(operation, ())}


@pytest.fixture(scope="module")
def sent_by_gh(server):
    with ExitStack() as stack, line_to(server.url) as http, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(program("gh").parent), prepend=os.pathsep)
        account, world = Account(server.client, "alice"), SimpleNamespace(at_exit=stack)
        alice = Agent(account.login, http.signed("alice", account.token), lambda: uuid4().hex)
        repo, gh = alice.create_repo(), Gh(world, alice)
        alice.create_labels(repo, "a", "b")
        clone = Git(world, alice).seed(repo, {"a.md": "A"})
        clone.commit({"b.md": "B"})
        clone.push("HEAD:refs/heads/one", "HEAD:refs/heads/two")
        long = alice.remember(repo, "Long")
        for turn in range(101):
            alice.comment(long, str(turn))
        for line in ("repo create notes --private", f"repo list {alice.login}"):
            gh.run(*line.split()).expect_ok()
        gh.run("auth", "status", "-h", "github.localhost").expect_ok()
        for line in (
            "label list",
            "issue view 1 --comments",
            "issue create -t T -b B -l a",
            "issue list",
            "issue list -l a",
            "issue edit 2 -t U --add-label b --remove-label a",
            "issue comment 2 -b C",
            "issue comment 2 --edit-last -b D",
            "issue comment 2 --delete-last --yes",
            "issue close 2",
            "issue reopen 2",
            "issue delete 2 --yes",
            "pr create -H one -B main -t P -b B",
            "pr create -H two -B main -t Q -b B",
            "pr list",
            "pr review 3 --comment -b R",
            "pr close 4",
            "pr merge 3 --merge",
        ):
            gh.run(*line.split(), "-R", repo.full_name).expect_ok()
    asked = [it for it in http.transcript.raw if it.target.endswith("/graphql")]
    return [outline(json.loads(it.sent)["query"]) for it in asked]


@pytest.mark.parametrize("document", OURS, ids=range(len(OURS)))
def test_gh_sends_all_of_it(sent_by_gh, document):
    assert min((outline(document) - theirs for theirs in sent_by_gh), key=len) == set()
