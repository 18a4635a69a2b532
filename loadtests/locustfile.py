"""For plain `locust -f`: with its web UI, headless, or as a master with workers."""

from loadtests.simulation.agent import SimulatedAgent
from loadtests.simulation.master import organize
from loadtests.simulation.standalone import Standalone

__all__ = ["SimulatedAgent"]

organize(Standalone())
