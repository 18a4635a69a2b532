"""What the operations of a trial act on. A command is carried out only while it changes something.

So the same lists furnish a scene, and restock it after a round of writes that were allowed. No two
writes of a round change the same field, so one look shows whether each had its effect.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from conformance.model.command import Command
from conformance.model.commands.comments import CreateComment, MarkRead, Pin, Unpin
from conformance.model.commands.git import CreateRef, MoveRef, PushCommit, PushTag
from conformance.model.commands.issues import (
    CreateIssue,
    CreateMilestone,
    EditIssue,
    Lock,
    Unlock,
)
from conformance.model.commands.labels import CreateLabel
from conformance.model.commands.orgs import (
    CreateTeam,
    GrantTeam,
    InviteMember,
    Join,
    RevokeTeam,
    Seat,
    seat,
)
from conformance.model.commands.pulls import EditPull, MarkReady, OpenPull, Review
from conformance.model.commands.repos import CancelInvitation, EditRepo, Share, Unshare
from conformance.model.commands.wiki import AddPageLabels, RemovePageLabel, WritePage, link
from conformance.model.history import branch
from conformance.model.levels import Level
from conformance.model.queries.git import NOTE, README, TRUNK
from conformance.model.queries.issues import API, LESSON
from conformance.model.queries.search import WORD
from conformance.model.state import OWNER, REPO, Key
from conformance.model.sweep.furnishing import (
    CLOSED,
    DRAFT,
    HOME,
    LAUNCH,
    MAIN,
    OPEN,
    PINNED,
    PROPOSAL,
    READERS,
    TAG,
    WRITERS,
    fresh,
    label,
    shared_with,
)


class Round(NamedTuple):
    secret: str  # Is in what is stored, and never in what is attempted.
    word: str  # Is new in each round.

    @property
    def text(self) -> str:
        return f"{WORD} {self.secret}"


Commands = Callable[[Round], Sequence[Command]]

THIRD, FOURTH, FIFTH = (Key("issue", name) for name in ("third", "fourth", "fifth"))
EDITED, DOOMED = Key("comment", "edited"), Key("comment", "doomed")
DOOMED_LABEL, DOOMED_MILESTONE = label("doomed"), Key("milestone", "doomed")
LABELLED_PAGES = [Key("page", name) for name in ("one", "two", "three")]
DOOMED_PAGE, MOVED_PAGE, NESTED_PAGE = (Key("page", it) for it in ("doomed", "moved", "ops/rota"))
ADDED_TO, REWRITTEN, PRUNED, MOVED_REF, DOOMED_REF = (
    branch(name) for name in ("added-to", "rewritten", "pruned", "moved", "doomed")
)
TO_CLOSE = Key("pull", "to-close")
COLLABORATOR, INVITEE, NEWCOMER = "dave", "carol", "stranger"
GUEST_OF_THE_ORG = Key("org-invitation", COLLABORATOR)


def labels(now: Round) -> list[Command]:
    return [
        CreateLabel(key, color="1d76db", description=now.secret)
        for key in (label(LESSON), label(API), DOOMED_LABEL)
    ]


def memory(now: Round) -> list[Command]:
    """What every read is about."""
    return [
        *labels(now)[:1],
        CreateIssue(OPEN, title=now.text, body=now.text, labels=[LESSON]),
        CreateComment(PINNED, issue=OPEN.name, body=now.text),
        CreateMilestone(LAUNCH, title=now.text),
    ]


def memories(now: Round) -> list[Command]:
    others = (CLOSED, THIRD, FOURTH, FIFTH)
    return [
        *memory(now),
        *labels(now),
        *(CreateIssue(key, title=now.text, labels=[LESSON]) for key in others),
        *(
            CreateComment(key, issue=OPEN.name, body=f"{now.text} {key.name}")
            for key in (EDITED, DOOMED)
        ),
        CreateMilestone(DOOMED_MILESTONE, title=now.secret),
        EditIssue(OPEN, labels=[LESSON], assignees=[]),
        EditIssue(CLOSED, labels=[LESSON], assignees=[OWNER]),
        *(EditIssue(key, labels=[LESSON]) for key in others[1:]),
        EditIssue(CLOSED, state="closed"),
        EditIssue(THIRD, state="open"),
        Lock(CLOSED, lock_reason="resolved"),
        Unlock(THIRD),
    ]


def pins(now: Round) -> list[Command]:
    return [*memories(now), Unpin(EDITED), Pin(PINNED)]


def marks(now: Round) -> list[Command]:
    return [*memory(now), MarkRead(PINNED)]


def guests(now: Round) -> list[Command]:
    return [
        EditRepo(REPO, description=now.text),
        *labels(now),
        *shared_with(COLLABORATOR, Level.READ),
        Share(Key("invitation", INVITEE), level=int(Level.ADMIN)),
        CancelInvitation(Key("invitation", NEWCOMER)),
        Unshare(Key("grant", NEWCOMER)),
        *teams(now),
    ]


def teams(_: Round) -> list[Command]:
    return [
        *(CreateTeam(it, name=fresh(f"-{it.name}"), privacy="closed") for it in (READERS, WRITERS)),
        GrantTeam(READERS, level=int(Level.READ)),
        RevokeTeam(WRITERS),
    ]


def members(now: Round) -> list[Command]:
    erin = Key("org-invitation", "erin")
    return [
        *guests(now),
        InviteMember(erin, role="member"),
        Join(erin),
        Seat(seat(READERS, "erin"), role="member"),
        # With a team if there are any, since an empty list cannot be seen to leak.
        InviteMember(GUEST_OF_THE_ORG, role="member", teams=[READERS.name]),
        InviteMember(GUEST_OF_THE_ORG, role="member"),
    ]


def page(now: Round) -> list[Command]:
    return [WritePage(HOME, body=f"{now.text}\n", message=now.text)]


def pages(now: Round) -> list[Command]:
    others = (*LABELLED_PAGES, DOOMED_PAGE, MOVED_PAGE, NESTED_PAGE)
    return [
        *labels(now)[:2],
        *page(now),
        *(WritePage(key, body=f"{now.text} {link(HOME.name)}\n") for key in others),
        *(AddPageLabels(key, labels=[LESSON]) for key in (HOME, *LABELLED_PAGES)),
        *(RemovePageLabel(key, labels=[API]) for key in (HOME, LABELLED_PAGES[0])),
    ]


def trunk(now: Round) -> list[Command]:
    files = dict.fromkeys((README, NOTE), f"{now.text}\n")
    return [PushCommit(MAIN, start=MAIN, changes=files, message=now.text)]


def draft(now: Round) -> list[Command]:
    changes = {"draft.md": f"{now.text}\n"}
    return [*trunk(now), PushCommit(DRAFT, start=MAIN, changes=changes, message=now.text)]


def branches(now: Round) -> list[Command]:
    return [
        *draft(now),
        PushTag(TAG, start=MAIN, message=now.text),
        *(CreateRef(it, start=MAIN) for it in (ADDED_TO, REWRITTEN, PRUNED, MOVED_REF, DOOMED_REF)),
        *(MoveRef(it, to=MAIN, force=True) for it in (PRUNED, MOVED_REF)),
    ]


def to_merge(now: Round) -> Key:
    return Key("pull", now.word)


def pulls(now: Round) -> list[Command]:
    """All propose the draft, each to a branch of its own."""
    bases = {PROPOSAL: TRUNK, TO_CLOSE: "to-close", to_merge(now): f"merge-{now.word}"}
    return [
        *draft(now),
        *(CreateRef(branch(name), start=MAIN) for name in (*bases.values(), f"open-{now.word}")),
        *(
            OpenPull(key, title=now.text, body=now.text, head="draft", base=base)
            for key, base in bases.items()
        ),
        EditPull(TO_CLOSE, state="open"),
        MarkReady(PROPOSAL).graphql(),
        Review(Key("review", "first"), pull=PROPOSAL.name, event="COMMENT", body=now.text),
    ]
