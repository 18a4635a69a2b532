"""The chapters about the repository itself, its grants, teams and the organization."""

from dataclasses import replace
from itertools import count, product

from conformance.model.chapter import Chapter, Place
from conformance.model.command import Command, Pause
from conformance.model.commands.comments import DeleteComment
from conformance.model.commands.issues import CloseIssue, CreateIssue, EditIssue, Unlock
from conformance.model.commands.orgs import (
    CancelOrgInvitation,
    CreateTeam,
    DeclineOrgInvitation,
    DeleteTeam,
    EditOrg,
    EditTeam,
    EndMembership,
    GrantTeam,
    InviteMember,
    Join,
    JoinAsOnGitHub,
    RemoveMember,
    RemoveOutsideCollaborator,
    RevokeTeam,
    Seat,
    SetRole,
    Unseat,
    seat,
)
from conformance.model.commands.repos import (
    Accept,
    CancelInvitation,
    CreateOrgSibling,
    CreateRepo,
    CreateSibling,
    Decline,
    DeleteRepo,
    EditInvitation,
    EditRepo,
    Share,
    Transfer,
    Unshare,
)
from conformance.model.levels import Level
from conformance.model.queries import events, graphql, issues, pulls, search, siblings, wiki
from conformance.model.queries.issues import LESSON
from conformance.model.queries.sharing import (
    GET_REPO,
    GRANT_DOORS,
    LIST_INVITATIONS,
    ORG_DOORS,
    OWN_INVITATIONS,
    OWN_REPOS,
    REPOSITORY_DOORS,
    TEAM_REPO_DOORS,
    repository_inside,
)
from conformance.model.state import ORG, OWNER, REPO, Key, State
from conformance.model.sweep import code, memories
from conformance.model.sweep.furnishing import (
    CLOSED,
    FIRST_COMMIT,
    HOMEPAGE,
    LAST,
    MEMORIES,
    OF_THE_ORG,
    OPEN,
    PAST,
    READERS,
    WHOLE,
    WRITERS,
    fresh,
    shared_with,
    team,
)
from conformance.model.texts import CAPTION, LONG_LINE, MILD, TOME

NONE, READ, WRITE, ADMIN = map(int, Level)
LEVELS = ("LIFECYCLE-002", "LIFECYCLE-003", "LIFECYCLE-004")
WHOLE_KINDS = tuple(
    dict.fromkeys((*memories.KINDS[:-1], *code.PULL_KINDS, "page", "grant", "invitation"))
)
_GRANT_KINDS = ("repo", "grant", "invitation", "team", "seat")
_SETTINGS_DOORS = (*REPOSITORY_DOORS, graphql.REPOSITORY, search.SEARCH_REPOSITORIES)
TO_TRY_LEVELS_ON = [CreateIssue(OPEN, title="A memory"), FIRST_COMMIT]
_BOB, _CAROL, _DAVE = (Key("invitation", part) for part in ("bob", "carol", "dave"))
_DONE, _SETTLED = Key("issue", "done"), Key("issue", "settled")
_INVITED, _ERIN = Key("org-invitation", "erin"), Key("member", "erin")

_FOLLOWERS = (
    *(*issues.OWN_ISSUES, issues.ORG_ISSUES, graphql.ISSUE, graphql.SEARCH, events.ISSUES_INSIDE),
    *(*_SETTINGS_DOORS, OWN_REPOS, *TEAM_REPO_DOORS),
    *(
        repository_inside(it, "repository")
        for it in (issues.ORG_ISSUES, LIST_INVITATIONS, OWN_INVITATIONS)
    ),
)

GRANTING = [
    Share(_CAROL, level=READ),
    Share(_BOB, level=READ),
    Share(_CAROL, level=WRITE).proving("REPOS-038"),
    EditInvitation(_CAROL, level=ADMIN),
    Decline(_BOB),
    Accept(_CAROL),
    Share(_CAROL, level=READ).proving("REPOS-028"),
    Share(_DAVE, level=WRITE).proving("REPOS-028"),
    Share(_BOB, level=ADMIN),
    Unshare(Key("grant", "dave")),
    CancelInvitation(_BOB),
]
TEAMING = [
    *team(READERS, Level.READ, carol="member"),
    Seat(seat(READERS, "bob"), role="maintainer"),
    Seat(seat(READERS, "bob"), role="member"),
    GrantTeam(READERS, level=ADMIN),
    GrantTeam(READERS, level=READ),
    Unseat(seat(WRITERS, "bob")),
    Seat(seat(WRITERS, "carol"), role="member"),
    RevokeTeam(WRITERS),
    GrantTeam(WRITERS, level=WRITE),
]
JOINING = [
    InviteMember(_INVITED, role="member", teams=[WRITERS.name]),
    Join(_INVITED),
    RemoveMember(_ERIN),
]


