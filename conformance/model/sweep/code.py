"""The chapters about files, refs and pull requests."""

from dataclasses import replace

from conformance.model.chapter import Chapter
from conformance.model.command import Command, Pause
from conformance.model.commands.comments import CreateComment, DeleteComment, EditComment
from conformance.model.commands.git import (
    CreateRef,
    DeleteFile,
    DeleteRef,
    MoveRef,
    PushCommit,
    PushDeletion,
    WriteFile,
)
from conformance.model.commands.issues import CreateIssue, EditIssue, EditMilestone, Lock, Unlock
from conformance.model.commands.labels import AddLabels, EditLabel
from conformance.model.commands.pulls import (
    ClosePull,
    EditPull,
    MarkDraft,
    MarkReady,
    Merge,
    OpenPull,
    ReopenPull,
    Review,
    SubmitReview,
)
from conformance.model.files import Changes
from conformance.model.history import branch
from conformance.model.queries import git, graphql, issues, pulls
from conformance.model.queries.git import AS_A_DIFF, AUTHOR, COMMITTER, NOTE, README, TRUNK
from conformance.model.queries.issues import API, LESSON
from conformance.model.state import OWNER, Key, State
from conformance.model.sweep.furnishing import (
    CODE,
    DRAFT,
    FIRST_COMMIT,
    LABELS,
    LATER,
    MAIN,
    MILESTONES,
    OPEN,
    PERSONAL,
    PROPOSAL,
    PULL,
    TAG,
    filed,
    label,
    proposal,
)
from conformance.model.texts import ESSAY, LONG_LINE, MILD, PROSE, TITLES, TOME

_STALE = "0123456789abcdef0123456789abcdef01234567"
_SIDE, _RELEASE = branch("side"), branch("release")
_SHORT_TAG = Key("ref", TAG.name[:-1])  # A deletion by prefix would take both.
_SECOND, _THIRD, _FOURTH = (Key("pull", name) for name in ("second", "third", "fourth"))
_ASIDE = Key("comment", "aside")
_PENDING = Key("review", "pending")
PULL_KINDS = ("repo", "label", "milestone", "ref", "pull", "review", "comment")
_PULL_DOORS = (*pulls.DOORS, graphql.PULLS, issues.LIST_MILESTONES)
_WITH_A_PULL = [*PERSONAL, *LABELS, *MILESTONES[1:2], *CODE, *PULL]

# A long file without a final newline, and names that Git quotes in a diff.
_LOG, _SPACED, _QUOTED = "log.md", "a folder/my notes.md", "部署 'é'.md"
_DAYS = "\n\n".join(
    "\n".join(f"Day {day}, entry {entry}" for entry in range(9)) for day in range(5)
)


def _logging(ref: Key, edits: dict[str, str], files: Changes, start: Key | None = None) -> Command:
    def changes(state: State) -> Changes:
        text = state[start or ref]["files"][_LOG]
        for old, new in edits.items():
            text = text.replace(old, new)
        return {_LOG: text, **files}

    command = PushCommit(ref, changes=changes, message=f"Amend {min(edits).strip()}")
    return command.but(fields=command.fields | {"start": start}) if start else command


_LINES = [
    *PERSONAL[:1],
    PushCommit(MAIN, changes={_LOG: _DAYS, _SPACED: "One\nTwo\n", NOTE: "Old"}, message="Begin"),
    _logging(
        DRAFT,
        {"Day 0, entry 0\n": "", "Day 0, entry 7": "A\nB\nC", "Day 4, entry 8": "The end\n"},
        {_QUOTED: "--- a/x\n+++ b/x\n@@ -1 +1 @@", _SPACED: "One\nTwo\nThree"},
        start=MAIN,
    ),
    _logging(_SIDE, {"Day 3, entry 4\n": "Day 3, entry 4\nD\n"}, {NOTE: None}, start=MAIN),
    _logging(_SIDE, {"Day 2, entry 2": "E", "Day 2, entry 4\n": ""}, {}),
    _logging(MAIN, {"Day 1, entry 4": "F\nG"}, {}),
    OpenPull(PROPOSAL, title="The ends", head="draft", base=TRUNK),
    OpenPull(_SECOND, title="The middle", head="side", base=TRUNK),
]

