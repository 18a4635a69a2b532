"""Finds as many accounts as a load test asks for, beyond those that every run has."""

from conformance.errors import CannotJudge, Unjudged, Violation
from conformance.world.provisioning import (
    REGISTERED,
    account_in,
    distinct,
    identify,
    refuse_site_admins,
)
from conformance.world.run import Account
from conformance.world.session import Session
from conformance.world.world import World


def gather_accounts(session: Session, world: World, wanted: int | None) -> list[Account]:
    """From supplied or saved tokens first. If any were supplied, none is registered."""
    wanted = wanted or len(world.run.accounts)
    accounts = list(world.run.accounts[:wanted])
    for token in session.spare_tokens[: wanted - len(accounts)]:
        accounts.append(identify(world.anonymous, f"token {len(accounts) + 1}", token))
    refuse_site_admins(distinct(tuple(accounts)))  # What an admin may read would pass for a leak.
    while len(accounts) < wanted:
        accounts.append(_register(world, len(accounts) + 1, wanted))
        session.spare_tokens.append(accounts[-1].token)
    return accounts


def _register(world: World, position: int, wanted: int) -> Account:
    prefix = world.run.prefix
    body = {"prefix_login": f"{prefix}-agent{position}", "default_repo_name": f"{prefix}-memory"}
    try:
        account = account_in(world.anonymous.extension("POST", "/agents", json=body))
    except (Violation, Unjudged) as error:
        raise CannotJudge(f"could not register account {position} of {wanted}: {error}") from error
    world.ledger.add(REGISTERED, account)  # So that clean-up knows it.
    return account
