"""Pull requests: the lookups and mutations that `gh pr` is made of."""

import pytest

from conformance.checks.git.notes import (
    Notes,
    notes_aside,  # noqa: F401 - a fixture
    seeded_notes,  # noqa: F401
)
from conformance.checks.graphql.documents import issue_by_number, mutation, pull_request_list
from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    alices_graph,
    issues_of,
    mutate,
    of_pull,
    pull_id,
    repo_id,
    wait_until_mergeable,
    within,
)
from conformance.checks.pulls.proposals import propose
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.graphql import Graph, Result
from conformance.client.observe import expect_fields, the_one
from conformance.client.sharing import share
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("GRAPHQL-009")
def test_a_pull_request_is_found_by_its_number(graph: Graph, aside: Notes) -> None:
    memory = aside.owner.remember(aside.repo, "A memory")
    proposal = propose(aside, "lesson", body="From today")
    fields = "id title body state baseRefName headRefName headRefOid"

    pull = of_pull(graph, aside.repo, proposal.number, fields)

    wanted = {
        "title": "Take lesson",
        "body": "From today",
        "state": "OPEN",
        "baseRefName": aside.base,
        "headRefName": proposal.branch,
        "headRefOid": proposal.commits[-1],
    }
    expect_fields("the pull request", pull, dict(wanted))
    pull.text("id")
    for number, kind in {memory.number: "Issue", proposal.number: "PullRequest"}.items():
        found = graph.run(issue_by_number("id"), **within(aside.repo), number=number)
        expect(f"the type of number {number}", found.text("repository.issue.__typename")).equals(
            kind
        )


@pytest.mark.requirement("GRAPHQL-010")
def test_pull_requests_are_listed_apart_from_issues(graph: Graph, notes: Notes) -> None:
    memory = notes.owner.remember(notes.repo, "A memory")
    active, dropped = propose(notes, "active"), propose(notes, "dropped")
    dropped.close()

    for filters, wanted in (
        ({"state": ["OPEN"]}, active),
        ({"state": ["CLOSED", "MERGED"]}, dropped),
        ({"state": ["OPEN", "CLOSED", "MERGED"], "headBranch": "active"}, active),
    ):
        found = graph.run(pull_request_list("number"), **within(notes.repo), limit=30, **filters)
        numbers = pluck(found.docs("repository.pullRequests.nodes"), "number")
        expect(f"the pull requests, given {filters}", numbers).equals([wanted.number])
    issues = issues_of(graph, notes.repo, "number", states=["OPEN", "CLOSED"]).docs("nodes")
    expect("the issues", pluck(issues, "number")).equals([memory.number])


@pytest.mark.requirement("GRAPHQL-036")
def test_create_pull_request(graph: Graph, aside: Notes) -> None:
    head = f"{aside.prefix}lesson"
    [tip] = aside.branch_off(head, {"lesson.md": "Warm the cache\n"})
    text = {"title": "Add a lesson", "body": "From today"}
    branches = {"baseRefName": aside.base, "headRefName": head}
    id = repo_id(graph, aside.repo)

    made = mutate(graph, "createPullRequest", repositoryId=id, **text, **branches)

    pulls = f"{aside.repo.path}/pulls"
    number = the_one(aside.http.get_all(pulls), "title", text["title"]).number("number")
    stored = aside.http.get(f"{pulls}/{number}").doc()
    expect_fields("the pull request", stored, {**text, "base.ref": aside.base, "head.sha": tip})
    expect("the payload's url", made.text("pullRequest.url")).contains(f"/{number}")


@pytest.mark.requirement("GRAPHQL-037")
def test_add_pull_request_review(bob: Agent, graph: Graph, notes: Notes) -> None:
    share(notes.repo, by=notes.owner, to=bob, level=Level.WRITE)
    proposal = propose(notes, "lesson")
    id = pull_id(graph, notes.repo, proposal.number)

    mutate(Graph(bob.http), "addPullRequestReview", pullRequestId=id, event="APPROVE", body="Good")

    review = the_one(notes.http.get_all(f"{proposal.path}/reviews"), "body", "Good")
    expect_fields("the review", review, {"state": "APPROVED", "user.login": bob.login})


@pytest.mark.requirement("GRAPHQL-038")
def test_merge_pull_request(world: World, graph: Graph, aside: Notes) -> None:
    proposal = propose(aside, "lesson", {"a.md": "A\n"}, {"b.md": "B\n"})
    id = pull_id(graph, aside.repo, proposal.number)
    wait_until_mergeable(world, aside.owner, proposal.path)

    mutate(graph, "mergePullRequest", pullRequestId=id, mergeMethod="SQUASH")

    clone = aside.clone()
    expect("the base's files", list(clone.texts())).contains("a.md", "b.md")
    expect("the parents of a squash", clone.log()[0].parents).equals((aside.first,))
    expect("the state", of_pull(graph, aside.repo, proposal.number, "state").text("state")).equals(
        "MERGED"
    )
    expect("merged, in REST", proposal.read()["merged"]).equals(True)


@pytest.mark.requirement("GRAPHQL-044")
def test_a_merge_obeys_the_expected_head(world: World, graph: Graph, aside: Notes) -> None:
    proposal = propose(aside, "lesson", {"a.md": "Reviewed\n"}, {"b.md": "Not reviewed\n"})
    reviewed, head = proposal.commits
    request = {"pullRequestId": pull_id(graph, aside.repo, proposal.number), "mergeMethod": "MERGE"}
    wait_until_mergeable(world, aside.owner, proposal.path)

    def merge_expecting(sha: str) -> Result:
        return graph.attempt(mutation("mergePullRequest"), input=request | {"expectedHeadOid": sha})

    merge_expecting(reviewed).expect_error()

    expect("the base", aside.refs().get(aside.base_ref)).equals(aside.first)
    if not (current := merge_expecting(head)).accepted:
        with setting_up("GRAPHQL-038"):
            mutate(graph, "mergePullRequest", **request)
        raise current.reply.violation("a merge that expects the true head to succeed")
