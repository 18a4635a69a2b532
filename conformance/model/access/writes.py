"""The writes of a trial. The first two of each list are its core, which every turn tries."""

from conformance.model.access.subjects import (
    ADDED_TO,
    COLLABORATOR,
    DOOMED,
    DOOMED_LABEL,
    DOOMED_MILESTONE,
    DOOMED_PAGE,
    DOOMED_REF,
    EDITED,
    FIFTH,
    FOURTH,
    GUEST_OF_THE_ORG,
    INVITEE,
    LABELLED_PAGES,
    MOVED_PAGE,
    MOVED_REF,
    NEWCOMER,
    PRUNED,
    REWRITTEN,
    THIRD,
    TO_CLOSE,
    Round,
    to_merge,
)
from conformance.model.command import Command
from conformance.model.commands import comments, git, issues, labels, orgs, pulls, repos, wiki
from conformance.model.history import branch
from conformance.model.levels import Level
from conformance.model.queries.git import NOTE
from conformance.model.queries.issues import API, LESSON
from conformance.model.state import ORG, OWNER, REPO, Key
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
    WRITERS,
    fresh,
    label,
)

ADMIN = int(Level.ADMIN)


def contributing(now: Round) -> list[Command]:
    said = {"issue": OPEN.name, "body": now.word}
    return [
        issues.CreateIssue(Key("issue", now.word), title=now.word),
        comments.CreateComment(Key("comment", now.word), **said),
        comments.CreateComment(Key("comment", "reply"), **said, in_reply_to=PINNED.name),
    ]


def maintaining(now: Round) -> list[Command]:
    return [
        issues.EditIssue(THIRD, title=now.word, body=now.word),
        labels.AddLabels(OPEN, labels=[API]),
        labels.CreateLabel(label(now.word), color="1d76db"),
        issues.CloseIssue(THIRD),
        issues.Unlock(CLOSED),
        issues.ReopenIssue(CLOSED),
        issues.EditIssue(THIRD, labels=[API]),
        labels.RemoveLabel(CLOSED, labels=[LESSON]),
        labels.SetLabels(FOURTH, labels=[API]),
        labels.ClearLabels(FIFTH),
        issues.Assign(OPEN, assignees=[OWNER]),
        issues.Unassign(CLOSED, assignees=[OWNER]),
        issues.Lock(THIRD, lock_reason="spam"),
        comments.EditComment(EDITED, body=now.word),
        comments.DeleteComment(DOOMED),
        issues.CreateMilestone(Key("milestone", now.word), title=now.word),
        issues.EditMilestone(LAUNCH, description=now.word),
        issues.DeleteMilestone(DOOMED_MILESTONE),
    ]


def pinning(_: Round) -> list[Command]:
    pin = comments.Pin(EDITED).but(applies=lambda state: EDITED in state)  # In the other's place.
    return [comments.Unpin(PINNED), pin]


def marking(_: Round) -> list[Command]:
    return [comments.MarkRead(PINNED)]


def administering(now: Round) -> list[Command]:
    return [
        repos.EditRepo(REPO, description=now.word),
        repos.Share(Key("invitation", NEWCOMER), level=ADMIN),
        repos.Share(Key("invitation", COLLABORATOR), level=ADMIN),
        repos.Unshare(Key("grant", COLLABORATOR)),
        repos.EditInvitation(Key("invitation", INVITEE), level=int(Level.WRITE)),
        repos.CancelInvitation(Key("invitation", INVITEE)),
        orgs.GrantTeam(WRITERS, level=ADMIN),
        orgs.RevokeTeam(READERS),
        labels.EditLabel(label(API), description=now.word),
        labels.DeleteLabel(DOOMED_LABEL),
    ]


def disposing(_: Round) -> list[Command]:
    """Each leaves a scene unfit for others."""
    return [
        repos.DeleteRepo(REPO),
        repos.EditRepo(REPO, private=lambda state: not state[REPO]["private"]),
        repos.EditRepo(REPO, name=fresh("-renamed")),
        repos.Transfer(REPO, to=COLLABORATOR),
    ]


