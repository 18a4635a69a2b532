"""What clients ask a backend before and beside their real work."""

import re

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_fields
from conformance.errors import setting_up
from conformance.world.world import World


@pytest.mark.requirement("IDENTITY-019")
def test_a_user_is_found_by_login(world: World, alice: Agent, bob: Agent) -> None:
    with setting_up("IDENTITY-002"):
        own_id = bob.http.get("/user").doc().number("id")

    found = alice.http.get(f"/users/{bob.login}").doc()

    expect_fields("the user", found, {"login": bob.login, "id": own_id})
    expect("the user's type", found.text("type")).is_one_of("User", "Bot")
    alice.http.get(f"/users/{world.name()}").expect(404)


@pytest.mark.requirement("IDENTITY-019")
def test_an_organization_is_found_by_login(world: World, alice: Agent) -> None:
    org = world.org()

    found = alice.http.get(f"/users/{org.login}").doc()

    expect_fields("the account", found, {"login": org.login, "type": "Organization"})


@pytest.mark.requirement("IDENTITY-020")
def test_the_root_answers(alice: Agent) -> None:
    alice.http.get("/").expect(200)


@pytest.mark.requirement("IDENTITY-021")
def test_the_root_leads_to_users_and_repositories(world: World, alice: Agent, bob: Agent) -> None:
    repo = world.commons()

    root = world.anonymous.get("/").doc()

    me = alice.http.get(root.text("current_user_url")).doc()
    expect_fields("the current user", me, {"login": alice.login})
    user_url = root.text("user_url").replace("{user}", bob.login)
    expect_fields("the user", alice.http.get(user_url).doc(), {"login": bob.login})
    repo_url = root.text("repository_url").replace("{owner}/{repo}", repo.full_name)
    expect_fields("the repository", alice.http.get(repo_url).doc(), {"id": repo.id})


@pytest.mark.requirement("IDENTITY-022")
def test_meta_gives_a_version(alice: Agent) -> None:
    version = alice.http.get("/meta").doc().text("installed_version")

    expect("the version", version).satisfies("to look like 3.11.0", re.compile(r"v?\d+\.\d+").match)


@pytest.mark.requirement("IDENTITY-023")
def test_rate_limits_can_be_asked_for(alice: Agent) -> None:
    overview = alice.http.get("/rate_limit").doc()

    for resource in ("resources.core", "resources.search", "rate"):
        quota = overview.doc(resource)
        quota.number("reset")
        total = quota.number("used") + quota.number("remaining")
        expect(f"used plus remaining of {resource}", total).equals(quota.number("limit"))


@pytest.mark.requirement("IDENTITY-024")
def test_a_plugins_event_is_accepted(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    for severity in ("info", "error"):
        event = {
            "repo": repo.full_name,
            "type": "recall_complete",
            "severity": severity,
            "step": "recall",
            "session_id": world.name(),
            "message": "Recalled 2 memories",
            "details": {"count": 2, "issues": [3, 5]},
        }

        alice.http.post("/clawmem/events", json=event).expect_ok()

        expect("the repository's issues", alice.issues(repo, state="all")).equals([])
