"""One agent and its own memory, from first note to retirement."""

import re

import pytest

from conformance.client.expect import expect
from conformance.model.runtimes import CONVERSATION, HERMES, MCP, MEMORY, RUNTIMES, Note, Runtime
from conformance.world.world import World

from .story import Story

each_runtime = pytest.mark.parametrize("runtime", RUNTIMES, ids=lambda runtime: runtime.name)


@pytest.mark.requirement("SCENARIOS-001")
@each_runtime
def test_a_conversation_is_mirrored_in_order(world: World, runtime: Runtime) -> None:
    story = Story(world)
    agent = story.owner("agent", runtime)
    repo, session = story.home(agent), world.word()
    turns = world.effort(smoke=4, standard=4, deep=20)
    messages = [f"{story.sentence()}\n\n    indented 🐞 第{turn}" for turn in range(turns)]

    with story.step("A session is mirrored as fast as it can be sent"):
        conversation = agent.mirror(repo, session, messages)

    with story.step("It reads back whole, in order, among the finished conversations"):
        said = [(agent.login, text) for text in runtime.transcript(session, messages)]
        expect("the transcript", agent.thread(conversation)).equals(said)
        finished = agent.numbers(repo, CONVERSATION, state="closed")
        expect("the finished conversations", finished).equals([conversation.number])


@pytest.mark.requirement("SCENARIOS-002")
def test_a_memory_is_traced_to_the_turn_that_made_it(world: World) -> None:
    story = Story(world)
    agent = story.owner("agent")
    repo, messages = story.home(agent), [story.sentence() for _ in range(6)]

    with story.step("A decision is drawn from the third turn of a session"):
        session = agent.mirror(repo, world.word(), messages)
        fact = story.fact("decision", citing=f"Source: session #{session.number}, turn 3")
        memory = agent.store(repo, fact)

    with story.step("Later it is recalled, and its source leads to that turn"):
        story.recalls(agent, fact, memory)
        source = agent.get(repo, session.number)
        turn = [text for _, text in agent.thread(source) if "\nturn: 3\n" in text]
        expect("the third turn", [text.rpartition("---\n")[2] for text in turn]).equals(
            messages[4:]
        )

    with story.step("The session, in turn, shows what was drawn from it"):
        world.eventually(lambda: expect("its citers", agent.citing(source)).equals([memory.number]))


@pytest.mark.requirement("SCENARIOS-003")
def test_three_types_of_memory_live_side_by_side(world: World) -> None:
    story = Story(world)
    agent = story.owner("agent")
    repo, fact, skill = (
        story.home(agent),
        story.fact("core-fact", "api"),
        story.fact("skill", "api"),
    )

    with story.step("An episode, a fact and a procedure share one repository"):
        labels = MCP.session_labels(world.word(), agent.login)
        episode = agent.file(repo, "Session", f"We spoke of {fact.cue}", labels)
        known, practised = agent.store(repo, fact), agent.store(repo, skill)

    with story.step("Labels keep them apart, and are the repository's schema"):
        for labels, wanted in (
            ([CONVERSATION], [episode]),
            ([MEMORY, "kind:core-fact"], [known]),
            ([MEMORY, "kind:skill"], [practised]),
            (["topic:api"], [known, practised]),
        ):
            expect(f"all with {labels}", agent.numbers(repo, *labels)).equals(
                [memory.number for memory in wanted]
            )
        expect("the schema", agent.schema(repo)).contains(*fact.labels, *skill.labels)

    with story.step("Recall gives the fact, and not the chatter about it"):
        story.recalls(agent, fact, known)
        story.no_longer_recalls(agent, fact, episode)


