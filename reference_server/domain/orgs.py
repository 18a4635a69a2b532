"""Membership of organizations and teams."""

import re
from typing import Literal

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Invalid
from reference_server.domain.node_ids import Identified, Node
from reference_server.domain.repos import Level
from reference_server.domain.times import Timestamp

OrgRole = Literal["admin", "member"]
OrgRoleWord = Literal["admin", "owner", "member", "direct_member"]
TeamRole = Literal["maintainer", "member"]
Privacy = Literal["closed", "secret"]
MembershipState = Literal["active", "pending"]


class OrgProfile(Struct, frozen=True):
    account: Account
    public_repos: int
    default_level: Level | None  # Told to members only.


class Membership(Struct, frozen=True):
    org: Account
    user: Account
    role: OrgRole
    state: MembershipState


class OrgInvitation(Identified, frozen=True):
    node = Node.ORGANIZATION_INVITATION
    org: Account
    invitee: Account
    inviter: Account
    role: OrgRole
    created_at: Timestamp
    expires_at: Timestamp
    teams: dict[int, TeamRole]


class Team(Identified, frozen=True):
    node = Node.TEAM
    slug: str
    name: str
    description: str | None
    privacy: Privacy
    created_at: Timestamp
    updated_at: Timestamp
    members_count: int
    repos_count: int  # Only those that the viewer can read.
    org_public_repos: int
    org: Account


def org_role(word: OrgRoleWord) -> OrgRole:
    """Clients use both GitHub's words for invitations and the words of its web pages."""
    return "admin" if word in ("admin", "owner") else "member"


def team_slug(name: str) -> str:
    slug = "-".join(re.sub(r"[^\w\s-]", "", name.lower()).replace("-", " ").split())
    if not slug:
        raise Invalid("Team", "name", "must contain a letter or a digit")
    return slug
