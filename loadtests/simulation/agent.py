"""The locust user: an agent that takes a turn, thinks, and takes another."""

from collections.abc import Iterator
from itertools import count
from random import Random

from gevent.event import Event
from locust import User, task

from loadtests.simulation.caller import Caller
from loadtests.simulation.turns import Turns
from loadtests.simulation.worker import WorkerRun, worker_of
from loadtests.workloads import WORKLOADS, parts_of

_TURNS_BETWEEN_PROBES = 10


class SimulatedAgent(User):
    host = ""  # The plan says where to go, and only after the guard has seen it.

    @task
    def work(self) -> None:
        run = worker_of(self.environment).await_run()
        if not run.over.is_set():
            try:
                _take_turns(run, run.admit_agent())
            finally:
                run.dismiss_agent()
        Event().wait()  # Until locust stops its users.


def _take_turns(run: WorkerRun, number: int) -> None:
    plan, random = run.plan, Random(f"{run.plan.seed} {number}")
    # Shifted each round, so that an account's agents do not all start on one workload.
    rounds, place = divmod(number, len(plan.tenants))
    tenant = plan.tenants[(place + rounds) % len(plan.tenants)]
    with Caller(run, tenant) as caller:
        turns = Turns(caller, random)
        run.over.wait(random.uniform(0, plan.traffic.pause))
        for names in _schedule(plan.traffic.workload, number, random):
            for name in names:
                run.attempt(getattr(turns, name))
            if run.over.wait(plan.traffic.pause * random.uniform(0.5, 1.5)):
                return


def _schedule(workload: str, number: int, random: Random) -> Iterator[list[str]]:
    """The first turns are dealt out evenly, so that even a short run tries every workload."""
    parts = parts_of(workload)
    shares = [WORKLOADS[part].share for part in parts]
    for turn in count():
        name = random.choices(parts, shares)[0] if turn else parts[number % len(parts)]
        yield [name] if turn % _TURNS_BETWEEN_PROBES else ["probe_isolation", name]
