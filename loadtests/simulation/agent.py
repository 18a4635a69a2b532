"""The locust user: an agent that takes a turn, thinks, and takes another."""

import ssl
from collections.abc import Iterator
from functools import cache
from itertools import count
from random import Random

from gevent.event import Event
from locust import FastHttpUser, task
from locust.contrib.fasthttp import FastHttpSession

from conformance.client.redaction import one_line
from loadtests.simulation.caller import Caller, TurnEnded
from loadtests.simulation.turns import Turns
from loadtests.simulation.worker import worker_of
from loadtests.workloads import WORKLOADS, parts_of

_TURNS_BETWEEN_PROBES = 10


class SimulatedAgent(FastHttpUser):
    host = ""  # The plan says where to go, and only after the guard has seen it.

    def on_start(self) -> None:
        self._run = worker_of(self.environment).run()
        plan, number = self._run.plan, self._run.next_number()
        self._random = Random(f"{plan.seed} {number}")
        self.client = FastHttpSession(
            plan.target.api_url,
            self.environment.events.request,
            self,
            insecure=False,
            ssl_context_factory=lambda **_: _trusting(plan.target.ca_file),
            network_timeout=plan.target.patience.reply,
            connection_timeout=plan.target.patience.reply,
        )
        # Shifted each round, so that an account's agents do not all start on one workload.
        rounds, place = divmod(number, len(plan.tenants))
        tenant = plan.tenants[(place + rounds) % len(plan.tenants)]
        self._habits = Turns(plan, tenant, Caller(self._run, tenant, self.client), self._random)
        self._turns = _turns(plan.traffic.workload, number, self._random)
        self._run.over.wait(self._random.uniform(0, plan.traffic.pause))

    @task
    def take_a_turn(self) -> None:
        with self._run.turn():
            for habit in next(self._turns):
                self._follow(habit)
        if self._run.over.wait(self._run.plan.traffic.pause * self._random.uniform(0.5, 1.5)):
            Event().wait()  # Until locust stops its users.

    def _follow(self, habit: str) -> None:
        try:
            getattr(self._habits, habit)()
        except TurnEnded:
            pass
        except Exception as error:  # noqa: BLE001 - locust would log it and let the run pass.
            self._run.journal.gaps.append(one_line(f"a fault in the generator: {error!r}"))


def _turns(workload: str, number: int, random: Random) -> Iterator[list[str]]:
    """The first turns are dealt out evenly, so that even a short run tries every workload."""
    parts = parts_of(workload)
    shares = [WORKLOADS[part].share for part in parts]
    for turn in count():
        habit = random.choices(parts, shares)[0] if turn else parts[number % len(parts)]
        yield [habit] if turn % _TURNS_BETWEEN_PROBES else ["pry", habit]


@cache
def _trusting(ca_file: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=ca_file)
