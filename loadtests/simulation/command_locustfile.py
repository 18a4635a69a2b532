"""The locustfile of the `load` command, which seeds before locust starts and judges after."""

import msgspec
from locust.env import Environment

from loadtests.generator import JOURNAL_FILE, PLAN_FILE
from loadtests.journal import Journal
from loadtests.plan import Plan
from loadtests.simulation.agent import SimulatedAgent
from loadtests.simulation.master import organize

__all__ = ["SimulatedAgent"]


class _Files:
    def prepare(self, environment: Environment) -> None:
        pass

    def seed(self) -> Plan:
        return msgspec.msgpack.decode(PLAN_FILE.read_bytes(), type=Plan)

    def end(self, environment: Environment, journal: Journal | None) -> None:
        if journal:
            JOURNAL_FILE.write_bytes(msgspec.msgpack.encode(journal))


organize(_Files())
