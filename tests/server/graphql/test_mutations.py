"""Mutations, judged by what REST shows afterwards."""

import pytest

from reference_server.protocols.graphql.schema import SCHEMA
from tests.server.agents import Agent
from tests.server.graphql.asking import error_types, in_repo, mutate, try_mutation
from tests.server.graphql.furnishing import branch_off, furnish


def inputs(ids, user):
    """A valid input for each mutation of an existing thing, in an order in which all succeed."""
    pull = {"pullRequestId": ids.pull}
    labels = {"labelableId": ids.issue, "labelIds": [ids.label]}
    people = {"assignableId": ids.issue, "assigneeIds": [user]}
    branches = {"headRefName": "second", "baseRefName": "main"}
    return {
        "createLabel": {"repositoryId": ids.repo, "name": "new", "color": "00ff00"},
        "updateLabel": {"id": ids.label, "color": "ff0000"},
        "createIssue": {"repositoryId": ids.repo, "title": "New"},
        "updateIssue": {"id": ids.issue, "title": "Changed"},
        "closeIssue": {"issueId": ids.issue},
        "reopenIssue": {"issueId": ids.issue},
        "addComment": {"subjectId": ids.issue, "body": "New"},
        "updateIssueComment": {"id": ids.comment, "body": "Changed"},
        "deleteIssueComment": {"id": ids.comment},
        "removeLabelsFromLabelable": labels,
        "addLabelsToLabelable": labels,
        "clearLabelsFromLabelable": {"labelableId": ids.issue},
        "removeAssigneesFromAssignable": people,
        "addAssigneesToAssignable": people,
        "replaceActorsForAssignable": {"assignableId": ids.issue, "actorLogins": []},
        "lockLockable": {"lockableId": ids.issue, "lockReason": "TOO_HEATED"},
        "unlockLockable": {"lockableId": ids.issue},
        "createPullRequest": {"repositoryId": ids.repo, "title": "New", **branches},
        "updatePullRequest": {**pull, "title": "Changed", "labelIds": [ids.label]},
        "closePullRequest": pull,
        "reopenPullRequest": pull,
        "convertPullRequestToDraft": pull,
        "markPullRequestReadyForReview": pull,
        "addPullRequestReview": {**pull, "event": "COMMENT", "body": "New"},
        "mergePullRequest": pull,
        "deleteLabel": {"id": ids.label},
        "deleteIssue": {"issueId": ids.issue},
    }


def test_each_mutation_changes_something_and_only_for_those_entitled(client, alice, ids):
    stranger, reader, writer = (Agent(client) for _ in range(3))
    alice.share(reader, "read")
    alice.share(writer, "write")
    branch_off(alice, "second")
    cases = inputs(ids, alice.get("/user")["node_id"])
    assert {*cases, "createRepository"} == set(SCHEMA.mutation_type.fields)

    def state():
        lists = ("labels", "issues", "issues/comments", "pulls", "pulls/2/reviews")
        return [alice.get(f"{alice.path}/{it}", state="all") for it in lists]

    for name, fields in cases.items():
        refused = {stranger: "NOT_FOUND", reader: "FORBIDDEN"}
        if needs_admin := name in ("deleteLabel", "deleteIssue"):
            refused[writer] = "FORBIDDEN"
        before = state()
        for agent, kind in refused.items():
            reply = try_mutation(agent, name, **fields)
            assert (error_types(reply), reply["data"]) == ([kind], {name: None}), name
        assert state() == before, name

        entitled = alice if needs_admin else writer
        payload = mutate(entitled, name, "clientMutationId", **fields, clientMutationId=name)
        assert payload == {"clientMutationId": name}
        assert state() != before, name


