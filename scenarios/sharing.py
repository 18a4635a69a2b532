"""Who shares what: invitations, teams, an organization's default, and its boundary."""

import pytest

from conformance.client.expect import expect
from conformance.client.sharing import share
from conformance.model.levels import Level
from conformance.model.runtimes import HERMES, MCP, OPENCLAW
from conformance.world.world import World

from .story import Story


@pytest.mark.requirement("SCENARIOS-010")
def test_private_memory_stays_private_from_a_collaborator(world: World) -> None:
    story = Story(world)
    user, coder = story.owner("user"), story.member("coder")
    private, project = story.home(user), user.create_repo()
    preference, convention = story.fact("preference"), story.fact("convention")

    with story.step("The user keeps a preference, and shares only the project"):
        secret = user.store(private, preference)
        story.recalls(user, preference, secret)
        share(project, by=user, to=coder, level=Level.WRITE)

    with story.step("The coding agent works in the project, and never sees the preference"):
        story.recalls(coder, convention, coder.store(project, convention))
        coder.cannot_reach(secret, preference.cue)
        expect("the private memory", user.get(private, secret.number)).equals(secret)


@pytest.mark.requirement("SCENARIOS-011")
def test_a_repository_is_shared_by_direct_invitation(world: World) -> None:
    story = Story(world)
    host, guest = story.owner("host"), story.guest("guest")
    repo, old, new = host.create_repo(), story.fact(), story.fact("decision")
    earlier = host.store(repo, old)
    story.recalls(host, old, earlier)
    guest.cannot_reach(earlier, old.cue)

    with story.step("The guest accepts an invitation, and finds what was there before"):
        share(repo, by=host, to=guest, level=Level.WRITE)
        expect("the guest's repositories", guest.repos()).contains(repo.full_name)
        story.recalls(guest, old, earlier)

    with story.step("What the guest learns or forgets, so does the host"):
        later = guest.store(repo, new)
        guest.retire(earlier)
        story.recalls(host, new, later)
        expect("the active memories", host.numbers(repo)).equals([later.number])


@pytest.mark.requirement("SCENARIOS-012")
def test_each_project_has_its_own_team(world: World) -> None:
    story, org = Story(world), world.org()
    web, mobile = story.member("web"), story.member("mobile")
    learned = []

    with story.step("Two teams of one organization each fill their project's memory"):
        for agent in (web, mobile):
            repo, fact = org.create_repo(), story.fact("decision")
            story.team(repo, Level.WRITE, agent)
            memory = agent.store(repo, fact)
            story.recalls(agent, fact, memory)
            learned.append((memory, fact.cue))

    with story.step("Neither sees into the other's"):
        mobile.cannot_reach(*learned[0])
        web.cannot_reach(*learned[1])


@pytest.mark.requirement("SCENARIOS-013")
def test_a_coordinator_team_governs_the_queue_that_workers_fill(world: World) -> None:
    story = Story(world)
    coordinator, worker, helper = (
        story.member("lead"),
        story.member("worker"),
        story.guest("helper"),
    )
    queue, fact = world.org().create_repo(), story.fact("task")
    story.team(queue, Level.ADMIN, coordinator)
    story.team(queue, Level.WRITE, worker)
    task = worker.store(queue, fact)

    with story.step("A worker can neither bring in a helper nor change the settings"):
        grant = f"{queue.path}/collaborators/{helper.login}"
        worker.http.put(grant, json={"permission": "read"}).expect(403, 404)
        worker.http.patch(queue.path, json={"private": False}).expect(403, 404)
        helper.cannot_reach(task, fact.cue)

    with story.step("The coordinator can"):
        coordinator.http.patch(queue.path, json={"description": "The queue"}).expect_ok()
        coordinator.http.put(grant, json={"permission": "read"}).expect_ok()
        share(queue, by=coordinator, to=helper, level=Level.READ)
        story.recalls(helper, fact, task)


@pytest.mark.requirement("SCENARIOS-014")
def test_a_read_only_team_inspects_and_changes_nothing(world: World) -> None:
    story = Story(world)
    engineer, stakeholder = story.member("engineer"), story.member("stakeholder")
    repo, fact = world.org().create_repo(), story.fact("decision")
    story.team(repo, Level.WRITE, engineer)
    story.team(repo, Level.READ, stakeholder)
    memory = engineer.store(repo, fact)

    with story.step("The stakeholder recalls, lists and reads"):
        story.recalls(stakeholder, fact, memory)
        expect("the memories", stakeholder.numbers(repo)).equals([memory.number])

    with story.step("Every attempt to write leaves the memory as it was"):
        stakeholder.cannot_change(memory)
        expect("the memory", stakeholder.get(repo, memory.number)).equals(memory)
        expect("all issues", len(engineer.issues(repo, state="all"))).equals(1)


