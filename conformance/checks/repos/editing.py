"""Changing a repository's description and privacy."""

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_fields
from conformance.client.things import Repo
from conformance.world.world import World


@pytest.mark.requirement("REPOS-013")
def test_visibility_private_is_obeyed_on_creation(world: World, alice: Agent, dave: Agent) -> None:
    body = {"name": world.name(), "visibility": "private"}

    reply = alice.http.post(f"{world.org().path}/repos", json=body)

    if reply.ok:
        dave.http.get(Repo.of(reply.doc()).path).expect(403, 404)
    else:
        reply.expect_refusal()


@pytest.mark.requirement("REPOS-013")
def test_visibility_private_is_obeyed_in_an_edit(alice: Agent, dave: Agent) -> None:
    repo = alice.create_repo(private=False)

    reply = alice.http.patch(repo.path, json={"visibility": "private"})

    if reply.ok:
        dave.http.get(repo.path).expect(403, 404)
    else:
        reply.expect_refusal()


@pytest.mark.requirement("REPOS-014")
def test_an_edit_reaches_no_other_repository(world: World, alice: Agent) -> None:
    repo, other = alice.create_repo(description="Old"), world.commons()

    alice.http.patch(repo.path, json={"description": "New 新"}).expect_ok()

    wanted = {"description": "New 新", "private": True}
    expect_fields("the repository", alice.http.get(repo.path).doc(), wanted)
    description = alice.http.get(other.path).doc().get("description")
    expect("another repository's description", description).differs_from("New 新")
    cleared = alice.http.patch(repo.path, json={"description": ""}).expect_ok()
    if alice.http.get(repo.path).doc()["description"]:
        raise cleared.violation("the description to be empty or null afterwards")


@pytest.mark.requirement("REPOS-015")
def test_a_change_of_privacy_takes_effect_at_once(world: World, alice: Agent, dave: Agent) -> None:
    repo = alice.create_repo(description="Kept")
    memory = alice.remember(repo, "Deploys freeze on Fridays")

    for private, statuses in ((False, [200]), (True, [403, 404])):
        alice.http.patch(repo.path, json={"private": private}).if_offered("a change of privacy")

        wanted = {"private": private, "description": "Kept"}
        expect_fields("the repository", alice.http.get(repo.path).doc(), wanted)
        for path in (repo.path, f"{repo.path}/issues", memory.path):
            dave.http.get(path).expect(*statuses)
            with world.quota_permitting():
                if private:
                    world.anonymous.get(path).expect_refusal()


@pytest.mark.requirement("REPOS-041")
def test_settings_stay_until_an_edit_names_them(alice: Agent) -> None:
    home = "https://example.invalid/"
    wanted: dict[str, object] = {"homepage": home, "has_issues": False, "has_wiki": False}
    repo = alice.create_repo(homepage=home, has_issues=False, has_wiki=False)
    edits: list[dict[str, object]] = [
        {"description": "Changes none of them"},
        {"has_issues": True},
        {"homepage": f"{home}new"},
        {"has_wiki": True},
    ]

    for edit in edits:
        alice.http.patch(repo.path, json=edit).expect_ok()

        wanted |= edit
        expect_fields("the repository", alice.http.get(repo.path).doc(), wanted)
