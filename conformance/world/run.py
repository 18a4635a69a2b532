"""What every process of a run knows."""

import msgspec

from conformance.client.target import Target
from conformance.report.model import Known
from conformance.spec.selection import Selection

# The parts of the standing accounts, which all checks share at once. `casting` deals them out.
CAST = (
    "alice",  # Creates things, and owns every organization.
    "bob",  # A member of the standing organizations.
    "stranger",  # Is never granted anything.
    "carol",  # A second member of the standing organizations.
    "dave",  # Joins no organization, but may be a collaborator.
    "erin",  # Joins and leaves organizations, for one check at a time.
)
MAX_ACCOUNTS = 10


class Account(msgspec.Struct, frozen=True):
    login: str
    token: str
    site_admin: bool = False


class Run(msgspec.Struct, frozen=True):
    target: Target
    selection: Selection
    seed: int
    prefix: str  # Starts the name of everything that the run creates.
    folder: str  # Holds the ledger.
    accounts: tuple[Account, ...]  # In the order of CAST; there may be fewer.
    human: Account | None
    orgs: dict[str, str]  # Those that exist already, by the key of a `StandingOrg`.
    declared: dict[str, bool]
    baseline: dict[str, Known]
    keep: bool
    fail_fast: bool
    rerun: str  # The command that repeats this run, without its selection.
    orgs_supplied: bool = False  # Then the suite may be unable to create any.
