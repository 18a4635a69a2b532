"""The furnished scene: every thing has every optional field set, and has a neighbour.

Each command sets little, so that a backend which lacks one feature still gets the rest.
"""

from collections.abc import Callable

from conformance.model.command import Command
from conformance.model.commands.comments import CreateComment, Pin
from conformance.model.commands.git import PushCommit, PushTag
from conformance.model.commands.issues import (
    CloseIssue,
    CreateIssue,
    CreateMilestone,
    EditIssue,
    Lock,
)
from conformance.model.commands.labels import AddLabels, CreateLabel
from conformance.model.commands.orgs import CreateTeam, GrantTeam, Seat, seat
from conformance.model.commands.pulls import OpenPull, Review
from conformance.model.commands.repos import Accept, CreateOrgRepo, CreateRepo, Share
from conformance.model.commands.wiki import AddPageLabels, WritePage, link
from conformance.model.history import branch
from conformance.model.levels import Level
from conformance.model.queries.git import NOTE, README, TRUNK
from conformance.model.queries.issues import API, LESSON
from conformance.model.queries.search import WORD
from conformance.model.state import OWNER, REPO, SCENE, Key, State
from conformance.model.texts import CAPTION

SPARE, HOMEPAGE = "status:draft", "https://example.com/Notes?a=1&b=%20#C"
LAUNCH, LATER, PAST = (Key("milestone", name) for name in ("launch", "later", "past"))
OPEN, CLOSED = Key("issue", "open"), Key("issue", "closed")
PINNED, BOBS, LAST, OLD = (Key("comment", name) for name in ("pinned", "bobs", "last", "old"))
HOME, ROTA, STEPS, ROOM = (
    Key("page", it) for it in ("home", "ops/rota", "ops/deploy/steps", "opsroom")
)
MAIN, DRAFT, TAG = branch(TRUNK), branch("draft"), Key("ref", "tags/v1")
PROPOSAL = Key("pull", "proposal")
WRITERS, READERS = Key("team", "writers"), Key("team", "readers")


def label(name: str) -> Key:
    return Key("label", name)


def fresh(suffix: str = "") -> Callable[[State], str]:
    """A name that no other scene has, and that clean-up knows to be ours."""
    return lambda state: f"{state[SCENE]['name']}{suffix}"


def planned(issue: Key, milestone: Key | None) -> Command:
    edit = EditIssue(issue, milestone=milestone and milestone.name)
    return edit.optional("ISSUES-045").proving("ISSUES-066")


def shared_with(part: str, level: Level) -> list[Command]:
    return [Share(Key("invitation", part), level=int(level)), Accept(Key("invitation", part))]


def team(key: Key, level: Level, **roles: str) -> list[Command]:
    return [
        CreateTeam(
            key,
            name=fresh(f"-{key.name}"),
            description=f"The {key.name}: {CAPTION}",
            privacy="closed",
        ),
        *(Seat(seat(key, part), role=role) for part, role in roles.items()),
        GrantTeam(key, level=int(level)),
    ]


def proposal(key: Key, head: Key) -> list[Command]:
    name = head.name.partition("/")[2]
    return [
        PushCommit(
            head, start=MAIN, changes={f"{name}.md": f"From {name}\n"}, message=f"Add {name}"
        ),
        OpenPull(key, title=f"Take {name}", body=f"Why {name} is right", head=name, base=TRUNK),
    ]


def filed(pull: Key) -> Command:
    """With all that a write to it could wipe."""
    return EditIssue(pull, labels=[API], assignees=["bob"], milestone=LATER.name).optional()


_SETTINGS = {
    "name": fresh(),
    "private": True,
    "description": "What the team has learnt",
    "homepage": HOMEPAGE,
    "has_wiki": True,
}
PERSONAL = [CreateRepo(REPO, **_SETTINGS), *shared_with("bob", Level.WRITE)]
OF_THE_ORG = [CreateOrgRepo(REPO, **_SETTINGS)]
LABELS = [
    CreateLabel(label(LESSON), color="1d76db", description="Learnt the hard way"),
    CreateLabel(label(API), color="d93f0b", description="About the API"),
    CreateLabel(label(SPARE), color="0e8a16", description="Not settled"),
]
MILESTONES = [
    CreateMilestone(LAUNCH, title="Launch", description="The first release", due_on="2031-03-01"),
    CreateMilestone(LATER, title="Later", description="What can wait", due_on="2032-06-15"),
    CreateMilestone(
        PAST, title="Pilot", description="The trial", due_on="2030-09-30", state="closed"
    ).by("bob"),
]
MEMORIES = [
    *LABELS,
    *MILESTONES,
    CreateIssue(OPEN, title="Deploys freeze on Fridays", body=f"Since the {WORD} outage").by("bob"),
    CreateIssue(CLOSED, title="Deploy any day", body="Nothing has broken yet"),
    AddLabels(OPEN, labels=[LESSON, API]),
    AddLabels(CLOSED, labels=[LESSON]),
    EditIssue(OPEN, assignees=["bob"]),
    EditIssue(CLOSED, assignees=[OWNER]),
    *(planned(issue, LAUNCH) for issue in (OPEN, CLOSED)),
    CreateComment(PINNED, issue=OPEN.name, body="Agreed at the review"),
    CreateComment(OLD, issue=CLOSED.name, body="No longer so"),
    CreateComment(BOBS, issue=OPEN.name, body="Also before holidays").by("bob"),
    CreateComment(LAST, issue=OPEN.name, body="Hotfixes are exempt"),
    Pin(PINNED),
    CloseIssue(CLOSED, state_reason="not_planned"),
    Lock(CLOSED, lock_reason="resolved"),
]
PAGES = [
    WritePage(HOME, body="Start here\n", message="Begin the wiki"),
    WritePage(ROTA, body=f"Alice, then Bob, at the {WORD}\n", message="Add the rota").by("bob"),
    WritePage(
        STEPS, body=f"Warm the {WORD} cache, and ask {link(ROTA.name)}\n", message="Add steps"
    ),
    WritePage(ROOM, body=f"The {WORD} room is upstairs\n", message="Say where"),
    WritePage(
        HOME,
        body=f"See [the rota]({ROTA.name}), {link(ROOM.name)} and {link(ROOM.name)}\n",
        message="Link the pages",
    ),
    AddPageLabels(HOME, labels=[LESSON]),
    AddPageLabels(ROTA, labels=[LESSON, API]),
    AddPageLabels(STEPS, labels=[LESSON]),
]
FIRST_COMMIT = PushCommit(
    MAIN, changes={README: "The notes\n", NOTE: "Freeze\non Fridays\n"}, message="Start the notes"
)
CODE = [
    FIRST_COMMIT,
    PushTag(TAG, start=MAIN, message="The first release"),
    *proposal(PROPOSAL, DRAFT)[:1],
    PushCommit(MAIN, changes={"notes/rota.md": "Alice\n"}, message="Add the rota"),
]
PULL = [
    *proposal(PROPOSAL, DRAFT)[1:],
    AddLabels(PROPOSAL, labels=[API]),
    EditIssue(PROPOSAL, assignees=["bob"]),
    planned(PROPOSAL, LATER),
    CreateComment(Key("comment", "remark"), issue=PROPOSAL.name, body="Is this still needed?"),
    Review(Key("review", "first"), pull=PROPOSAL.name, event="COMMENT", body="Looks right").by(
        "bob"
    ),
]
WHOLE = [*PERSONAL, *shared_with("dave", Level.READ), *MEMORIES, *PAGES, *CODE, *PULL]
