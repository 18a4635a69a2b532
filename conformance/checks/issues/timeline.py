"""What happened to an issue, and the references that make memories a graph."""

from functools import partial

import pytest

from conformance.checks.clock import next_second
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.things import Memory
from conformance.errors import holding_to
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-050")
def test_events_say_who_did_what(world: World, alice: Agent, bob: Agent) -> None:
    repo = world.commons(bob)
    task = alice.remember(repo, "Draft")
    alice.create_labels(repo, "kind:task")
    alice.forget(alice.remember(repo, "Another issue, with events of its own"))
    story: list[tuple[Agent, dict[str, object], str, dict[str, str]]] = [
        (bob, {"labels": ["kind:task"]}, "labeled", {"label.name": "kind:task"}),
        (alice, {"labels": []}, "unlabeled", {"label.name": "kind:task"}),
        (bob, {"title": "Final"}, "renamed", {"rename.from": "Draft", "rename.to": "Final"}),
        (alice, {"assignees": [alice.login]}, "assigned", {"assignee.login": alice.login}),
        (bob, {"state": "closed"}, "closed", {}),
        (alice, {"state": "open"}, "reopened", {}),
    ]
    for actor, edit, _, _ in story:
        actor.edit(task, **edit)

    def recorded() -> None:
        events = alice.http.get_all(f"{task.path}/events")
        for actor, _, kind, details in story:
            wanted = {"actor.login": actor.login, **details}
            seen = [{path: e.at(path) for path in wanted} for e in events if e["event"] == kind]
            expect(f"the {kind} events", seen).equals([wanted])

    world.eventually(recorded)


@pytest.mark.requirement("ISSUES-051")
def test_the_timeline_tells_the_story_in_order(world: World, alice: Agent) -> None:
    task = alice.remember(world.commons(), "Draft")
    alice.comment(task, "Starting")
    next_second()
    alice.forget(task)
    next_second()
    alice.comment(task, "Done")

    def told() -> None:
        story = [
            event.text("body") if event["event"] == "commented" else "closed"
            for event in _timeline(alice, task)
            if event["event"] in ("commented", "closed")
        ]
        expect("the comments and the closing", story).equals(["Starting", "closed", "Done"])

    world.eventually(told)


@pytest.mark.requirement("ISSUES-052")
def test_an_edit_that_changes_nothing_leaves_no_trace(world: World, alice: Agent) -> None:
    session = alice.remember(world.commons(), "Session", "Text", ["status:active"])

    alice.edit(session, title="Session", body="Text", state="open", labels=["status:active"])
    for _ in range(2):
        alice.forget(session)

    def kinds() -> list[str]:
        return pluck(_timeline(alice, session), "event")

    world.eventually(lambda: expect("the events", kinds()).contains("closed"))
    events = kinds()
    expect("the events", events).lacks("renamed", "reopened", "unlabeled")
    expect("the events", events).holds_exactly(set(events))


@pytest.mark.requirement("ISSUES-053")
def test_a_number_links_two_memories(world: World, alice: Agent) -> None:
    repo = world.commons()
    skill, other_skill, unrelated = (alice.remember(repo, f"Skill {n}") for n in range(3))
    text = f"superseded-by: #{skill.number}\nSee also (#{other_skill.number})."

    written = alice.remember(repo, "Cites them in its body", text)
    edited = alice.edit(alice.remember(repo, "Cites them after an edit"), body=text)
    alice.comment(discussed := alice.remember(repo, "Cites them in a comment"), text)

    for target in (skill, other_skill):
        world.eventually(partial(_expect_referrers, alice, target, written, edited, discussed))
    _expect_referrers(alice, unrelated)


@pytest.mark.requirement("ISSUES-053")
def test_a_number_is_read_whole_and_in_its_own_repository(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    namesake = alice.remember(alice.create_repo(), "Perhaps the same number, elsewhere")
    skill = alice.remember(repo, "A skill")

    alice.remember(repo, "A longer number", f"See #{skill.number}00")
    lesson = alice.remember(repo, "A lesson", f"See #{skill.number}")

    world.eventually(lambda: _expect_referrers(alice, skill, lesson))
    _expect_referrers(alice, namesake)


@pytest.mark.requirement("ISSUES-054", "ISSUES-070")
def test_a_full_name_links_across_repositories(world: World, alice: Agent) -> None:
    team, own = alice.create_repo(), alice.create_repo()
    contract, namesake = alice.remember(team, "Team contract"), alice.remember(own, "Unrelated")

    note = alice.remember(own, "A note", f"Follows {team.full_name}#{contract.number}.")

    world.eventually(lambda: _expect_referrers(alice, contract, note))
    kinds = pluck(_timeline(alice, namesake), "event")
    with holding_to("ISSUES-070"):
        expect("the events of the issue with the same number", kinds).lacks("cross-referenced")


@pytest.mark.requirement("ISSUES-055")
def test_a_body_links_once(world: World, alice: Agent) -> None:
    repo = world.commons()
    skill = alice.remember(repo, "A skill")
    lesson = alice.remember(repo, "A lesson", f"See #{skill.number}, and #{skill.number} again")

    alice.edit(lesson, body=f"Still see #{skill.number}")

    last = alice.remember(repo, "Written last", f"See #{skill.number}")
    world.eventually(lambda: _expect_referrers(alice, skill, lesson, last))


@pytest.mark.requirement("ISSUES-056")
def test_code_and_self_make_no_link(world: World, alice: Agent) -> None:
    repo = world.commons()
    skill = alice.remember(repo, "A skill")
    reference = f"#{skill.number}"

    for form in ("Type `see {} here`", "```\nsee {}\n```", "<!-- see {} -->"):
        alice.remember(repo, "Not a link", form.format(reference))
    alice.edit(skill, body=f"This is {reference}")

    last = alice.remember(repo, "Written last", f"See {reference}")
    world.eventually(lambda: _expect_referrers(alice, skill, last))


@pytest.mark.requirement("ISSUES-063")
def test_links_follow_edits(world: World, alice: Agent) -> None:
    repo = world.commons()
    skill = alice.remember(repo, "A skill")
    link = f"See #{skill.number}"
    lesson, talk = alice.remember(repo, "A lesson", link), alice.remember(repo, "A talk")
    comment = alice.comment(talk, "Nothing yet")
    alice.comment(talk, "Nor here")

    alice.http.patch(comment.path, json={"body": link}).expect_ok()
    world.eventually(lambda: _expect_referrers(alice, skill, lesson, talk))

    alice.edit(lesson, body="Stands alone")
    world.eventually(lambda: _expect_referrers(alice, skill, talk))

    alice.http.patch(comment.path, json={"body": "Nothing after all"}).expect_ok()
    world.eventually(lambda: _expect_referrers(alice, skill))


def _timeline(agent: Agent, memory: Memory) -> list[Doc]:
    return agent.http.get_all(f"{memory.path}/timeline")


def _expect_referrers(agent: Agent, target: Memory, *sources: Memory) -> None:
    links = [event for event in _timeline(agent, target) if event["event"] == "cross-referenced"]
    seen = [(link.at("source.issue.number"), link.at("source.issue.title")) for link in links]
    expect(f"the issues that refer to #{target.number}", seen).holds_exactly(
        (source.number, source.title) for source in sources
    )
