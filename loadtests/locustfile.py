"""For plain `locust -f`: with its web UI, headless, or as a master with workers."""

from loadtests.swarm.agent import SimulatedAgent
from loadtests.swarm.conductor import conduct
from loadtests.swarm.standalone import Standalone

__all__ = ["SimulatedAgent"]

conduct(Standalone())
