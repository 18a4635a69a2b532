"""A repository that holds a secret, and the people who stand around it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from conformance.client.agent import Agent
from conformance.client.sharing import Org
from conformance.client.things import Comment, Memory
from conformance.model.levels import Level
from conformance.world.world import World


@dataclass(frozen=True)
class Standing:
    name: str
    agent: Agent
    level: Level


class Stage:
    """Alice's repository, or her organization's. Its contents appear when first asked for."""

    def __init__(
        self, world: World, org: Org | None = None, *, private: bool = True, name: str = ""
    ) -> None:
        self.world = world
        self.org = org
        self.private = private
        self.owner = world.agent("alice")
        self.fresh_name = world.name
        self.secret = f"secret-{world.name()}"
        self.cue = world.word()  # Is stored beside the secret, so a search need not send that.
        self.repo = (org or self.owner).create_repo(
            name=name or world.name(), private=private, description=self.text
        )
        self.standings: list[Standing] = []
        # Takes access away, after everyone has used it. `standings` tell how things are then.
        self.revoke: Callable[[], None] | None = None

    @property
    def text(self) -> str:
        return f"{self.cue} {self.secret}"

    @property
    def organization(self) -> Org:
        if self.org is None:
            raise ValueError("this stage is a personal repository")
        return self.org

    @property
    def guest(self) -> Agent:
        """Has no standing in any scene, so operations may grant it things."""
        return self.world.agent("dave")

    @cached_property
    def memory(self) -> Memory:
        """Open, and labelled with the secret. An operation that would spoil it makes its own."""
        return self.owner.remember(self.repo, self.text, self.text, labels=[self.secret])

    @cached_property
    def comment(self) -> Comment:
        return self.owner.comment(self.memory, self.text)

    def new_memory(self, *labels: str) -> Memory:
        return self.owner.remember(self.repo, self.text, self.text, labels)

    def stand(self, name: str, agent: Agent, level: Level = Level.NONE) -> None:
        self.standings.append(Standing(name, agent, level))
