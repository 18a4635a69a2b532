"""What objects hold besides their meaning: URLs and times."""

import re
from datetime import timedelta

import pytest

from conformance.checks.orgs.standing import team_with_its_repo
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, server_time, the_one
from conformance.client.reply import Reply
from conformance.client.things import Memory
from conformance.errors import setting_up
from conformance.world.world import World

_LABEL = "topic:ci cd"
_TEMPLATE = re.compile(r"\{[^}]*\}")
_CLOCK_SLACK = timedelta(minutes=5)


@pytest.fixture
def memory(world: World, alice: Agent) -> Memory:
    return world.shared(
        "shapes", lambda: alice.remember(alice.create_repo(), "Deploys freeze", labels=[_LABEL])
    )


def _follow(agent: Agent, doc: Doc, field: str) -> Reply:
    return agent.http.get(_TEMPLATE.sub("", doc.text(field)), params={"per_page": 100})


def _expect_leads_to(agent: Agent, doc: Doc, field: str, id: int) -> None:
    expect_fields(f'what "{field}" leads to', _follow(agent, doc, field).doc(), {"id": id})


def _expect_lists(agent: Agent, doc: Doc, field: str, key: str, value: object) -> None:
    items = pluck(_follow(agent, doc, field).docs(), key)
    expect(f'the list that "{field}" leads to', items).contains(value)


@pytest.mark.requirement("PROTOCOL-025")
def test_repositories_and_issues_know_their_urls(
    world: World, alice: Agent, memory: Memory
) -> None:
    repo = memory.repo
    created = alice.http.post(f"{repo.path}/issues", json={"title": "Another"})
    with setting_up("REPOS-005"):
        listed_repo = the_one(alice.http.get_all("/user/repos"), "id", repo.id)
    with setting_up("ISSUES-001"):
        views = [created.doc(), alice.http.get(memory.path).doc(), alice.http.get(repo.path).doc()]

    for doc in (*views, listed_repo, *alice.issues(repo)):
        expect('"url"', doc.text("url")).satisfies(
            f"to start with {world.target.api_url}/",
            lambda url: url.startswith(f"{world.target.api_url}/"),
        )
        _expect_leads_to(alice, doc, "url", doc.number("id"))
    for link in alice.http.get(f"{repo.path}/issues", params={"per_page": 1}).links.values():
        expect("whether a paging link is on the host called", world.target.owns(link)).equals(True)


@pytest.mark.requirement("PROTOCOL-026")
def test_the_urls_of_a_memory_can_be_followed(alice: Agent, memory: Memory) -> None:
    comment = alice.comment(memory, "Confirmed")
    repo, issue = alice.http.get(memory.repo.path).doc(), alice.http.get(memory.path).doc()
    label = the_one(issue.docs("labels"), "name", _LABEL)
    listed_comment = the_one(_follow(alice, issue, "comments_url").docs(), "id", comment.id)

    _expect_leads_to(alice, issue, "repository_url", memory.repo.id)
    _expect_leads_to(alice, issue, "user.url", issue.number("user.id"))
    _expect_leads_to(alice, label, "url", label.number("id"))
    _expect_leads_to(alice, listed_comment, "url", comment.id)
    _expect_leads_to(alice, listed_comment, "issue_url", memory.id)
    _expect_lists(alice, issue, "labels_url", "name", _LABEL)
    _expect_lists(alice, repo, "labels_url", "name", _LABEL)
    _expect_lists(alice, repo, "issues_url", "id", memory.id)


@pytest.mark.requirement("PROTOCOL-026")
def test_the_urls_of_a_team_can_be_followed(world: World, alice: Agent, bob: Agent) -> None:
    org, (team, _) = world.org(), team_with_its_repo(world, bob)

    for path, repos_field in ((org.path, "repos_url"), (team.path, "repositories_url")):
        doc = alice.http.get(path).doc()

        _expect_leads_to(alice, doc, "url", doc.number("id"))
        _expect_lists(alice, doc, "members_url", "login", bob.login)
        _follow(alice, doc, repos_field).docs()


@pytest.mark.requirement("PROTOCOL-028")
def test_times_tell_when_things_happened(world: World, alice: Agent) -> None:
    start = server_time(alice.http.get("/user")) - _CLOCK_SLACK
    memory = alice.remember(world.commons(), "Deploys freeze on Fridays")
    comment = alice.comment(memory, "No longer")
    alice.forget(memory)

    reply = alice.http.get(memory.path)

    end = server_time(reply) + _CLOCK_SLACK
    for subject, doc, fields in (
        ("the issue", reply.doc(), ["closed_at"]),
        ("the repository", alice.http.get(memory.repo.path).doc(), []),
        (
            "the comment",
            the_one(alice.http.get_all(f"{memory.path}/comments"), "id", comment.id),
            [],
        ),
    ):
        for field in ("created_at", "updated_at", *fields):
            expect(f'"{field}" of {subject}', doc.time(field)).satisfies(
                f"to be between {start} and {end}", lambda instant: start <= instant <= end
            )
