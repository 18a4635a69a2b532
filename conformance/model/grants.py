"""What each actor may do to one repository, given every grant that bears on it."""

from dataclasses import dataclass, field

from conformance.model.levels import Level


@dataclass
class Grants:
    org_default: Level
    owned_by_org: bool
    members: set[str]
    team: set[str] = field(default_factory=set)
    team_grant: Level = Level.NONE
    direct: dict[str, Level] = field(default_factory=dict)
    invited: dict[str, Level] = field(default_factory=dict)

    def level_of(self, actor: str) -> Level:
        """An invitation counts for nothing, and the organization only while it is the owner."""
        levels = [self.direct.get(actor, Level.NONE)]
        if self.owned_by_org and actor in self.members:
            levels += [self.org_default, self.team_grant if actor in self.team else Level.NONE]
        return max(levels)

    def accept(self, actor: str) -> None:
        self.direct[actor] = self.invited.pop(actor)

    def leave(self, actor: str) -> None:
        self.members.remove(actor)
        self.team.discard(actor)