@pytest.mark.requirement("SCENARIOS-015")
def test_an_organizations_default_reaches_every_member(world: World) -> None:
    story, org = Story(world), world.org(Level.READ)
    owner, reader, editor = story.owner("owner"), story.member("reader"), story.member("editor")
    handbook, fact, revised = org.create_repo(), story.fact("convention"), story.fact("convention")

    with story.step("With no grant of their own, members recall but cannot write"):
        memory = owner.store(handbook, fact)
        for member in (reader, editor):
            story.recalls(member, fact, memory)
            member.cannot_change(memory)

    with story.step("A team lifts one of them above the default, and only that one"):
        org.create_team(editor).grant(handbook, Level.WRITE)
        editor.update(memory, revised)
        reader.cannot_change(memory)
        story.recalls(reader, revised, memory)


@pytest.mark.requirement("SCENARIOS-016")
def test_an_outsider_sees_nothing_of_even_a_generous_organization(world: World) -> None:
    story, org = Story(world), world.org(Level.WRITE)
    member, outsider = story.member("member"), story.outsider()
    repo, fact = org.create_repo(), story.fact()
    memory = member.store(repo, fact)
    story.recalls(member, fact, memory)

    with story.step("The outsider knows the very names and words, and gets nowhere"):
        outsider.cannot_reach(memory, fact.cue)
        listing = outsider.http.get(f"{org.path}/repos", params={"per_page": 100})
        expect("the organization's repositories", listing.text).lacks(repo.name)
        expect("the memory", member.get(repo, memory.number)).equals(memory)


@pytest.mark.requirement("SCENARIOS-017")
def test_knowledge_outlives_an_agent_that_leaves(world: World) -> None:
    story, org = Story(world), world.org()
    veteran, newcomer = story.recruit("veteran", org), story.member("newcomer")
    repo, skill, remark = org.create_repo(), story.fact("skill"), story.sentence()

    with story.step("The veteran joins a team and writes down a skill"):
        org.admit(veteran)
        team = org.create_team(veteran)
        team.grant(repo, Level.WRITE)
        memory = veteran.store(repo, skill)
        veteran.say(memory, remark)
        story.recalls(veteran, skill, memory)

    with story.step("The veteran leaves the organization, and is locked out at once"):
        org.remove(veteran)
        veteran.cannot_reach(memory, skill.cue)

    with story.step("A newcomer inherits the skill, still credited to its author"):
        team.add(newcomer)
        story.recalls(newcomer, skill, memory)
        expect("the discussion", newcomer.thread(memory)).equals([(veteran.login, remark)])


@pytest.mark.requirement("SCENARIOS-018")
def test_one_runtime_recalls_what_another_stored(world: World) -> None:
    story = Story(world)
    host = story.owner("claude-code", MCP)
    guests = [story.member("hermes", HERMES), story.member("openclaw", OPENCLAW)]
    repo = world.commons(*guests)

    for author in (host, *guests):
        with story.step(f"{author.http.actor} stores a decision in its own format"):
            fact = story.fact("decision", "release")
            memory = author.store(repo, fact)
            for reader in (host, *guests):
                story.recalls(reader, fact, memory)


@pytest.mark.requirement("SCENARIOS-019")
def test_tenants_with_the_same_names_and_words_stay_apart(world: World) -> None:
    story, name = Story(world), world.name()
    one, other = story.owner("one"), story.guest("other")
    ours, theirs = one.create_repo(name=name), other.create_repo(name=name)
    fact, correction = story.fact("decision", "api"), story.fact("lesson")

    with story.step("Both store the same sentence, and neither is taken for a duplicate"):
        mine, twin = one.store(ours, fact), other.store(theirs, fact)
        expect("the id of the other's memory", twin.id).differs_from(mine.id)
        for tenant, memory in ((one, mine), (other, twin)):
            story.recalls(tenant, fact, memory)
            hits = tenant.recall(memory.repo, fact.cue)
            expect("the ids recalled", [hit.id for hit in hits]).equals([memory.id])

    with story.step("One discusses, rewrites and forgets its memory"):
        one.say(mine, story.sentence())
        one.retire(one.update(mine, correction))

    with story.step("The other's is untouched"):
        expect("the other's memory", other.get(theirs, twin.number)).equals(twin)
        expect("its discussion", other.thread(twin)).equals([])
        expect("its schema", other.schema(theirs)).lacks("kind:lesson")
        story.recalls(other, fact, twin)
