"""Who has access to a repository, and who is invited to."""

from flask import Response

from reference_server.domain.paging import EVERYTHING
from reference_server.domain.repos import Level, RepoName
from reference_server.protocols.web.paging import window
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.inspector import inspection
from reference_server.services.repos import collaborators


@web.get("/<home:ref>/access")
def access(ref: RepoName) -> Response:
    ctx = viewer()
    repo, holders = inspection.access(ctx, ref, window())
    is_admin = repo.level is Level.ADMIN
    return page(
        "access.html",
        title="Access",
        repo=repo,
        holders=holders,
        invitations=collaborators.invitations(ctx, ref, EVERYTHING).items if is_admin else [],
    )


@web.get("/<home:ref>/invitations")
def invitations(ref: RepoName) -> Response:
    """An invitee sees the invitation, though not yet the repository."""
    ctx, name = viewer(), "/".join(ref).lower()
    received = collaborators.own_invitations(ctx, EVERYTHING).items if ctx.actor else []
    if own := [it for it in received if it.repo.full_name.lower() == name]:
        return page("invitation.html", title="Invitation", invitation=own[0])
    return access(ref)