@pytest.mark.requirement("SCENARIOS-004")
def test_lessons_grow_into_a_skill(world: World) -> None:
    story = Story(world)
    agent = story.owner("agent")
    repo, facts = story.home(agent), [story.fact("lesson") for _ in range(3)]

    with story.step("The agent learns much the same thing three times"):
        lessons = [agent.store(repo, fact) for fact in facts]
        story.recalls(agent, facts[0], lessons[0])

    with story.step("It folds the lessons into a skill, which supersedes them"):
        playbook = story.fact("skill", citing="From " + " ".join(f"#{m.number}" for m in lessons))
        skill = agent.store(repo, playbook)
        for lesson in lessons:
            agent.retire(lesson, superseded_by=skill)

    with story.step("Only the skill is active, and each lesson leads to it"):
        expect("the active memories", agent.numbers(repo)).equals([skill.number])
        story.recalls(agent, playbook, skill)
        story.no_longer_recalls(agent, facts[0], lessons[0])
        for lesson in lessons:
            successor = re.findall(r"superseded-by: #(\d+)", agent.get(repo, lesson.number).body)
            expect("the lesson's successor", successor).equals([str(skill.number)])
        numbers = [lesson.number for lesson in lessons]
        world.eventually(lambda: expect("its citers", agent.citing(skill)).holds_exactly(numbers))


@pytest.mark.requirement("SCENARIOS-005")
def test_closing_is_not_deleting(world: World) -> None:
    story = Story(world)
    agent = story.owner("agent")
    repo, fact, remark = story.home(agent), story.fact("preference", "editor"), story.sentence()
    memory = agent.store(repo, fact)
    agent.say(memory, remark)
    story.recalls(agent, fact, memory)

    with story.step("A stale memory is forgotten, and stops coming to mind"):
        agent.retire(memory)
        expect("the active memories", agent.numbers(repo)).equals([])
        story.no_longer_recalls(agent, fact, memory)

    with story.step("Its text, labels and discussion are all still there"):
        expect("the stale memories", agent.numbers(repo, state="closed")).equals([memory.number])
        kept = agent.get(repo, memory.number)
        expect("its text", kept.body).equals(memory.body)
        expect("its labels", kept.labels).holds_exactly(fact.labels)
        expect("its discussion", agent.thread(kept)).equals([(agent.login, remark)])

    with story.step("Reopened, it is recalled again"):
        story.recalls(agent, fact, agent.revive(memory))


@pytest.mark.requirement("SCENARIOS-006")
@pytest.mark.parametrize("pair", [(MCP, HERMES), (HERMES, MCP)], ids=lambda pair: pair[0].name)
def test_the_same_fact_is_not_stored_twice(world: World, pair: tuple[Runtime, Runtime]) -> None:
    story = Story(world)
    first, second = (story.owner(runtime.name, runtime) for runtime in pair)
    repo, fact = story.home(first), story.fact()

    with story.step("Two runtimes learn the same thing, an instant apart"):
        memory = first.store(repo, fact)
        again = second.store(repo, Note(f"  {fact.detail}\n"))
        expect("the memory that the second gets", again.number).equals(memory.number)

    with story.step("A fact that differs by a letter is another memory"):
        other = second.store(repo, Note(fact.detail + "s"))
        expect("the memories", first.numbers(repo)).equals([memory.number, other.number])

    with story.step("Once forgotten, it can be learned anew"):
        first.retire(memory)
        story.no_longer_recalls(first, fact, memory)
        expect("the new memory", second.store(repo, fact).number).differs_from(memory.number)


@pytest.mark.requirement("SCENARIOS-007")
@each_runtime
def test_a_correction_replaces_what_was_believed(world: World, runtime: Runtime) -> None:
    story = Story(world)
    agent = story.owner("agent", runtime)
    repo, wrong, right = story.home(agent), story.fact("lesson"), story.fact("convention")
    memory = agent.store(repo, wrong)
    story.recalls(agent, wrong, memory)

    with story.step("The agent corrects the memory in place"):
        agent.update(memory, right)

    with story.step("Only the correction is recalled, under the same number and its new kind"):
        story.recalls(agent, right, memory)
        story.no_longer_recalls(agent, wrong, memory)
        expect("the conventions", agent.numbers(repo, "kind:convention")).equals([memory.number])
        expect("the lessons", agent.numbers(repo, "kind:lesson")).equals([])
