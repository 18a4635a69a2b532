"""Writes that are sent at the same instant. Each group starts from the furnished scene."""

from conformance.model.chapter import Chapter
from conformance.model.commands.comments import CreateComment, DeleteComment, EditComment
from conformance.model.commands.issues import Assign, CloseIssue, EditIssue, EditMilestone, Lock
from conformance.model.commands.labels import AddLabels, EditLabel, RemoveLabel, SetLabels
from conformance.model.commands.repos import EditRepo
from conformance.model.commands.wiki import AddPageLabels, RemovePageLabel, WritePage
from conformance.model.queries.issues import API, LESSON
from conformance.model.state import OWNER, REPO, Key
from conformance.model.sweep.furnishing import (
    BOBS,
    CLOSED,
    HOME,
    LABELS,
    LAST,
    LATER,
    LAUNCH,
    MEMORIES,
    OPEN,
    PAGES,
    PERSONAL,
    SPARE,
    label,
)

MEMORY_RACES = (
    [
        EditIssue(OPEN, title="Retitled").by("bob"),
        EditIssue(OPEN, milestone=LATER.name),
        CloseIssue(OPEN),
        AddLabels(OPEN, labels=[SPARE]).by("bob"),
        Assign(OPEN, assignees=[OWNER]),
    ],
    [
        SetLabels(CLOSED, labels=[API]),
        SetLabels(CLOSED, labels=[SPARE]).by("bob"),
        EditIssue(CLOSED, body="Rewritten"),
    ],
    [RemoveLabel(OPEN, labels=[API]), RemoveLabel(OPEN, labels=[LESSON]).by("bob"), Lock(OPEN)],
    [
        EditLabel(label(API), color="5319e7"),
        EditLabel(label(API), description="Of the HTTP API"),
        EditMilestone(LAUNCH, title="Lift-off"),
        EditMilestone(LAUNCH, description="The release"),
    ],
    [
        CreateComment(Key("comment", "new"), issue=OPEN.name, body="Confirmed").by("bob"),
        EditComment(LAST, body="Amended"),
        DeleteComment(BOBS),
    ],
    [EditRepo(REPO, description="Raced"), EditRepo(REPO, homepage="https://example.com/notes")],
)
WIKI_RACES = (
    [
        WritePage(HOME, body="Raced\n").by("bob"),
        AddPageLabels(HOME, labels=[API]),
        AddPageLabels(HOME, labels=[SPARE]).by("bob"),
        RemovePageLabel(HOME, labels=[LESSON]),
    ],
)
RACES = (
    (
        Chapter(
            "memories", ("repo", "label", "milestone", "issue", "comment"), [*PERSONAL, *MEMORIES]
        ),
        MEMORY_RACES,
    ),
    (Chapter("wiki", ("page",), [*PERSONAL, *LABELS, *PAGES[:1], *PAGES[5:6]]), WIKI_RACES),
)
