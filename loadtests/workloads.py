"""The workloads by name, the operations that each one times, and the bounds of a run."""

from dataclasses import dataclass

MIX = "mix"
PROBE = "isolation-probe"  # Part of every workload.

MOST_USERS, USERS, RAMP_USERS = 10_000, 20, 640
MOST_SECONDS, SECONDS = 3_600, 20
MOST_SIZE, SIZE = 100_000, 50
MOST_ACCOUNTS = 1_000
MOST_PAUSE, PAUSE = 60.0, 1.0
REPORT_DIR = "clawmem-load-report"


@dataclass(frozen=True)
class Workload:
    share: int  # Of a hundred turns in the mix.
    operations: tuple[str, ...]


WORKLOADS = {
    "recall": Workload(38, ("recall",)),
    "conversation": Workload(
        30,
        (
            "label-create",
            "conversation-open",
            "conversation-comment",
            "conversation-update",
            "conversation-close",
            "event",
        ),
    ),
    "store": Workload(12, ("dedup-search", "label-create", "memory-create", "search-poll")),
    "tasks": Workload(8, ("task-create", "task-list", "task-claim", "task-comment", "task-finish")),
    "wiki": Workload(8, ("wiki-search", "wiki-read", "wiki-write")),
    "git": Workload(2, ("git-clone", "git-push")),
    "access": Workload(
        2, ("access-setup", "access-grant", "access-accept", "access-read", "access-revoke")
    ),
}
CHECKED_READS = frozenset(
    {
        "recall",
        "dedup-search",
        "search-poll",
        "task-list",
        "wiki-search",
        "wiki-read",
        "git-clone",
        "access-read",
    }
)
CHOICES = (MIX, *WORKLOADS)


def parts_of(workload: str) -> list[str]:
    return list(WORKLOADS) if workload == MIX else [workload]


def operations_of(workload: str) -> list[str]:
    names = (name for part in parts_of(workload) for name in WORKLOADS[part].operations)
    return [*dict.fromkeys(names), PROBE]
