"""What objects hold besides their meaning: URLs, required fields and times."""

import re
from datetime import timedelta

import pytest

from conformance.checks.protocol import lists, required_fields
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, server_time, the_one
from conformance.client.reply import Reply
from conformance.client.sharing import invite, share
from conformance.client.things import Memory
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

_LABEL = "topic:ci cd"
_TEMPLATE = re.compile(r"\{[^}]*\}")
_CLOCK_SLACK = timedelta(minutes=5)


@pytest.fixture
def memory(alice: Agent) -> Memory:
    return alice.remember(alice.create_repo(), "Deploys freeze on Fridays", labels=[_LABEL])


def _follow(agent: Agent, doc: Doc, field: str) -> Reply:
    return agent.http.get(_TEMPLATE.sub("", doc.text(field)), params={"per_page": 100})


def _expect_leads_to(agent: Agent, doc: Doc, field: str, id: int) -> None:
    expect_fields(f'what "{field}" leads to', _follow(agent, doc, field).doc(), {"id": id})


def _expect_lists(agent: Agent, doc: Doc, field: str, key: str, value: object) -> None:
    items = pluck(_follow(agent, doc, field).docs(), key)
    expect(f'the list that "{field}" leads to', items).contains(value)


def _expect_complete(subject: str, doc: Doc, required: frozenset[str]) -> None:
    expect(f"the fields that {subject} lacks", sorted(required - doc.keys())).equals([])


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
    org = world.org()
    team, repo = org.create_team(bob), org.create_repo()
    team.grant(repo, Level.READ)

    for path, repos_field in ((org.path, "repos_url"), (team.path, "repositories_url")):
        doc = alice.http.get(path).doc()

        _expect_leads_to(alice, doc, "url", doc.number("id"))
        _expect_lists(alice, doc, "members_url", "login", bob.login)
        _follow(alice, doc, repos_field).docs()


@pytest.mark.requirement("PROTOCOL-027")
def test_users_and_repositories_are_complete(alice: Agent, bob: Agent, dave: Agent) -> None:
    repo = alice.create_repo()
    share(repo, by=alice, to=bob, level=Level.WRITE)
    invite(repo, by=alice, to=dave, level=Level.WRITE)

    for path in ("/user", f"/users/{bob.login}"):
        _expect_complete("a profile", alice.http.get(path).doc(), required_fields.PROFILE)
    stored = alice.http.get(repo.path).doc()
    _expect_complete("a repository", stored, required_fields.REPOSITORY)
    _expect_complete("its owner", stored.doc("owner"), required_fields.USER)
    entry = the_one(alice.http.get_all("/user/repos"), "id", repo.id)
    _expect_complete("a listed repository", entry, required_fields.LISTED_REPOSITORY)
    entry = the_one(alice.http.get_all(f"{repo.path}/collaborators"), "login", bob.login)
    _expect_complete("a collaborator", entry, required_fields.COLLABORATOR)
    for invitation in alice.http.get_all(f"{repo.path}/invitations"):
        _expect_complete("an invitation", invitation, required_fields.INVITATION)


@pytest.mark.requirement("PROTOCOL-027")
def test_memories_are_complete(alice: Agent, memory: Memory) -> None:
    repo = memory.repo

    for issue in (alice.http.get(memory.path).doc(), the_one(alice.issues(repo), "id", memory.id)):
        _expect_complete("an issue", issue, required_fields.ISSUE)
        _expect_complete("its author", issue.doc("user"), required_fields.USER)
    comment = alice.http.post(f"{memory.path}/comments", json={"body": "Confirmed"}).doc()
    _expect_complete("a comment", comment, required_fields.COMMENT)
    label = the_one(alice.http.get_all(f"{repo.path}/labels"), "name", _LABEL)
    _expect_complete("a label", label, required_fields.LABEL)


@pytest.mark.requirement("PROTOCOL-027")
def test_search_hits_are_complete(world: World) -> None:
    for hit in lists.search_hits(world).page().doc().docs("items"):
        _expect_complete("a search hit", hit, required_fields.SEARCH_HIT)


@pytest.mark.requirement("PROTOCOL-027")
def test_organizations_and_teams_are_complete(world: World, alice: Agent, bob: Agent) -> None:
    org = world.org()

    for subject, path, required in (
        ("an organization", org.path, required_fields.ORGANIZATION),
        ("a membership", f"{org.path}/memberships/{bob.login}", required_fields.MEMBERSHIP),
        ("a team", org.create_team().path, required_fields.TEAM),
    ):
        _expect_complete(subject, alice.http.get(path).doc(), required)


@pytest.mark.requirement("PROTOCOL-028")
def test_times_tell_when_things_happened(alice: Agent) -> None:
    start = server_time(alice.http.get("/user")) - _CLOCK_SLACK
    memory = alice.remember(alice.create_repo(), "Deploys freeze on Fridays")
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
