"""What stories are made of: the sweep's own steps, in any order, on any subject, by anyone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from conformance.model.chapter import Chapter
from conformance.model.command import Command
from conformance.model.commands.issues import CreateIssue
from conformance.model.commands.repos import Accept, Transfer
from conformance.model.levels import Level
from conformance.model.queries import issues, search
from conformance.model.queries.issues import API
from conformance.model.queries.sharing import GET_REPO, GRANT_DOORS
from conformance.model.queries.wiki import DOORS
from conformance.model.state import REPO, Key
from conformance.model.sweep import memories, sharing, wiki
from conformance.model.sweep.furnishing import LABELS, MEMORIES, PAGES, PERSONAL, WRITERS, team


@dataclass(frozen=True)
class Theme:
    requirements: Sequence[str]
    chapter: Chapter  # Its steps are drawn from.
    length: int  # At the standard depth.
    texts: Mapping[str, str] | None = None  # Which fields may take any text, by kind.
    opening: Sequence[Command] = ()  # What the theme is about. The first step is one of these.
    ends_with_a_clone: bool = False  # Of the wiki.


def _required(steps: Sequence[Command]) -> list[Command]:
    return [step for step in steps if step.offer is None and step.refusal is None]


_MEMORIES = Chapter(
    "memories",
    ("label", "milestone", "issue", "comment"),
    [*PERSONAL, *MEMORIES],
    _required(
        [
            *memories.EDITS,
            *memories.RELABELLINGS,
            *memories.COMMENTING,
            CreateIssue(Key("issue", "new"), title="A new memory", body="New", labels=[API]),
        ]
    ),
    doors=(issues.LIST_ISSUES, search.SEARCH_ISSUES, issues.ALL_COMMENTS),
    guests=("bob", "stranger"),
)
_WIKI = Chapter(
    "wiki",
    wiki.KINDS[1:],
    [*PERSONAL, *LABELS, *PAGES],
    wiki.EDITS,
    doors=DOORS[1:3],
    guests=("bob", "stranger"),
)
_GRANTS = replace(
    sharing.SHARED,
    kinds=(*sharing.SHARED.kinds, "member", "org-invitation"),
    furnishing=[PERSONAL[0], *sharing.TO_TRY_LEVELS_ON, *team(WRITERS, Level.WRITE, bob="member")],
    steps=[
        *[Transfer(REPO)] * 6,  # Until then, the organization counts for nothing.
        *sharing.GRANTING,
        *(Accept(Key("invitation", part)) for part in ("bob", "dave")),
        *sharing.TEAMING,
        *sharing.JOINING * 2,
    ],
    doors=(GET_REPO, GRANT_DOORS[0]),
    guests=("bob", "carol", "dave", "erin"),
)
THEMES = (
    Theme(["LIFECYCLE-001"], _MEMORIES, 10, {"issue": "body", "comment": "body"}),
    Theme(["LIFECYCLE-005"], replace(_WIKI, steps=[*wiki.EDITS, *wiki.STALE_WRITES * 2]), 5),
    Theme(
        ["LIFECYCLE-006"],
        replace(_WIKI, steps=[*wiki.EDITS, *wiki.PUSHES * 3]),
        4,
        opening=wiki.PUSHES[:2],
        ends_with_a_clone=True,
    ),
    Theme(sharing.LEVELS, _GRANTS, 6),
)
