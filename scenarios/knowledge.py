"""Long-form knowledge: the wiki as an index, reviewed proposals, and export by clone."""

import re

import pytest

from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.git import Git, Store
from conformance.client.sharing import share
from conformance.client.wiki import Wiki
from conformance.model.levels import Level
from conformance.world.world import World

from .story import Story


@pytest.mark.requirement("SCENARIOS-020")
def test_a_newcomer_finds_its_way_from_the_wiki(world: World) -> None:
    story = Story(world)
    curator, newcomer = story.owner("curator"), story.guest("newcomer")
    wiki, skill = Wiki.of(world, curator), story.fact("skill")

    with story.step("The curator writes an index that leads, by a playbook, to a memory"):
        memory = curator.store(wiki.repo, skill)
        wiki.write("playbooks/deploy", f"{story.sentence()} Follow #{memory.number}")
        wiki.write("index", "To release, read [[playbooks/deploy]].")

    with story.step("The playbook is moved, and the index follows it"):
        expect("what leads there", wiki.backlinks("playbooks/deploy")).equals(["index"])
        wiki.move(wiki.read("playbooks/deploy"), to="playbooks/release")

    with story.step("A newcomer who knows only the index arrives at the memory"):
        share(wiki.repo, by=curator, to=newcomer, level=Level.READ)
        pages = wiki.used_by(newcomer)
        links = re.findall(r"\[\[(.+?)\]\]", pages.read("index").body)
        expect("the index's links", links).equals(["playbooks/release"])
        cited = re.findall(r"#(\d+)", pages.read(links[0]).body)
        expect("the playbook's citations", cited).equals([str(memory.number)])
        expect("the memory", newcomer.get(wiki.repo, int(cited[0])).body).contains(skill.detail)


@pytest.mark.requirement("SCENARIOS-021")
def test_a_proposal_is_reviewed_amended_and_merged(world: World) -> None:
    story = Story(world)
    keeper, proposer = story.owner("keeper"), story.guest("proposer")
    repo, (old, draft, final) = keeper.create_repo(), (f"{story.sentence()}\n" for _ in range(3))
    shared = Git(world, keeper).seed(repo, {"conventions.md": old})
    share(repo, by=keeper, to=proposer, level=Level.WRITE)

    with story.step("The proposer suggests a new convention, which changes nothing yet"):
        work = Git(world, proposer).clone(repo)
        work.switch("proposal", start="HEAD")
        work.commit({"conventions.md": draft})
        work.push()
        request = {"title": "A new convention", "head": "proposal", "base": shared.branch}
        number = proposer.http.post(f"{repo.path}/pulls", json=request).doc().number("number")
        proposal = f"{repo.path}/pulls/{number}"
        shared.pull()
        expect("the shared memory", shared.texts()).equals({"conventions.md": old})

    with story.step("The keeper asks for changes, gets them, and approves"):
        objection = {"event": "REQUEST_CHANGES", "body": story.sentence()}
        keeper.http.post(f"{proposal}/reviews", json=objection).expect_ok()
        head = work.commit({"conventions.md": final})
        work.push()
        world.eventually(
            lambda: expect("its head", keeper.http.get(proposal).doc().at("head.sha")).equals(head)
        )
        keeper.http.post(f"{proposal}/reviews", json={"event": "APPROVE"}).expect_ok()

    with story.step("Merged, it is what everyone knows, and its review is on record"):
        world.eventually(lambda: keeper.http.put(f"{proposal}/merge", json={}).expect_ok())
        shared.pull()
        expect("the shared memory", shared.texts()).equals({"conventions.md": final})
        verdicts = pluck(proposer.http.get_all(f"{proposal}/reviews"), "state")
        expect("the reviews", verdicts).equals(["CHANGES_REQUESTED", "APPROVED"])


@pytest.mark.requirement("SCENARIOS-022")
def test_clones_export_the_files_and_the_wiki_with_their_past(world: World) -> None:
    story = Story(world)
    user = story.owner("user")
    wiki, git = Wiki.of(world, user), Git(world, user)
    first, second, notes = (f"{story.sentence()}\n" for _ in range(3))

    with story.step("Knowledge builds up, and is revised"):
        git.seed(wiki.repo, {"notes/today.md": notes})
        wiki.write("conventions/style", first)
        wiki.write("conventions/style", second)

    with story.step("The user leaves with all of it, readable without the backend"):
        expect("the files", git.clone(wiki.repo).texts()).equals({"notes/today.md": notes})
        pages = git.clone(wiki.repo, Store.WIKI)
        expect("the page", pages.texts().get("conventions/style.md")).equals(second)
        changes = pages.run("log", "--patch").splitlines()
        expect("the wiki's history", changes).contains(f"+{first.strip()}")


@pytest.mark.requirement("SCENARIOS-023")
def test_a_clone_exports_every_memory_and_conversation(world: World) -> None:
    story = Story(world)
    user = story.owner("user")
    repo, (first, revised, stale) = story.home(user), (story.fact() for _ in range(3))
    messages = [story.sentence() for _ in range(4)]

    with story.step("Memories are made, corrected and forgotten, and a session is mirrored"):
        user.update(user.store(repo, first), revised)
        user.retire(user.store(repo, stale))
        user.mirror(repo, world.word(), messages)

    def holds_everything() -> None:
        export = Git(world, user).clone(repo, Store.HISTORY)
        texts = "\n".join(export.texts().values())
        expect("the exported files", texts).contains(revised.detail, stale.detail, *messages)
        expect("the exported history", export.run("log", "--patch")).contains(first.detail)

    with story.step("One clone holds all of it, even the overwritten text"):
        world.eventually(holds_everything)
