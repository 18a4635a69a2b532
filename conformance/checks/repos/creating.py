"""Creating, getting and listing repositories."""

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, listed, the_one
from conformance.client.sharing import share, unshare
from conformance.client.things import Repo
from conformance.model.levels import Level
from conformance.world.world import World

_DESCRIPTION = "Team memory: 记忆 & <notes>"


@pytest.mark.requirement("REPOS-001")
@pytest.mark.parametrize("private", [True, False], ids=["private", "public"])
def test_a_new_repository_is_stored_as_given(world: World, alice: Agent, private: bool) -> None:
    given = {"name": world.name(), "description": _DESCRIPTION, "private": private}
    plugin_extras = {"auto_init": False, "has_issues": True, "has_wiki": True}
    full_name = f"{alice.login}/{given['name']}"

    created = alice.http.post("/user/repos", json=given | plugin_extras).doc()

    wanted = given | {"full_name": full_name, "owner.login": alice.login}
    expect_fields("the reply", created, wanted)
    expect_fields("the repository", alice.http.get(f"/repos/{full_name}").doc(), wanted)


@pytest.mark.requirement("REPOS-002")
def test_a_repository_is_got_by_its_full_name(world: World, alice: Agent, bob: Agent) -> None:
    name = world.name()
    repos = [alice.create_repo(name=f"{name}-x"), alice.create_repo(name=name)]

    for repo in repos:
        wanted = {"id": repo.id, "name": repo.name, "private": True, "owner.login": alice.login}
        expect_fields("the repository", alice.http.get(repo.path).doc(), wanted)
    alice.http.get(f"/repos/{alice.login}/{name[:-1]}").expect(404)
    alice.http.get(f"/repos/{bob.login}/{name}").expect(404)


@pytest.mark.requirement("REPOS-005")
def test_a_user_lists_their_own_repositories(world: World, dave: Agent) -> None:
    private = dave.create_repo(description=_DESCRIPTION)
    public = dave.create_repo(private=False)
    foreign = world.commons()

    repos = dave.http.get_all("/user/repos")

    entry = the_one(repos, "full_name", private.full_name)
    expect_fields("the private one", entry, {"private": True, "description": _DESCRIPTION})
    entry = the_one(repos, "full_name", public.full_name)
    expect_fields("the public one", entry, {"private": False})
    expect("dave's repositories", pluck(repos, "full_name")).lacks(foreign.full_name)


@pytest.mark.requirement("REPOS-006")
def test_a_shared_repository_is_listed_while_shared(
    world: World, alice: Agent, dave: Agent
) -> None:
    repo = world.unshared()

    share(repo, by=alice, to=dave, level=Level.READ)
    the_one(dave.http.get_all("/user/repos"), "full_name", repo.full_name)

    unshare(repo, by=alice, collaborator=dave)
    world.once_revoked(
        lambda: expect("the list", listed(dave, "/user/repos", "full_name")).lacks(repo.full_name)
    )


@pytest.mark.requirement("REPOS-006")
def test_a_repository_shared_in_two_ways_is_listed_once(
    world: World, alice: Agent, carol: Agent
) -> None:
    org = world.org()
    repo = org.create_repo()

    world.team_of(org, carol).grant(repo, Level.READ)
    the_one(carol.http.get_all("/user/repos"), "full_name", repo.full_name)

    share(repo, by=alice, to=carol, level=Level.WRITE)
    the_one(carol.http.get_all("/user/repos"), "full_name", repo.full_name)


@pytest.mark.requirement("REPOS-007")
def test_a_name_in_use_is_refused(alice: Agent) -> None:
    repo = alice.create_repo(description="The first")
    memory = alice.remember(repo, "Deploys freeze on Fridays")

    again = {"name": repo.name, "description": "The second", "private": False}
    alice.http.post("/user/repos", json=again).expect_refusal()

    wanted = {"id": repo.id, "description": "The first", "private": True}
    expect_fields("the repository", alice.http.get(repo.path).doc(), wanted)
    expect("the memory's title", alice.read(memory).title).equals(memory.title)


@pytest.mark.requirement("REPOS-008")
def test_two_owners_can_use_one_name(alice: Agent, bob: Agent) -> None:
    hers = alice.create_repo()
    alice.remember(hers, "Hers")

    his = Repo.of(bob.http.post("/user/repos", json={"name": hers.name, "private": True}).doc())

    expect("the second repository's owner", his.owner).equals(bob.login)
    bob.remember(his, "His")
    expect("alice's memories", pluck(alice.issues(hers), "title")).equals(["Hers"])
    expect("bob's memories", pluck(bob.issues(his), "title")).equals(["His"])


@pytest.mark.requirement("REPOS-009")
@pytest.mark.parametrize(
    "ending",
    [".v2_Notes", " x", "/x", "#x", "%41", "记忆", ".git", ".wiki"],
    ids=["plain", "space", "slash", "hash", "percent", "chinese", "git", "wiki"],
)
def test_a_repository_that_was_created_can_be_reached(
    world: World, alice: Agent, ending: str
) -> None:
    reply = alice.http.post("/user/repos", json={"name": world.name() + ending, "private": True})

    if reply.ok:
        repo = Repo.of(reply.doc())
        expect_fields("the repository", alice.http.get(repo.path).doc(), {"id": repo.id})
    else:
        reply.expect_refusal()


@pytest.mark.requirement("REPOS-010")
def test_names_are_matched_in_any_case(world: World, alice: Agent) -> None:
    repo = alice.create_repo(name=f"{world.name()}-Notes")

    found = alice.http.get(f"/repos/{repo.full_name.swapcase()}").doc()

    expect_fields("the repository", found, {"id": repo.id, "full_name": repo.full_name})
    twin = {"name": repo.name.lower(), "private": True}
    alice.http.post("/user/repos", json=twin).expect_refusal()


@pytest.mark.requirement("REPOS-011")
def test_a_repository_is_public_with_issues_and_a_wiki(world: World, alice: Agent) -> None:
    plain = Repo.of(alice.http.post("/user/repos", json={"name": world.name()}).doc())
    bare = alice.create_repo(has_issues=False, has_wiki=False)

    defaults: dict[str, object] = {"private": False, "has_issues": True, "has_wiki": True}
    expect_fields("the plain repository", alice.http.get(plain.path).doc(), defaults)
    opposites: dict[str, object] = {field: not value for field, value in defaults.items()}
    expect_fields("the bare repository", alice.http.get(bare.path).doc(), opposites)


@pytest.mark.requirement("REPOS-012")
@pytest.mark.parametrize("auto_init", [True, False], ids=["initialised", "empty"])
def test_auto_init_decides_the_first_commit(alice: Agent, auto_init: bool) -> None:
    repo = alice.create_repo(auto_init=auto_init)

    reply = alice.http.get(f"{repo.path}/commits")

    commits = [] if reply.status in (404, 409) else reply.docs()
    expect("the number of commits", len(commits)).equals(int(auto_init))
