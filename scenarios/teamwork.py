"""The workflows of the clawmem-team skill: a contract, a task queue and a review loop."""

import re

import pytest

from conformance.client.expect import expect
from conformance.client.things import Memory
from conformance.model.levels import Level
from conformance.model.runtimes import HERMES, OPENCLAW, Note
from conformance.world.world import World

from .assistant import Assistant
from .story import Story

QUEUE = "queue:task"
TODO, HANDLING, BLOCKED, DONE = (
    f"task-status:{s}" for s in ("todo", "handling", "blocked", "done")
)


class Crew:
    """A coordinator and two workers on different runtimes, with a contract between them."""

    def __init__(self, world: World) -> None:
        self.story = story = Story(world)
        self.main = story.owner("main")
        self.workers = story.member("writer", HERMES), story.member("checker", OPENCLAW)
        org = world.org()
        self.repo = world.borrowed(f"a crew's repository in {org.login}", org.create_repo)
        story.team(self.repo, Level.WRITE, *self.workers)
        self.terms = Note(
            f"Roles: {self.main.login} coordinates, and the others work. {story.sentence()}\n"
            f"Labels: {QUEUE}, {TODO}, {HANDLING}, {BLOCKED}, {DONE}, assignee:LOGIN.\n"
            "Closure: whoever sets a task done closes it.",
            kind="convention",
            topics=("team-contract",),
        )
        self.contract = self.main.store(self.repo, self.terms)

    def assign(self, worker: Assistant, *, by: Assistant | None = None) -> Memory:
        body = f"Team contract: fetch #{self.contract.number} before acting."
        labels = [QUEUE, TODO, f"assignee:{worker.login}"]
        return (by or self.main).file(self.repo, self.story.sentence(), body, labels)

    def waiting_for(self, worker: Assistant, status: str = TODO) -> list[int]:
        return worker.numbers(self.repo, QUEUE, status, f"assignee:{worker.login}")

    def contract_of(self, task: Memory, worker: Assistant) -> Memory:
        """Fetched by the number that the task cites, and not left to recall."""
        cited = re.findall(r"fetch #(\d+)", worker.get(self.repo, task.number).body)
        expect("what the task cites", cited).equals([str(self.contract.number)])
        return worker.get(self.repo, int(cited[0]))

    def finish(self, task: Memory, worker: Assistant, result: str) -> None:
        worker.say(task, result)
        worker.retire(worker.relabel(task, HANDLING, DONE))


@pytest.mark.requirement("SCENARIOS-030")
def test_every_task_leads_to_the_current_contract(world: World) -> None:
    crew = Crew(world)
    tasks = [crew.assign(worker) for worker in crew.workers]

    with world.step("The contract is amended after the tasks were filed"):
        amendment = crew.story.sentence()
        amended = Note(f"{crew.terms.detail}\n{amendment}", crew.terms.kind, crew.terms.topics)
        crew.main.update(crew.contract, amended)

    with world.step("Each worker fetches it as it stands now, and there is only one"):
        for task, worker in zip(tasks, crew.workers, strict=True):
            expect("the contract", crew.contract_of(task, worker).body).contains(amendment)
            contracts = worker.numbers(crew.repo, "topic:team-contract")
            expect("the contracts", contracts).equals([crew.contract.number])


@pytest.mark.requirement("SCENARIOS-031")
def test_workers_drain_a_queue_and_the_coordinator_sums_up(world: World) -> None:
    crew = Crew(world)
    writer, checker = crew.workers

    with world.step("The coordinator queues tasks, and each worker sees only its own"):
        mine, stuck, theirs = (crew.assign(worker) for worker in (writer, writer, checker))
        expect("the writer's", crew.waiting_for(writer)).equals([mine.number, stuck.number])
        expect("the checker's", crew.waiting_for(checker)).equals([theirs.number])

    def work(worker: Assistant, task: Memory) -> None:
        worker.relabel(task, TODO, HANDLING)
        crew.finish(task, worker, f"Result of {task.title}")

    with world.step("Both work at the same time, and one task gets stuck"):
        world.at_once([lambda: work(writer, mine), lambda: work(checker, theirs)])
        writer.relabel(stuck, TODO, BLOCKED)

    with world.step("The coordinator sees what is left, and every result"):
        main, repo = crew.main, crew.repo
        expect("the open queue", main.numbers(repo, QUEUE)).equals([stuck.number])
        expect("the blocked", main.numbers(repo, QUEUE, BLOCKED)).equals([stuck.number])
        done = main.numbers(repo, QUEUE, DONE, state="closed")
        expect("the finished", done).equals([mine.number, theirs.number])
        for worker, task in ((writer, mine), (checker, theirs)):
            expect("the result", main.thread(task)).equals(
                [(worker.login, f"Result of {task.title}")]
            )

    with world.step("Its summary is there for the workers to recall"):
        summary = crew.story.fact("task", citing=f"Done: #{mine.number} #{theirs.number}")
        crew.story.recalls(checker, summary, main.store(repo, summary))


@pytest.mark.requirement("SCENARIOS-032")
def test_a_review_goes_back_and_forth_until_it_is_approved(world: World) -> None:
    crew = Crew(world)
    requester, reviewer = crew.workers
    finding, answer, approval = (crew.story.sentence() for _ in range(3))

    def hand_over(review: Memory, giver: Assistant, taker: Assistant, note: str) -> None:
        giver.say(review, note)
        giver.relabel(review, f"assignee:{giver.login}", f"assignee:{taker.login}")
        expect("the giver's queue", crew.waiting_for(giver)).equals([])
        expect("the taker's queue", crew.waiting_for(taker)).equals([review.number])

    with world.step("The reviewer sends the work back, and the requester submits it again"):
        review = crew.assign(reviewer, by=requester)
        hand_over(review, reviewer, requester, finding)
        hand_over(review, requester, reviewer, answer)

    with world.step("The reviewer approves, and the whole exchange is on record"):
        crew.finish(reviewer.relabel(review, TODO, HANDLING), reviewer, approval)
        expect("the exchange", crew.main.thread(review)).equals(
            [(reviewer.login, finding), (requester.login, answer), (reviewer.login, approval)]
        )
        expect("the open queue", crew.main.numbers(crew.repo, QUEUE)).equals([])


@pytest.mark.requirement("SCENARIOS-033")
def test_a_new_team_passes_its_verification_checklist(world: World) -> None:
    crew = Crew(world)
    worker, repo = crew.workers[0], crew.repo

    with world.step("Every participant reaches the shared repository"):
        for participant in (crew.main, *crew.workers):
            expect("its repositories", participant.repos()).contains(repo.full_name)

    with world.step("The contract is there, with its roles, labels and rules of closure"):
        stored = crew.main.get(repo, crew.contract.number)
        expect("the contract", stored.body).contains(*crew.terms.detail.splitlines())

    with world.step("A task cites the contract, and its worker fetches that before acting"):
        task = crew.assign(worker)
        expect("the fetched contract", crew.contract_of(task, worker)).equals(stored)

    with world.step("Progress is written on the task"):
        progress = crew.story.sentence()
        worker.say(worker.relabel(task, TODO, HANDLING), progress)
        expect("the progress", crew.main.thread(task)).equals([(worker.login, progress)])
        expect("the open queue", crew.main.numbers(repo, QUEUE)).equals([task.number])

    with world.step("A terminal status closes it, and the open queue no longer returns it"):
        crew.finish(task, worker, crew.story.sentence())
        expect("the open queue", crew.main.numbers(repo, QUEUE)).equals([])
        expect("its labels", crew.main.get(repo, task.number).labels).contains(DONE)
