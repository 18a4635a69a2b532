"""The chapters about issues, labels, milestones and comments."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from conformance.model.chapter import Chapter
from conformance.model.command import Command, Pause
from conformance.model.commands.comments import (
    CreateComment,
    DeleteComment,
    EditComment,
    MarkRead,
    Pin,
    Unpin,
)
from conformance.model.commands.issues import (
    Assign,
    CloseIssue,
    CreateIssue,
    CreateMilestone,
    DeleteMilestone,
    EditIssue,
    EditMilestone,
    EraseIssue,
    Lock,
    Reassign,
    ReopenIssue,
    Unassign,
    Unlock,
)
from conformance.model.commands.labels import (
    AddLabels,
    ClearLabels,
    CreateLabel,
    DeleteLabel,
    EditLabel,
    RemoveLabel,
    RenameLabel,
    SetLabels,
)
from conformance.model.commands.wiki import AddPageLabels
from conformance.model.queries import events, graphql, issues, read_state, search, sharing
from conformance.model.queries.issues import API, LESSON
from conformance.model.queries.search import WORD
from conformance.model.state import OWNER, Key, State, login
from conformance.model.sweep.furnishing import (
    BOBS,
    CLOSED,
    HOME,
    LABELS,
    LAST,
    LATER,
    LAUNCH,
    MEMORIES,
    MILESTONES,
    OLD,
    OPEN,
    PAGES,
    PAST,
    PERSONAL,
    PINNED,
    SPARE,
    label,
    planned,
)
from conformance.model.texts import (
    BODIES,
    CAPTION,
    LABEL_NAMES,
    LONG_LINE,
    MILD,
    PROSE,
    TITLES,
    long_text,
)

KINDS = ("repo", "label", "milestone", "issue", "comment", "log")
_ISSUE_DOORS = (issues.GET_ISSUE, issues.LIST_ISSUES, search.SEARCH_ISSUES, graphql.ISSUES)
_COMMENT_DOORS = (
    issues.LIST_COMMENTS,
    issues.ALL_COMMENTS,
    issues.GET_COMMENT,
    issues.TIMELINE,
    graphql.COMMENTS,
)
_LABEL_DOORS = (issues.LIST_LABELS, issues.GET_LABEL, issues.LABELS_OF_ISSUE, graphql.LABELS)
DOORS = (
    *_ISSUE_DOORS,
    *_COMMENT_DOORS,
    *_LABEL_DOORS,
    sharing.GET_REPO,
    issues.LIST_MILESTONES,
    issues.GET_MILESTONE,
    *issues.OWN_ISSUES,
    graphql.ISSUE,
    graphql.SEARCH,
    *events.DOORS,
)
BOB = "bob"
_NO_SUCH_NUMBER = 999_999
_NEW, _HARD = Key("issue", "new"), Key("milestone", "hard")


def _citing(key: Key) -> Callable[[State], str]:
    return lambda state: f"Follows from #{state[key]['number']}"


def _edits(issue: Key, assignee: str, other: str, milestone: Key) -> list[Command]:
    return [
        EditIssue(issue, title=f"The {issue.name} rule"),
        EditIssue(issue, body=f"What the {issue.name} rule says"),
        EditIssue(issue, assignees=[other]),
        EditIssue(issue, assignees=[]),
        Assign(issue, assignees=[assignee]),
        Assign(issue, assignees=[other]),
        Unassign(issue, assignees=[other]),
        planned(issue, None),
        planned(issue, milestone),
    ]


def _relabellings(issue: Key, removed: str) -> list[Command]:
    return [
        AddLabels(issue, labels=[SPARE, LESSON]),
        RemoveLabel(issue, labels=[removed]),
        SetLabels(issue, labels=[API, LESSON]),
        EditIssue(issue, labels=[SPARE, API]),
        ClearLabels(issue),
        AddLabels(issue, labels=[LESSON, API]),
    ]


EDITS = [
    *_edits(OPEN, BOB, OWNER, LATER),
    EditIssue(CLOSED, body="It held until the outage")
    .wholly("ISSUES-006")
    .showing("ISSUES-065", "state_reason", "closed_by", "locked", "lock_reason"),
    *_edits(CLOSED, OWNER, BOB, PAST),
    EditIssue(OPEN, body="").proving("ISSUES-009"),
    EditIssue(OPEN, title="Both at once", body=_citing(CLOSED)).by(BOB),
    Lock(OPEN, lock_reason="spam").showing("ISSUES-048", "lock_reason"),
    Unlock(CLOSED),
    CloseIssue(OPEN, state_reason="not_planned")
    .by(BOB)
    .showing("ISSUES-018", "closed_at", "closed_by"),
    ReopenIssue(CLOSED).showing("ISSUES-018", "closed_at"),
    CloseIssue(CLOSED),
    Lock(CLOSED, lock_reason="off-topic"),
    ReopenIssue(OPEN),
    Unlock(OPEN),
]
RELABELLINGS = [
    *_relabellings(OPEN, LESSON),
    *_relabellings(CLOSED, SPARE),
    EditLabel(label(API), color="5319e7"),
    EditLabel(label(API), description="Of the HTTP API"),
    RenameLabel(label(API), name="topic:http"),
    RenameLabel(label("topic:http"), name=API, color="fbca04"),
]
COMMENTING = [
    CreateComment(Key("comment", "new"), issue=OPEN.name, body="Confirmed").by(BOB),
    CreateComment(Key("comment", "late"), issue=CLOSED.name, body="For the record").wholly(
        "COMMENTS-009"
    ),
    EditComment(PINNED, body="Agreed at two reviews"),
    EditComment(BOBS, body=_citing(CLOSED)),
    EditComment(OLD, body="Superseded"),
    DeleteComment(BOBS),
    DeleteComment(OLD),
]


MUTATIONS = [
    *(
        command.graphql()
        for issue in (OPEN, CLOSED)
        for command in (
            EditIssue(issue, title=f"{issue.name} {LONG_LINE}"),
            EditIssue(issue, body=PROSE if issue is CLOSED else "Plain"),
            AddLabels(issue, labels=[SPARE]),
            RemoveLabel(issue, labels=[LESSON]),
            CreateComment(
                Key("comment", issue.name),
                issue=issue.name,
                body=PROSE if issue is CLOSED else "Plain",
            ),
        )
    ),
    *(
        command.graphql()
        for command in (
            EditIssue(CLOSED, labels=[API, LESSON]),
            EditIssue(CLOSED, milestone=LATER.name, assignees=[BOB]),
            Assign(OPEN, assignees=[OWNER]),
            Unassign(OPEN, assignees=[BOB]),
            Reassign(CLOSED, assignees=[OWNER]),
            Lock(OPEN, lock_reason="spam"),
            Unlock(CLOSED),
            CloseIssue(OPEN, state_reason="not_planned"),
            ReopenIssue(CLOSED),
            EditComment(PINNED, body=PROSE),
            DeleteComment(BOBS),
            CreateLabel(label("new"), color="5319e7", description=CAPTION),
            EditLabel(label(API), description=CAPTION),
            RenameLabel(label(API), name="topic:http"),
            DeleteLabel(label(SPARE)),
            ClearLabels(CLOSED),
            CreateIssue(_NEW, title=LONG_LINE, body=PROSE, labels=[LESSON]),
        )
    ),
]


def _texts() -> Iterator[Command]:
    """The same values for creating and for editing."""
    yield from (EditIssue(OPEN, title="Plain", body="Plain"), EditComment(LAST, body="Plain"))
    yield CreateIssue(Key("issue", "plain"), title="Plain", body="Plain")
    yield CreateComment(Key("comment", "plain"), issue=OPEN.name, body="Plain")
    cases = [
        *(("title", text, "ISSUES-026") for text in TITLES.values()),
        *(("body", text, "ISSUES-025") for text in BODIES.values()),
        ("title", long_text(128).replace("\n", " "), "ISSUES-028"),
        ("body", long_text(65_000).replace("\n", " "), "ISSUES-028"),
    ]
    for field, text, requirement in cases:
        yield EditIssue(CLOSED, **{field: text}).proving(requirement)
    said = [
        *((text, "COMMENTS-005") for text in BODIES.values()),
        (long_text(55_000), "COMMENTS-006"),
    ]
    for number, (text, requirement) in enumerate(said):
        yield CreateComment(Key("comment", str(number)), issue=OPEN.name, body=text).proving(
            requirement
        )
        yield EditComment(OLD, body=text).proving(requirement)
    yield from (EditComment(OLD, body="Short"), DeleteComment(Key("comment", str(len(said) - 1))))
    yield EditIssue(CLOSED, body="Short")
    for number, (field, text, requirement) in enumerate(cases):
        yield CreateIssue(Key("issue", str(number)), **{"title": "Plain", field: text}).proving(
            requirement
        )


def _library() -> Iterator[Command]:
    """Twelve issues, in which any two traits meet in all four ways (Plackett and Burman)."""
    yield from (*PERSONAL, *LABELS, *MILESTONES)
    yield CreateMilestone(Key("milestone", "first"), title="A", due_on="2029-01-05", state="closed")
    later: list[Command] = []
    for row in range(12):
        traits = (row < 11 and (row + column) % 11 in (0, 1, 3, 4, 5, 9) for column in range(11))
        closed, lesson, api, bobs, assigned, mentions, planned, edited, worded, locked, other = (
            traits
        )
        issue = Key("issue", str(row))

        def body(state: State, mentions: bool = mentions, worded: bool = worded) -> str:
            return f"A note{f' on the {WORD}' * worded}{f' for @{login(state, BOB)}' * mentions}"

        yield from [Pause(1.05)] * (row == 6)
        is_rewritten = edited and other  # An index must follow it.
        first = "A draft" if is_rewritten else body
        yield CreateIssue(issue, title=f"Note {row}", body=first).by(BOB if bobs else OWNER)
        yield from [AddLabels(issue, labels=[LESSON] * lesson + [API] * api)] * (lesson or api)
        yield from [EditIssue(issue, assignees=[BOB if assigned else OWNER])] * (assigned or other)
        yield from [EditIssue(issue, milestone=(LAUNCH if planned else LATER).name)] * (
            planned or other
        )
        # The first issue's thread grows all along, so that its comments differ in age.
        for turn, host in enumerate([issue.name] * (row % 3) + ["0"] * (row % 2)):
            comment = Key("comment", f"{row}-{turn}")
            yield CreateComment(comment, issue=host, body=f"Turn {comment.name}").by(
                BOB if turn % 2 else OWNER
            )
            later += [EditComment(comment, body=f"Turn {comment.name}, amended")] * (
                row % 4 == 1 and host == "0"
            )
        yield from [CloseIssue(issue)] * closed + [Lock(issue, lock_reason="resolved")] * locked
        change = {"body": body} if is_rewritten else {"title": f"Note {row}, amended"}
        later += [EditIssue(issue, **change)] * edited
    half = len(later) // 2  # The oldest are edited last, so no two sorts agree on what is recent.
    yield from (Pause(2.1), *later[half:], Pause(1.05), *later[:half])


def _echoed(*commands: Command) -> list[Command]:
    return [it.but(echo="CONTRACT-009") for it in commands]


_FURNISHED = Chapter("", KINDS, [*PERSONAL, *MEMORIES], doors=DOORS)
_ITS_DETAILS = "ISSUES-058", "description", "due_on", "state"
CHAPTERS = (
    replace(
        _FURNISHED,
        name="furnishing and mutating memories",
        faces=True,
        doors=(*DOORS, search.EXPLAINED),
        furnishing=PERSONAL,
        steps=[
            *MEMORIES,
            CreateIssue(Key("issue", "bare"), title="Only a title"),
            CreateIssue(Key("issue", "labelled"), title="Labelled", labels=[LESSON, API]),
            CreateIssue(Key("issue", "assigned"), title="Assigned", assignees=[OWNER, BOB]),
            CreateIssue(Key("issue", "planned"), title="Planned", milestone=LATER.name)
            .optional("ISSUES-045")
            .proving("ISSUES-066"),
            CreateIssue(
                Key("issue", "done"), title="Done", state="closed", state_reason="not_planned"
            ).proving("ISSUES-021"),
            *MUTATIONS,
            EraseIssue(OPEN),
        ],
    ),
    replace(
        _FURNISHED,
        name="editing issues and milestones",
        neighbour={"": "ISSUES-901"},
        faces=True,
        doors=(*DOORS, graphql.MILESTONES, graphql.COMMENTS_COUNTED),
        steps=[
            *EDITS,
            EditIssue(OPEN, locked=True)
            .optional("ISSUES-049", may_be_ignored=True)
            .proving("ISSUES-067"),
            EditIssue(OPEN, locked=False)
            .optional("ISSUES-049", may_be_ignored=True)
            .proving("ISSUES-067"),
            EditIssue(
                OPEN,
                title="All at once",
                body="Of it",
                labels=[SPARE],
                assignees=[OWNER],
                milestone=LAUNCH.name,
            ),
            EditIssue(OPEN, title="Refused", labels=[API]).refused(milestone=_NO_SUCH_NUMBER),
            EditIssue(OPEN, title="Refused", assignees=[BOB]).refused(state="archived"),
            EditIssue(CLOSED, state="open", labels=[]).refused(assignees=["no-such-login-0"]),
            EditIssue(CLOSED, body="Refused").refused(title=""),
            CreateIssue(_NEW, title="Refused", labels=[API]).refused(milestone=_NO_SUCH_NUMBER),
            *(
                EditMilestone(milestone, **{field: value}).showing(*_ITS_DETAILS)
                for milestone, day in ((LAUNCH, "2031-04-02"), (PAST, "2030-10-05"))
                for field, value in (
                    ("title", f"By {day}"),
                    ("description", f"Due {day}"),
                    ("due_on", day),
                )
            ),
            EditMilestone(LAUNCH, state="closed").showing(*_ITS_DETAILS, "closed_at"),
            EditMilestone(PAST, state="open").showing(*_ITS_DETAILS, "closed_at"),
            EditMilestone(PAST, title=MILD, description=PROSE.strip()).optional(),
            CreateMilestone(_HARD, title=f"{MILD}!", description=PROSE.strip(), state="closed")
            .optional()
            .showing("ISSUES-058", "description", "state", "closed_at"),
            EditMilestone(LAUNCH, description="Refused").refused(due_on="soon"),
            EditMilestone(LAUNCH, description="Refused").refused(title=MILD),
            DeleteMilestone(LAUNCH),
        ],
    ),
    replace(
        _FURNISHED,
        name="commenting and labelling",
        furnishing=[*PERSONAL, *MEMORIES, PAGES[0], AddPageLabels(HOME, labels=[SPARE])],
        faces=True,
        neighbour={"": "LABELS-016", "comment": "COMMENTS-901"},
        steps=[
            *COMMENTING,
            Unpin(PINNED),
            Pin(LAST),
            CreateComment(Key("comment", "reply"), issue=OPEN.name, body=PROSE, in_reply_to="new")
            .optional("COMMENTS-017")
            .showing("COMMENTS-017", "in_reply_to"),
            EditComment(Key("comment", "reply"), body="Quite so"),
            EditComment(LAST).refused(body=["Refused"]),
            CreateComment(Key("comment", "stray"), issue=OPEN.name, body="Refused").refused(
                "COMMENTS-017", in_reply_to=lambda state: state[Key("comment", "late")]["id"]
            ),
            DeleteComment(LAST),
            CreateComment(Key("comment", "stray"), issue=OPEN.name, body="Refused").refused(
                "COMMENTS-017", in_reply_to=lambda state: state[LAST]["id"]
            ),
            Pin(PINNED),
            *RELABELLINGS,
            EditIssue(OPEN, labels=[]),
            AddLabels(OPEN, labels=[LESSON, SPARE]),
            AddLabels(OPEN, labels=[API]).but(as_array=True).proving("LABELS-008"),
            EditLabel(label(SPARE), description=CAPTION).optional(),
            CreateLabel(label(f"{LESSON}s"), color="abcdef", description=CAPTION).optional(),
            RenameLabel(label(SPARE), name=LESSON, color="000000").inapplicable("LABELS-023"),
            EditLabel(label(SPARE), description="Refused").refused(color="red"),
            CreateLabel(label(API), color="000000", description="Refused").refused(),
            AddLabels(CLOSED).refused(labels=[SPARE, 7.5]),
            DeleteLabel(label(LESSON)),
            CreateLabel(label(LESSON), color="1d76db"),
        ],
    ),
    Chapter(
        "naming labels",
        ("label", "issue"),
        [*PERSONAL[:1], CreateIssue(OPEN, title="Labelled")],
        [
            *LABELS[:1],
            AddLabels(OPEN, labels=[LESSON]),
            RenameLabel(label(LESSON), name=SPARE),
            RenameLabel(label(SPARE), name=f"topic:{MILD[:16]}").optional(),
            *(
                CreateLabel(label(name), color="1d76db").proving("LABELS-012")
                for name in LABEL_NAMES
            ),
            AddLabels(OPEN, labels=LABEL_NAMES[::2]).proving("LABELS-012"),
            SetLabels(OPEN, labels=LABEL_NAMES[1::2]).proving("LABELS-012"),
            AddLabels(OPEN, labels=LABEL_NAMES).proving("LABELS-012"),
        ],
        doors=(
            issues.LIST_LABELS,
            issues.LIST_ISSUES,
            *(replace(it, seldom=True) for it in (*_LABEL_DOORS[2:], *_ISSUE_DOORS[2:])),
        ),
    ),
    Chapter(
        "hard texts",
        ("issue", "comment"),
        [
            *PERSONAL[:1],
            *(CreateIssue(issue, title="Plain") for issue in (OPEN, CLOSED)),
            *(CreateComment(comment, issue=OPEN.name, body="Short") for comment in (OLD, LAST)),
        ],
        list(_texts()),
        doors=(*_ISSUE_DOORS, *_COMMENT_DOORS, *issues.OWN_ISSUES, graphql.SEARCH),
    ),
    Chapter(
        "stated and deleted",
        ("label", "milestone", "issue", "comment"),
        PERSONAL[:1],
        _echoed(
            CreateIssue(OPEN, title="Stated", body="As stated"),
            EditIssue(OPEN, title="Restated"),
            *(
                step
                for create, edit, delete in (
                    (LABELS[0], EditLabel(label(LESSON), color="5319e7"), DeleteLabel),
                    (MILESTONES[0], EditMilestone(LAUNCH, title="Restated"), DeleteMilestone),
                    (
                        CreateComment(LAST, issue=OPEN.name, body="Stated"),
                        EditComment(LAST, body="Restated"),
                        DeleteComment,
                    ),
                )
                for step in (create, edit, delete(edit.subject), edit.refused("CONTRACT-009"))
            ),
        ),
    ),
    Chapter(
        "reading marks",
        ("issue", "comment", "mark"),
        [*PERSONAL, *(it for it in MEMORIES if isinstance(it, CreateIssue | CreateComment))],
        [
            MarkRead(PINNED),
            MarkRead(OLD),
            MarkRead(LAST).by(BOB),
            MarkRead(BOBS),
            CreateComment(Key("comment", "new"), issue=OPEN.name, body="News").by(BOB),
            DeleteComment(PINNED),
        ],
        # Reading a thread must not mark it as read.
        doors=(read_state.LIST_MARKS, read_state.COUNT_UNREAD, issues.TIMELINE),
        varied=[replace(issues.LIST_COMMENTS, paged=False)],
        faces=True,
        capability="read-state",
    ),
    Chapter(
        "querying",
        KINDS[:-1],
        list(_library()),
        varied=(
            *(issues.LIST_ISSUES, issues.LIST_MILESTONES, *issues.OWN_ISSUES),
            *(issues.LIST_LABELS, issues.LABELS_OF_ISSUE),
            *(issues.LIST_COMMENTS, issues.ALL_COMMENTS, issues.TIMELINE),
            *(search.SEARCH_ISSUES, search.RECALL),
            *(graphql.ISSUES, graphql.SORTED_ISSUES, graphql.MILESTONES),
        ),
    ),
)
