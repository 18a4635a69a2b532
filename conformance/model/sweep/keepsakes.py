"""The scenes that a run stores first and looks at last, each under its requirement."""

from conformance.model.chapter import Chapter
from conformance.model.levels import Level
from conformance.model.queries import git, pulls, wiki
from conformance.model.queries.sharing import GET_REPO, GRANT_DOORS
from conformance.model.sweep import code, memories
from conformance.model.sweep.furnishing import (
    CODE,
    LABELS,
    MEMORIES,
    PAGES,
    PERSONAL,
    PULL,
    shared_with,
)

_ALONE = PERSONAL[:1]
KEEPSAKES = {
    "ISSUES-905": Chapter(
        "memories", memories.KINDS, [*_ALONE, *MEMORIES], doors=memories.DOORS, guests=()
    ),
    "WIKI-905": Chapter(
        "wiki", ("label", "page"), [*_ALONE, *LABELS, *PAGES], doors=wiki.DOORS, guests=()
    ),
    "GIT-905": Chapter(
        "code",
        code.PULL_KINDS,
        [*_ALONE, *CODE, *PULL],
        doors=(git.LIST_COMMITS, *pulls.DOORS),
        guests=(),
    ),
    "REPOS-905": Chapter(
        "grants",
        ("repo", "grant", "invitation"),
        [*PERSONAL, *shared_with("dave", Level.WRITE)[:1]],
        doors=(GET_REPO, *GRANT_DOORS[:3]),
        guests=("bob", "dave"),
    ),
}
