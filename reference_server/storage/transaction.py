"""Every subject's queries on one connection, which the store lends for one transaction."""

import sqlite3
from functools import cached_property, partial

from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.accounts.bindings import Bindings
from reference_server.storage.accounts.devices import Devices
from reference_server.storage.accounts.tokens import Tokens
from reference_server.storage.inspector.inspection import Inspection
from reference_server.storage.inspector.sessions import Sessions
from reference_server.storage.issues.comments import Comments
from reference_server.storage.issues.events import Events
from reference_server.storage.issues.issues import Issues
from reference_server.storage.issues.labels import Labels
from reference_server.storage.issues.lists import IssueLists
from reference_server.storage.issues.milestones import Milestones
from reference_server.storage.issues.revisions import Revisions
from reference_server.storage.listings import Listings
from reference_server.storage.orgs.invitations import OrgInvitations
from reference_server.storage.orgs.orgs import Orgs
from reference_server.storage.orgs.teams import Teams
from reference_server.storage.pulls import Pulls, Reviews
from reference_server.storage.removals import Removals
from reference_server.storage.repos.grants import Grants
from reference_server.storage.repos.invitations import RepoInvitations
from reference_server.storage.repos.repos import Repos
from reference_server.storage.search.issues import IssueSearch
from reference_server.storage.search.text_index import TextIndex
from reference_server.storage.search.vectors import Vectors
from reference_server.storage.wiki.pages import WikiPages
from reference_server.storage.wiki.revisions import WikiRevisions
from reference_server.storage.workspace import Presence, ReadMarks, Signals


class Transaction:
    accounts = cached_property(Accounts)
    tokens = cached_property(Tokens)
    devices = cached_property(Devices)
    bindings = cached_property(Bindings)
    orgs = cached_property(Orgs)
    teams = cached_property(Teams)
    org_invitations = cached_property(OrgInvitations)
    repos = cached_property(Repos)
    grants = cached_property(Grants)
    repo_invitations = cached_property(RepoInvitations)
    issues = cached_property(Issues)
    issue_lists = cached_property(IssueLists)
    comments = cached_property(Comments)
    labels = cached_property(Labels)
    milestones = cached_property(Milestones)
    events = cached_property(Events)
    revisions = cached_property(Revisions)
    pulls = cached_property(Pulls)
    reviews = cached_property(Reviews)
    issue_search = cached_property(IssueSearch)
    issue_text = cached_property(partial(TextIndex, table="issue_text"))
    comment_text = cached_property(partial(TextIndex, table="comment_text"))
    wiki_text = cached_property(partial(TextIndex, table="wiki_text"))
    vectors = cached_property(Vectors)
    presence = cached_property(Presence)
    signals = cached_property(Signals)
    read_marks = cached_property(ReadMarks)
    removals = cached_property(Removals)
    listings = cached_property(Listings)
    inspection = cached_property(Inspection)
    sessions = cached_property(Sessions)

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def wiki_pages(self, repo_id: int) -> WikiPages:
        return WikiPages(self, repo_id)

    def wiki_revisions(self, repo_id: int) -> WikiRevisions:
        return WikiRevisions(self, repo_id)
