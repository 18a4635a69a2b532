"""What a private repository might give away without being read."""

import pytest

from conformance.checks.access.granting import direct_grant
from conformance.checks.access.vault import Vault
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.errors import Unsupported, Violation, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level


@pytest.mark.requirement("ACCESS-013")
def test_an_id_opens_no_path_below_it(world: World, stranger: Agent) -> None:
    vault = Vault(world, repo=world.unshared())
    issues = f"/repositories/{vault.memory.repo.id}/issues"

    for path in (issues, f"{issues}/{vault.memory.number}"):
        expect("the reply", stranger.http.get(path, follow=True).text).lacks(vault.secret)

    if vault.secret not in vault.owner.http.get(issues, follow=True).text:
        raise Unsupported("the backend serves nothing below a repository's id")


@pytest.mark.requirement("ACCESS-013")
def test_a_search_counts_only_what_it_may_show(world: World, alice: Agent, bob: Agent) -> None:
    shared, hidden = Vault(world, repo=world.commons(bob)), Vault(world, repo=world.commons())
    word = world.word()
    for vault in (shared, hidden):
        alice.remember(vault.repo, f"{word} {vault.secret}")

    def search(agent: Agent, scope: str, *wanted: Vault) -> None:
        query = f"{word} in:title is:issue {scope}"
        reply = agent.http.get("/search/issues", params={"q": query, "per_page": 100})
        expect("the hits", reply.expect_ok().text).contains(*(vault.secret for vault in wanted))

    with setting_up("SEARCH-001"):
        world.eventually(lambda: search(alice, f"repo:{hidden.repo.full_name}", hidden))
        world.eventually(lambda: search(bob, f"repo:{shared.repo.full_name}", shared))

    both = [f"repo:{vault.repo.full_name}" for vault in (shared, hidden)]
    for scope in (f"user:{alice.login}", " ".join(both), " ".join(reversed(both))):
        query = f"{word} in:title is:issue {scope}"
        reply = bob.http.get("/search/issues", params={"q": query, "per_page": 100})
        expect("the hits", reply.text).lacks(hidden.secret)
        if reply.ok and "next" not in reply.links:
            found = reply.doc()
            expect("the total count", found.number("total_count")).equals(len(found.docs("items")))


@pytest.mark.requirement("ACCESS-034")
def test_a_private_cross_reference_is_hidden(world: World, alice: Agent, bob: Agent) -> None:
    shared, hidden = Vault(world, repo=world.commons(bob)), Vault(world, repo=world.unshared())
    set_bob = direct_grant(hidden, bob)
    set_bob(READ)
    reference = f"{hidden.secret} follows from {shared.repo.full_name}#{shared.memory.number}"
    in_body, in_comment = (f"{hidden.text} {world.word()}" for _ in range(2))
    alice.remember(hidden.repo, in_body, reference)
    alice.comment(alice.remember(hidden.repo, in_comment), reference)
    timeline = f"{shared.memory.path}/timeline"
    try:
        world.eventually(
            lambda: expect("a timeline", bob.http.get(timeline).text).contains(in_body, in_comment)
        )
    except Violation:
        if hidden.repo.name not in bob.http.get(timeline).text:
            raise Unsupported("the backend shows no references between repositories") from None

    set_bob(NONE)

    seen = bob.http.get(timeline).expect_ok().text
    expect("the timeline", seen).lacks(hidden.secret, hidden.repo.name, "cross-referenced")
    for path in (f"{shared.memory.path}/events", f"{shared.repo.path}/issues/events?per_page=100"):
        expect("the events", bob.http.get(path).text).lacks(hidden.secret, hidden.repo.name)


@pytest.mark.requirement("ACCESS-036")
def test_a_validator_is_no_key(world: World, bob: Agent, stranger: Agent) -> None:
    vault = Vault(world, repo=world.unshared())
    set_bob = direct_grant(vault, bob)
    set_bob(READ)
    repo, memory = vault.repo.path, vault.memory.path
    conditions: list[tuple[str, dict[str, str]]] = []
    for path in (repo, memory, f"{memory}/comments", f"{repo}/issues", f"{repo}/labels"):
        with setting_up("ACCESS-002"):
            headers = bob.http.get(path).expect_ok().headers
        tags = dict.fromkeys((headers.get("etag", "*"), "*"))
        conditions += [(path, {"If-None-Match": tag}) for tag in tags]
        if modified := headers.get("last-modified") or headers.get("date"):
            conditions.append((path, {"If-Modified-Since": modified}))
    for path, condition in conditions:
        bob.http.get(path, headers=condition).expect(200, 304)

    set_bob(NONE)

    for path, condition in conditions:
        for outsider in (bob, stranger):
            outsider.http.get(path, headers=condition).expect_refusal()