def _siblings(letter: str) -> list[Command]:
    """A public and a private one of each owner's."""
    names = (f"{letter}{number}" for number in count())
    return [
        create(Key("sibling", name), name=fresh(f"-{name}"), private=private)
        for name, (create, private) in zip(
            names, product((CreateSibling, CreateOrgSibling), (False, True)), strict=False
        )
    ]


def _as_it_was(start: State) -> list[Command]:
    kept = {
        name: start[ORG][name] for name in ("name", "description", "default") if name in start[ORG]
    }
    return [EditOrg(ORG, **kept)]


SHARED = Chapter(
    "",
    _GRANT_KINDS,
    [
        *OF_THE_ORG,
        *TO_TRY_LEVELS_ON,
        *team(WRITERS, Level.WRITE, bob="member"),
        *shared_with("dave", Level.READ),
    ],
    levels=LEVELS,
    place=Place.STANDING_ORG,
    guests=("bob", "carol", "dave"),
)
CHAPTERS = (
    Chapter(
        "settings",
        ("repo",),
        [],
        [
            CreateRepo(REPO, name=fresh(), private=True, description=CAPTION),
            EditRepo(REPO, homepage=HOMEPAGE).optional(may_be_ignored=True),
            EditRepo(REPO, description=f"{MILD}!"),
            EditRepo(REPO, has_wiki=False).optional(may_be_ignored=True),
            EditRepo(REPO, has_issues=False).optional(may_be_ignored=True),
            EditRepo(REPO, description="").optional(),
            EditRepo(REPO, description=LONG_LINE).optional(),
            EditRepo(REPO, private=False).proving("REPOS-015").optional("REPOS-048"),
            EditRepo(REPO, name=fresh("-renamed")),
            EditRepo(REPO, description=CAPTION, homepage=f"{HOMEPAGE}2", has_issues=True).optional(
                may_be_ignored=True
            ),
            EditRepo(REPO, has_wiki=True).optional(may_be_ignored=True),
            EditRepo(REPO, private=True).proving("REPOS-015").optional("REPOS-048"),
            EditRepo(REPO, name=fresh()),
        ],
        doors=_SETTINGS_DOORS,
        faces=True,
        varied=REPOSITORY_DOORS[2:3],
    ),
    Chapter(
        "moving a repository",
        WHOLE_KINDS,
        [*WHOLE, CreateIssue(_DONE, title="Soon done")],
        [
            CloseIssue(_DONE),  # Each door's count must fall.
            EditRepo(REPO, default_branch="draft").optional(may_be_ignored=True),
            EditRepo(REPO, description=CAPTION).wholly("REPOS-014"),
            EditRepo(REPO, description="Refused", private=False).refused(default_branch="nowhere"),
            EditRepo(REPO, name=fresh("-renamed")).wholly("REPOS-016"),
            Transfer(REPO),
            Unshare(Key("grant", "dave")),
            Unshare(Key("grant", "bob")),
            DeleteRepo(REPO),
        ],
        doors=(
            *_SETTINGS_DOORS,
            issues.GET_ISSUE,
            issues.LIST_ISSUES,
            issues.ORG_ISSUES,
            pulls.GET_PULL,
            pulls.LIST_PULLS,
            *(repository_inside(pulls.LIST_PULLS, f"{end}.repo") for end in ("base", "head")),
            search.SEARCH_ISSUES,
            wiki.LIST_PAGES,
        ),
        place=Place.STANDING_ORG,
        guests=("bob", "dave"),
    ),
    Chapter(
        "listing repositories",
        ("sibling",),
        [
            *OF_THE_ORG,
            *_siblings("b"),
            Pause(1.05),
            *_siblings("a"),
        ],
        varied=siblings.LISTS,
        place=Place.STANDING_ORG,
        guests=(),
    ),
    Chapter(
        "following changes",
        (*memories.KINDS[:-1], "team", "invitation"),
        [
            *OF_THE_ORG,
            *shared_with("bob", Level.WRITE),
            Share(_DAVE, level=READ),
            *team(WRITERS, Level.WRITE),
            *MEMORIES,
            CreateIssue(_SETTLED, title="Left alone", labels=[LESSON], assignees=[OWNER]),
            CloseIssue(_SETTLED),
            Pause(2.1),
            CreateIssue(_DONE, title="Soon done", assignees=[OWNER]),
        ],
        # An edit of the repository may clear a cache, and a new name hides one.
        meanwhile=[
            [
                EditIssue(OPEN, title=LONG_LINE, body=TOME, labels=[LESSON], assignees=[OWNER]),
                DeleteComment(LAST),
                Unlock(CLOSED),
                EditIssue(CLOSED, assignees=[], milestone=PAST.name),
                CloseIssue(_DONE),
            ],
            [
                EditRepo(REPO, description=LONG_LINE, homepage=f"{HOMEPAGE}2", has_wiki=False),
                EditRepo(REPO, private=False),
            ],
            [EditRepo(REPO, name=fresh("-renamed"))],
        ],
        doors=[replace(it, seldom=False) for it in _FOLLOWERS],
        varied=[issues.ORG_ISSUES],
        place=Place.STANDING_ORG,
        guests=("bob", "dave"),
    ),
    replace(
        SHARED,
        name="granting",
        faces=True,
        steps=[*GRANTING, Share(_DAVE, level=WRITE).refused(permission="owner")],
        doors=(GET_REPO, *GRANT_DOORS, *graphql.GRANT_DOORS),
        neighbour={"": "REPOS-901"},
    ),
    replace(
        SHARED,
        name="teaming",
        furnishing=[*SHARED.furnishing, *shared_with("bob", Level.READ)],
        faces=True,
        steps=[
            *TEAMING,
            EditTeam(WRITERS, description=f"Edited: {CAPTION}"),
            EditTeam(WRITERS, name=fresh("-authors")),
            EditTeam(READERS, privacy="secret").optional(may_be_ignored=True),
            EditTeam(WRITERS, name=fresh("-readers"), description="Refused").refused(),
            Seat(seat(WRITERS, "bob"), role="member").refused(role="chief"),
            GrantTeam(READERS, level=WRITE).refused(permission="owner"),
            DeleteTeam(WRITERS),
            CreateTeam(Key("team", "again"), name=fresh("-authors"), privacy="closed").proving(
                "ORGS-036"
            ),
        ],
        doors=(*GRANT_DOORS[:2], *ORG_DOORS),
        varied=[query for query in ORG_DOORS if query.parameters],
    ),
    replace(
        SHARED,
        name="joining",
        faces=True,
        kinds=(*_GRANT_KINDS, "org", "member", "org-invitation"),
        furnishing=[
            *OF_THE_ORG,
            *TO_TRY_LEVELS_ON,
            *team(WRITERS, Level.WRITE),
            *shared_with("dave", Level.READ),
        ],
        steps=[
            InviteMember(_INVITED, role="admin"),
            CancelOrgInvitation(_INVITED),
            JOINING[0],
            DeclineOrgInvitation(_INVITED),
            *JOINING[:2],
            EditOrg(ORG, default=ADMIN)
            .optional("ORGS-014", may_be_ignored=True)
            .proving("ORGS-058"),
            EditOrg(ORG, name="The night shift").optional("ORGS-054", may_be_ignored=True),
            EditOrg(ORG, description=CAPTION).optional("ORGS-054"),
            EditOrg(ORG, name="The day shift").optional("ORGS-054", may_be_ignored=True),
            EditOrg(ORG, default=READ)
            .optional("ORGS-014", may_be_ignored=True)
            .proving("ORGS-058"),
            EditOrg(ORG, description="Refused").refused(default_repository_permission="all"),
            Seat(seat(WRITERS, "erin"), role="maintainer"),
            SetRole(_ERIN, role="member"),  # As it is.
            SetRole(_ERIN, role="admin"),
            SetRole(_ERIN, role="member").proving("ORGS-057"),
            RemoveOutsideCollaborator(Key("grant", "dave")),
            JOINING[2],
            InviteMember(_INVITED, role="member"),
            JoinAsOnGitHub(_INVITED),
            EndMembership(_ERIN),
        ],
        doors=(*GRANT_DOORS[:2], *ORG_DOORS, *graphql.ORG_DOORS),
        place=Place.SPARE_ORG,
        guests=("dave", "erin"),
        undoing=_as_it_was,
    ),
)
