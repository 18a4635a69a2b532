"""`--accounts`, and the accounts that it leaves behind."""

import json

import pytest

from conformance.errors import CannotJudge
from conformance.settings import Settings
from conformance.spec.selection import Selection
from conformance.world.session import Session
from loadtests.load_test import LoadTest
from loadtests.plan import Traffic
from tests.load.running import registered, repos_of


def seeded(url, accounts, **settings):
    """The tenants' tokens, and how many accounts were registered."""
    session = Session(Settings(target=url, **settings), Selection(), seed=1)
    with LoadTest(session, Traffic("store", 1, 1, accounts), None).open() as plan:
        tokens = [tenant.account.token for tenant in plan.tenants]
    return tokens, len(session.cleanup.accounts)


def test_accounts_beyond_a_runs_allowance_are_emptied_saved_and_used_again(tmp_path, backend):
    url, file = backend("sound"), tmp_path / "identities.json"

    tokens, new = seeded(url, 11, identities_file=str(file))

    assert (len(set(tokens)), new) == (11, 11)
    assert repos_of(url, tokens[-1]) == []
    assert seeded(url, 2, identities_file=str(file)) == (tokens[:2], 0)
    assert json.loads(file.read_text())["tokens"] == tokens
    more, new = seeded(url, 12, identities_file=str(file))
    assert (more[:11], new) == (tokens, 1)


def test_with_supplied_tokens_none_is_registered(backend):
    url = backend("sound")
    tokens = registered(url, 7)

    assert seeded(url, 7, tokens=tuple(tokens)) == (tokens, 0)
    assert [repo["name"] for repo in repos_of(url, tokens[-1])] == ["own"]
    with pytest.raises(CannotJudge, match="8 accounts need 8 tokens, not 7"):
        seeded(url, 8, tokens=tuple(tokens))
    with pytest.raises(CannotJudge, match="two tokens belong to 'guest"):
        seeded(url, 8, tokens=(*tokens, tokens[0]))


def test_a_site_admins_token_is_refused(backend):
    url = backend("makes everyone a site admin")

    with pytest.raises(CannotJudge, match="token 1 is a site admin's"):
        seeded(url, None, tokens=tuple(registered(url, 2)))
