"""How much someone may do in a repository."""

from enum import IntEnum

from reference_server.domain.errors import Invalid


class Level(IntEnum):
    NONE = 0
    READ = 1
    WRITE = 2
    ADMIN = 3

    @property
    def word(self) -> str:
        return self.name.lower()


_GRANTS = {
    "read": Level.READ,
    "pull": Level.READ,
    "triage": Level.READ,
    "write": Level.WRITE,
    "push": Level.WRITE,
    "maintain": Level.WRITE,
    "admin": Level.ADMIN,
}


def parse_grant(word: str, resource: str, field: str = "permission") -> Level:
    """Read a level above none, in ClawMem's words or GitHub's."""
    if word not in _GRANTS:
        raise Invalid(resource, field, f"must be one of {', '.join(_GRANTS)}")
    return _GRANTS[word]
