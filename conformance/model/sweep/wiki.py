"""The chapters about the wiki."""

from dataclasses import replace

from conformance.model.chapter import Chapter
from conformance.model.commands.labels import DeleteLabel, EditLabel, RenameLabel
from conformance.model.commands.wiki import (
    AddPageLabels,
    ClearPageLabels,
    DeletePage,
    MovePage,
    MovePrefix,
    PushPage,
    RemovePageLabel,
    RewritePage,
    SetPageLabels,
    WritePage,
    link,
)
from conformance.model.queries.issues import API, LESSON
from conformance.model.queries.search import WORD
from conformance.model.queries.wiki import BATCH, DOORS, FOLDER, PAST_TREE, REVISIONS
from conformance.model.state import Key
from conformance.model.sweep.furnishing import (
    HOME,
    LABELS,
    PAGES,
    PERSONAL,
    ROOM,
    ROTA,
    SPARE,
    STEPS,
    label,
)
from conformance.model.texts import BODIES, CAPTION, ESSAY, MILD, PROSE, long_text

KINDS = ("label", "page")
_STALE = "0123456789abcdef0123456789abcdef01234567"
_NEW = Key("page", "ops/new")

EDITS = [
    WritePage(_NEW, body=f"Back to {link(HOME.name)}\n", message="Add a page").by("bob"),
    RewritePage(ROTA, body=f"Bob, then Alice. See {link(ROOM.name)}\n", message="Swap the turns"),
    WritePage(HOME, body=f"Only {link(ROTA.name)}, at the {WORD}\n", message="Drop a link").by(
        "bob"
    ),
    AddPageLabels(ROTA, labels=[SPARE, LESSON]),
    RemovePageLabel(ROTA, labels=[LESSON]),
    SetPageLabels(HOME, labels=[API]),
    ClearPageLabels(STEPS),
    AddPageLabels(STEPS, labels=[API]),
    MovePage(ROTA, to="ops/turns"),
    MovePrefix(Key("page", FOLDER), to=f"{ROOM.name}-books"),  # Named like what is deleted next.
    DeletePage(ROOM),
    WritePage(ROOM, body="The room has moved\n", message="Say where again"),
]
STALE_WRITES = [
    WritePage(HOME, body="Refused\n").refused("WIKI-016", sha=_STALE),
    MovePage(HOME, to="elsewhere").refused("WIKI-041", if_match=_STALE),
]
PUSHES = [
    PushPage(ROTA, body=f"Pushed, with {link(HOME.name)}\n"),
    PushPage(_NEW, body=f"A new page on the {WORD}\n{PROSE}"),
    RewritePage(ROTA, body="Written after a push\n", message="Follow a push"),
    PushPage(STEPS, body=None),
]

_FURNISHED = Chapter("", KINDS, [*PERSONAL, *LABELS, *PAGES], doors=(*DOORS, REVISIONS))
CHAPTERS = (
    replace(
        _FURNISHED,
        name="furnishing a wiki",
        faces=True,
        furnishing=[*PERSONAL, *LABELS],
        steps=PAGES,
        varied=[*(query for query in DOORS if query.parameters), REVISIONS, PAST_TREE],
    ),
    replace(
        _FURNISHED,
        name="editing a wiki",
        faces=True,
        neighbour={"": "WIKI-901"},
        steps=[
            *EDITS,
            *STALE_WRITES,
            MovePage(HOME, to=ROOM.name).inapplicable("WIKI-042"),
            AddPageLabels(HOME).refused(labels=[LESSON, 7.5]),
            EditLabel(label(SPARE), color="5319e7", description=CAPTION).optional(),
            RenameLabel(label(API), name="topic:http"),
            DeleteLabel(label(LESSON)),
        ],
    ),
    replace(_FURNISHED, name="pushing to a wiki", steps=PUSHES),
    Chapter(
        "hard pages",
        KINDS,
        PERSONAL[:1],
        [
            WritePage(HOME, body="Plain"),
            WritePage(HOME, body="Plainer", message=f"{MILD}\n\n{ESSAY[:2_000]}.").optional(),
            WritePage(HOME, body="Plainest", message=MILD),
            *(
                WritePage(page, body=text).proving("WIKI-014")
                for number, text in enumerate([*BODIES.values(), long_text(170_000)])
                for page in (HOME, Key("page", f"hard-{number}"))
            ),
        ],
        doors=(*DOORS[:2], REVISIONS, replace(BATCH, seldom=True)),
    ),
)