def test_an_update_changes_only_what_it_names(alice, things, ids):
    mutate(alice, "updateIssue", id=ids.issue, title=None, labelIds=None, body="Changed")
    kept = alice.get(f"{alice.path}/issues/1")
    mutate(alice, "updateIssue", id=ids.issue, milestoneId=None, labelIds=[], state="CLOSED")
    cleared = alice.get(f"{alice.path}/issues/1")

    assert (kept["title"], kept["body"]) == (things.issue["title"], "Changed")
    assert (kept["labels"], kept["milestone"]["number"]) == ([things.label], 1)
    assert (cleared["labels"], cleared["milestone"], cleared["state"]) == ([], None, "closed")
    assert cleared["assignees"] == things.issue["assignees"]


def test_ids_of_another_repository_or_kind_are_refused(alice, ids):
    other = furnish(alice, alice.create_repo())
    for fields, kind in (
        ({"labelIds": [other.label["node_id"]]}, "UNPROCESSABLE"),
        ({"milestoneId": other.milestone["node_id"]}, "UNPROCESSABLE"),
        ({"labelIds": [ids.issue]}, "NOT_FOUND"),
        ({"title": " "}, "UNPROCESSABLE"),
    ):
        reply = try_mutation(
            alice, "createIssue", **{"repositoryId": ids.repo, "title": "T"} | fields
        )
        assert error_types(reply) == [kind]
    assert error_types(try_mutation(alice, "deleteIssue", issueId=ids.pull)) == ["NOT_FOUND"]
    assert len(alice.get(f"{alice.path}/issues")) == 2


def test_a_refused_update_of_a_pull_request_changes_nothing(alice, bob, things, ids):
    fields = {"title": "Changed", "assigneeIds": [bob.get("/user")["node_id"]]}

    reply = try_mutation(alice, "updatePullRequest", pullRequestId=ids.pull, **fields)

    assert error_types(reply) == ["UNPROCESSABLE"]
    assert alice.get(f"{alice.path}/pulls/2")["title"] == things.pull["title"]


def test_a_repository_is_created_only_for_oneself_or_ones_organization(alice, bob):
    org = alice.get(f"/orgs/{alice.create_org(bob)}")
    fields = {"name": "notes", "visibility": "PRIVATE"}

    for owner in (org, alice.get("/user")):
        refused = try_mutation(bob, "createRepository", **fields, ownerId=owner["node_id"])
        assert error_types(refused) == ["FORBIDDEN"]
        mutate(alice, "createRepository", **fields, ownerId=owner["node_id"])
        assert alice.get(f"/repos/{owner['login']}/notes")["private"] is True


@pytest.mark.parametrize(("method", "parents"), [("MERGE", 2), ("SQUASH", 1), ("REBASE", 1)])
def test_a_merge_needs_the_head_that_was_reviewed(alice, things, ids, method, parents):
    fields = {"pullRequestId": ids.pull, "mergeMethod": method}
    selection = "pullRequest { state mergeCommit { oid } mergedBy { login } }"

    stale = try_mutation(alice, "mergePullRequest", **fields, expectedHeadOid="0" * 40)
    head = things.pull["head"]["sha"]
    merged = mutate(alice, "mergePullRequest", selection, **fields, expectedHeadOid=head)

    assert error_types(stale) == ["UNPROCESSABLE"]
    tip = alice.get(f"{alice.path}/commits/main")
    assert len(tip["parents"]) == parents
    assert merged["pullRequest"] == {
        "state": "MERGED",
        "mergeCommit": {"oid": tip["sha"]},
        "mergedBy": {"login": alice.login},
    }
    for state, total in (("MERGED", 1), ("CLOSED", 0)):
        found = in_repo(alice, f"pullRequests(states: {state}) {{ totalCount }}")
        assert found["pullRequests"] == {"totalCount": total}


def test_a_review_is_of_the_commit_that_it_names(alice, things, ids):
    base = things.pull["base"]["sha"]
    selection = "pullRequestReview { state commit { oid } }"

    made = mutate(alice, "addPullRequestReview", selection, pullRequestId=ids.pull, commitOID=base)

    assert made["pullRequestReview"] == {"state": "PENDING", "commit": {"oid": base}}
