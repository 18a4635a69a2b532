"""Searching for repositories."""

from functools import partial

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_filtered
from conformance.client.things import Repo
from conformance.errors import holding_to
from conformance.world.world import World


@pytest.mark.requirement("SEARCH-032", "SEARCH-903")
def test_a_repository_is_found_by_name_or_description(world: World, alice: Agent) -> None:
    word, successor = world.word(), world.word()
    named = alice.create_repo(name=f"{world.name()}-{word}")
    described = alice.create_repo(description=f"Memories of {word}")
    world.commons()  # One that has none of the words.

    def expect_found(text: str, *wanted: Repo) -> None:
        reply = alice.http.get("/search/repositories", params={"q": f"{text} user:{alice.login}"})
        names = pluck(reply.doc().docs("items"), "full_name")
        # A repeated seed repeats the words, and an earlier run may have kept its repositories.
        ours = [name for name in names if world.run.prefix in str(name).rpartition("/")[2]]
        expect("the repositories", ours).holds_exactly(repo.full_name for repo in wanted)

    world.eventually(lambda: expect_found(word, named, described))

    alice.http.patch(described.path, json={"description": f"Memories of {successor}"}).expect_ok()

    with holding_to("SEARCH-903"):
        world.eventually(lambda: expect_found(successor, described))
        world.eventually(lambda: expect_found(word, named))


@pytest.mark.requirement("SEARCH-038", "SEARCH-903")
def test_qualifiers_filter_repositories(world: World) -> None:
    world.recast_for_orgs()
    alice = world.agent("alice")
    word, org = world.name().rpartition("-")[2] + world.word(), world.org()
    named = alice.create_repo(name=f"{world.name()}-{word}")
    public = alice.create_repo(private=False, description=f"Memories of {word}")
    shared = org.create_repo(description=f"Memories of {word}")

    def found(qualifiers: str) -> list[str]:
        reply = alice.http.get("/search/repositories", params={"q": f"{word} {qualifiers}"})
        return pluck(reply.doc().docs("items"), "full_name")

    def expect_found(qualifiers: str, wanted: list[Repo]) -> None:
        names = [repo.full_name for repo in wanted]
        expect_filtered("SEARCH-903", "the repositories", found(qualifiers), names)

    own = f"user:{alice.login}"
    both = [named.full_name, public.full_name]
    world.eventually(lambda: expect("the repositories", found(own)).holds_exactly(both))
    for qualifiers, wanted in {
        f"{own} in:name": [named],
        f"{own} in:description": [public],
        f"{own} is:private": [named],
        f"{own} is:public": [public],
        f"{own} fork:only": [],
        f"org:{org.login}": [shared],
        f"repo:{public.full_name}": [public],
    }.items():
        world.eventually(partial(expect_found, qualifiers, wanted))
