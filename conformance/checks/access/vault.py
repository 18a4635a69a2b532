"""A repository that holds a secret."""

from functools import cached_property

from conformance.client.sharing import Org
from conformance.client.things import Comment, Memory, Repo
from conformance.world.world import World


class Vault:
    """Alice's repository, or her organization's. Its contents appear when first asked for."""

    def __init__(
        self,
        world: World,
        org: Org | None = None,
        *,
        private: bool = True,
        name: str = "",
        repo: Repo | None = None,
    ) -> None:
        self.world = world
        self.org = org
        self.owner = world.agent("alice")
        self.secret = f"secret-{world.name()}"
        self.cue = world.word()  # Is stored beside the secret, so a search need not send that.
        self.repo = repo or (org or self.owner).create_repo(
            name=name or world.name(), private=private, description=self.text
        )

    @property
    def text(self) -> str:
        return f"{self.cue} {self.secret}"

    @property
    def organization(self) -> Org:
        if self.org is None:
            raise ValueError("this is a personal repository")
        return self.org

    @cached_property
    def memory(self) -> Memory:
        return self.owner.remember(self.repo, self.text, self.text)

    @cached_property
    def comment(self) -> Comment:
        return self.owner.comment(self.memory, self.text)