def governing(now: Round) -> list[Command]:
    """What concerns an organization, or someone else's invitation."""
    member = Key("member", "erin")
    return [
        orgs.EditTeam(READERS, description=now.word),
        orgs.CreateTeam(Key("team", now.word), name=fresh(f"-{now.word}"), privacy="closed"),
        orgs.Seat(orgs.seat(WRITERS, "erin"), role="member"),
        orgs.Unseat(orgs.seat(READERS, "erin")),
        orgs.DeleteTeam(WRITERS),
        orgs.InviteMember(Key("org-invitation", "bob"), role="member"),
        *(
            it(GUEST_OF_THE_ORG)
            for it in (orgs.Join, orgs.JoinAsOnGitHub, orgs.DeclineOrgInvitation)
        ),
        orgs.CancelOrgInvitation(GUEST_OF_THE_ORG),
        orgs.SetRole(member, role="admin"),
        *(it(member) for it in (orgs.RemoveMember, orgs.EndMembership)),
        orgs.RemoveOutsideCollaborator(Key("grant", COLLABORATOR)),
        *(it(Key("invitation", INVITEE)) for it in (repos.Accept, repos.Decline)),
        orgs.EditOrg(ORG, description=now.word),
    ]


def paging(now: Round) -> list[Command]:
    replaced, pruned, cleared = LABELLED_PAGES
    return [
        wiki.WritePage(Key("page", now.word), body=now.word),
        wiki.DeletePage(DOOMED_PAGE),
        wiki.RewritePage(replaced, body=now.word),
        wiki.MovePage(MOVED_PAGE, to=f"moved-{now.word}"),
        wiki.MovePrefix(Key("page", "ops"), to=f"ops-{now.word}"),
        wiki.AddPageLabels(HOME, labels=[API]),
        wiki.SetPageLabels(replaced, labels=[API]),
        wiki.RemovePageLabel(pruned, labels=[LESSON]),
        wiki.ClearPageLabels(cleared),
    ]


def pushing_pages(now: Round) -> list[Command]:
    return [
        wiki.PushPage(Key("page", f"{way}-{now.word}"), body=now.word).but(by_hand=way == "sent")
        for way in ("pushed", "sent")
    ]


def pushing(now: Round) -> list[Command]:
    commit = {"start": MAIN, "changes": {f"{now.word}.md": now.word}, "message": now.word}
    return [
        git.PushCommit(branch(f"{way}-{now.word}"), **commit).but(by_hand=way == "sent")
        for way in ("pushed", "sent")
    ]


def filing(now: Round) -> list[Command]:
    return [
        git.WriteFile(ADDED_TO, path=f"{now.word}.md", text=now.word, message=now.word),
        git.CreateRef(branch(now.word), start=MAIN),
        git.WriteFile(REWRITTEN, path=NOTE, text=now.word, message=now.word),
        git.DeleteFile(PRUNED, path=NOTE, message=now.word),
        git.MoveRef(MOVED_REF, to=DRAFT),
        git.DeleteRef(DOOMED_REF),
    ]


def deciding(now: Round) -> list[Command]:
    return [
        pulls.EditPull(PROPOSAL, body=now.word),
        pulls.ClosePull(TO_CLOSE),
        pulls.Merge(to_merge(now)),
    ]


def proposing(now: Round) -> list[Command]:
    return [
        pulls.Review(Key("review", now.word), pull=PROPOSAL.name, event="COMMENT", body=now.word),
        pulls.OpenPull(Key("pull", "new"), title=now.word, head="draft", base=f"open-{now.word}"),
    ]


def _as_mutations(commands: list[Command]) -> list[Command]:
    return [command.graphql() for command in commands if command.mutation]


def mutating(now: Round) -> list[Command]:
    return [
        *_as_mutations([*contributing(now)[:2], *maintaining(now), *administering(now)]),
        issues.Reassign(FOURTH, assignees=[OWNER]).graphql(),
        issues.EraseIssue(FIFTH),
    ]


def mutating_pulls(now: Round) -> list[Command]:
    """Valid servers differ on whether a reader may propose and review."""
    open_to_readers = [command.but(needs=Level.READ) for command in proposing(now)]
    return _as_mutations([*open_to_readers, *deciding(now)[2:]])


def editing_pulls(now: Round) -> list[Command]:
    return _as_mutations([*deciding(now)[:2], pulls.MarkDraft(PROPOSAL)])