CHAPTERS = (
    Chapter(
        "changing lines",
        ("ref", "pull"),
        _LINES,
        [
            _logging(_SIDE, {"E\n": "Day 2, entry 2\n"}, {NOTE: "New"}),
            Merge(_SECOND, merge_method="rebase").proving("PULLS-012"),
            Merge(PROPOSAL, commit_title="Take the ends", commit_message="Both of them"),
        ],
        doors=(
            *git.CHANGES,
            *(replace(query, **AS_A_DIFF) for query in git.CHANGES),
            pulls.GET_PULL,
            *graphql.PULL_DOORS,
            pulls.LIST_FILES,
            replace(pulls.LIST_FILES, operation="pulls/get", **AS_A_DIFF),
        ),
    ),
    Chapter(
        "files and refs",
        ("repo", "ref"),
        PERSONAL,
        [
            *CODE,
            WriteFile(DRAFT, path="notes/new.md", text="A new note\n", message="Add a note").by(
                "bob"
            ),
            WriteFile(
                MAIN,
                path=NOTE,
                text="Freeze\non Mondays\ntoo\n",
                message=f"Amend {MILD}\n\nWith a reason",
                author={name: AUTHOR[name] for name in ("name", "email")},
            ).proving("GIT-032"),
            DeleteFile(DRAFT, path=NOTE, message="Drop a note\n\nIt is stale", committer=COMMITTER),
            *(
                WriteFile(MAIN, path=NOTE, text="Refused\n", message="Refused").refused(
                    "GIT-032", sha=sha
                )
                for sha in (_STALE, None)
            ),
            DeleteFile(MAIN, path=NOTE, message="Refused").refused("GIT-033", sha=_STALE),
            CreateRef(_SIDE, start=TAG),
            CreateRef(_SHORT_TAG, start=MAIN),
            CreateRef(DRAFT, start=MAIN).inapplicable("GIT-044"),
            MoveRef(_SIDE, to=MAIN),
            MoveRef(_SIDE, to=DRAFT).refused("GIT-045"),
            MoveRef(_SIDE, to=DRAFT, force=True),
            DeleteRef(_SIDE),
            DeleteRef(_SHORT_TAG),
            *proposal(_SECOND, _SIDE)[:1],
            PushDeletion(_SIDE),
            PushDeletion(TAG),
            WriteFile(MAIN, path=README, text=TOME, message=ESSAY, committer=COMMITTER).optional(),
            WriteFile(
                MAIN,
                path=NOTE,
                text=f"{TITLES['syntax']}\r\n{TOME}",
                message="Thaw",
                author=AUTHOR,
                committer=COMMITTER,
            ),
        ],
        doors=git.DOORS,
        faces=True,
        varied=[
            *(it for it in git.DOORS if it.paged and it.about == "repo"),
            git.FILTERED_COMMITS,
            replace(git.COMMITS_AHEAD, paged=True),
        ],
    ),
    Chapter(
        "proposing",
        PULL_KINDS,
        [
            *_WITH_A_PULL[: -len(PULL)],
            CreateRef(_RELEASE, start=TAG),
            CreateIssue(OPEN, title="No pull request"),
            *proposal(_SECOND, _SIDE)[:1],
        ],
        [
            *PULL,
            OpenPull(_SECOND, title=TITLES["unicode"], body=PROSE, head="side", base=TRUNK).by(
                "bob"
            ),
            EditPull(PROPOSAL, title=TITLES["syntax"]),
            EditPull(PROPOSAL, body=PROSE),
            PushCommit(
                DRAFT, changes={README: "Our notes\n", NOTE: None}, message=f"Tidy\n\n{ESSAY}"
            ),
            Review(
                Key("review", "second"),
                pull=PROPOSAL.name,
                event="REQUEST_CHANGES",
                body=PROSE,
            ).by("bob"),
            Review(Key("review", "third"), pull=PROPOSAL.name, event="APPROVE").by("bob"),
            Review(_PENDING, pull=PROPOSAL.name, body="To be said").optional(),
            SubmitReview(_PENDING, pull=PROPOSAL.name, event="COMMENT", body=TOME),
            EditPull(PROPOSAL, title="Refused").refused(base="no-such-branch"),
            EditPull(PROPOSAL, body="Refused").refused(state="archived"),
            OpenPull(_THIRD, title="Refused", head="no-such-branch", base=TRUNK).refused(
                "PULLS-021"
            ),
            ClosePull(PROPOSAL),
            EditPull(PROPOSAL, title="Closed, and retitled"),
            AddLabels(PROPOSAL, labels=[LESSON]).proving("PULLS-019"),
            CreateComment(Key("comment", "late"), issue=PROPOSAL.name, body="Why?").proving(
                "PULLS-019"
            ),
            Merge(PROPOSAL).inapplicable("PULLS-005"),
            ReopenPull(PROPOSAL),
            filed(_SECOND),
            EditPull(_SECOND, base="release"),
            OpenPull(
                _THIRD, title="A draft", body=TOME, head="side", base=TRUNK, draft=True
            ).optional(),
            EditPull(_THIRD, title="Still a draft"),
            ClosePull(_THIRD),
            Pause(1.05),
            Merge(_SECOND).wholly("PULLS-028"),
            OpenPull(_FOURTH, title="For the release too", head="draft", base="release"),
        ],
        doors=(*_PULL_DOORS, *(replace(it, seldom=True) for it in graphql.PULL_DOORS)),
        faces=True,
        varied=(*(it for it in pulls.DOORS if it.paged and it.area == "pulls"), graphql.PULLS),
    ),
    Chapter(
        "merging",
        PULL_KINDS,
        [
            *_WITH_A_PULL,
            *(it for key in (_SECOND, _THIRD) for it in proposal(key, branch(key.name))),
            PushCommit(branch(_SECOND.name), changes={"more.md": "More\n"}, message="Add more"),
            filed(_SECOND),
            EditIssue(_THIRD, labels=[API, LESSON], assignees=[OWNER, "bob"]),
            CreateComment(_ASIDE, issue=_THIRD.name, body="Soon deleted"),
            Lock(_THIRD, lock_reason="resolved"),
        ],
        [
            Merge(PROPOSAL, commit_title="Take the draft", commit_message="As agreed").by("bob"),
            Merge(_SECOND).refused("PULLS-015", sha=_STALE),
            Merge(_SECOND, merge_method="squash", commit_title=MILD, commit_message=ESSAY).proving(
                "PULLS-011"
            ),
            Merge(_THIRD, merge_method="rebase").proving("PULLS-012"),
            EditPull(PROPOSAL, body="As merged"),
            EditIssue(PROPOSAL, labels=[LESSON]),
            EditLabel(label(LESSON), color="5319e7"),
            EditMilestone(LATER, title="Some day", state="closed"),
            CreateRef(Key("ref", "tags/draft"), start=DRAFT).optional(),  # It has the same name.
            DeleteRef(DRAFT),
        ],
        meanwhile=[
            [
                filed(_THIRD),
                EditPull(_THIRD, title=LONG_LINE),
                DeleteComment(_ASIDE),
                EditComment(Key("comment", "remark"), body=TOME),
                Unlock(_THIRD),
            ]
        ],
        doors=(*_PULL_DOORS, *graphql.PULL_DOORS),
        faces=True,
    ),
    Chapter(
        "mutating pull requests",
        PULL_KINDS,
        [
            *PERSONAL,
            *LABELS,
            *MILESTONES[1:2],
            FIRST_COMMIT,
            *proposal(PROPOSAL, DRAFT),
            filed(PROPOSAL),
            *proposal(_FOURTH, _SIDE)[:1],
        ],
        [
            command.graphql()
            for command in (
                OpenPull(_FOURTH, title=TITLES["unicode"], body=PROSE, head="side", base=TRUNK),
                EditPull(PROPOSAL, title=LONG_LINE),
                EditPull(PROPOSAL, body=PROSE),
                Review(Key("review", "first"), pull=PROPOSAL.name, event="APPROVE", body=PROSE).by(
                    "bob"
                ),
                MarkDraft(PROPOSAL),
                MarkReady(PROPOSAL),
                ClosePull(PROPOSAL),
                ReopenPull(PROPOSAL),
                Merge(PROPOSAL, merge_method="squash"),
            )
        ],
        doors=(pulls.GET_PULL, graphql.PULLS),
    ),
)
