"""One transaction, and the queries that most services need within it."""

import sqlite3

from reference_server.storage.accounts import Accounts
from reference_server.storage.comments import Comments
from reference_server.storage.events import Events
from reference_server.storage.grants import Grants
from reference_server.storage.issue_lists import IssueLists
from reference_server.storage.issues import Issues
from reference_server.storage.labels import Labels
from reference_server.storage.milestones import Milestones
from reference_server.storage.repos import Repos
from reference_server.storage.revisions import Revisions
from reference_server.storage.tokens import Tokens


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
