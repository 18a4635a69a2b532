"""What the inspector shows and no API does: links between memories, and the reasons for access."""

from typing import Literal, NamedTuple

from reference_server.domain.accounts import Account
from reference_server.domain.issues.issues import State
from reference_server.domain.orgs import Team
from reference_server.domain.repos import Level


class Place(NamedTuple):
    """One end of a link: an issue, by its number, or a wiki page, by its slug."""

    repo: str
    key: int | str
    title: str
    state: State
    kind: str | None

    def name_from(self, repo: str) -> str:
        name = f"#{self.key}" if isinstance(self.key, int) else "wiki"
        return name if repo == self.repo else f"{name} in {self.repo}"


class Link(NamedTuple):
    source: Place
    target: Place


class Grant(NamedTuple):
    level: Level
    source: Literal["owner", "direct", "team", "org_owner", "org_default", "hidden"]
    team: Team | None = None


class Holder(NamedTuple):
    user: Account
    grants: list[Grant]  # The strongest first.
