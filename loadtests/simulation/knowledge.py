"""What the backend has acknowledged to one account, and so owes to each of its agents."""

from dataclasses import dataclass, field

from loadtests.plan import Memory, Tenant


@dataclass(frozen=True)
class SharedRepo:
    """Another account's private repository, to be granted and revoked by one turn at a time."""

    owner: Tenant
    full_name: str
    number: int  # Of its one memory.
    mark: str


@dataclass
class Knowledge:
    """Times are seconds into the load. Each process knows only of its own agents' writes."""

    stored: list[tuple[Memory, float]] = field(default_factory=list)  # And when search owes it.
    claimed_at: dict[int, float] = field(default_factory=dict)  # By the number of the task.
    last_edits: dict[str, str] = field(default_factory=dict)  # A mark, by the slug of the page.
    last_push: str | None = None  # A mark, which names the branch and its file.
    idle_repos: list[SharedRepo] = field(default_factory=list)
