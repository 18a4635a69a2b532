"""One transaction, and the queries that most services need within it."""

import sqlite3

from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.accounts.tokens import Tokens
from reference_server.storage.issues.comments import Comments
from reference_server.storage.issues.events import Events
from reference_server.storage.issues.issues import Issues
from reference_server.storage.issues.labels import Labels
from reference_server.storage.issues.lists import IssueLists
from reference_server.storage.issues.milestones import Milestones
from reference_server.storage.issues.revisions import Revisions
from reference_server.storage.repos.grants import Grants
from reference_server.storage.repos.repos import Repos


class Transaction:
    """A subject that is not listed here is reached by wrapping: `Teams(tx)`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    @property
    def accounts(self) -> Accounts:
        return Accounts(self)

    @property
    def tokens(self) -> Tokens:
        return Tokens(self)

    @property
    def repos(self) -> Repos:
        return Repos(self)

    @property
    def grants(self) -> Grants:
        return Grants(self)

    @property
    def labels(self) -> Labels:
        return Labels(self)

    @property
    def milestones(self) -> Milestones:
        return Milestones(self)

    @property
    def issues(self) -> Issues:
        return Issues(self)

    @property
    def issue_lists(self) -> IssueLists:
        return IssueLists(self)

    @property
    def comments(self) -> Comments:
        return Comments(self)

    @property
    def events(self) -> Events:
        return Events(self)

    @property
    def revisions(self) -> Revisions:
        return Revisions(self)
