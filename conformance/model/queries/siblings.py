"""The lists of repositories, with several to filter and to sort."""

from dataclasses import replace

from conformance.model import shapes
from conformance.model.queries.issues import orders
from conformance.model.query import Choice, Query, all_of, combining_one, having, perhaps
from conformance.model.state import OWNER, login

_OFFER = "REPOS-049"
# The sort that meets the filters comes first, and is not the list's default.
_ORDERS = combining_one(
    *orders({"created": "created_at", "full_name": "folded_name"}, offer=_OFFER)
)
_BY_NAME = combining_one(
    *orders({"full_name": "folded_name", "created": "created_at"}, offer=_OFFER)
)


def _choice(name: str, value: str, **fields: object) -> Choice:
    return Choice({name: value}, having(**fields), offer=_OFFER)


def _by_privacy(name: str) -> list[Choice]:
    return combining_one(
        Choice({}), _choice(name, "private", private=True), _choice(name, "public", private=False)
    )


LIST = Query(
    "repos/list-for-authenticated-user",
    "repos",
    shapes.SIBLING,
    all_of("sibling"),
    paged=True,
    shared=True,
)
LISTS = [
    replace(
        LIST,
        parameters=[
            _by_privacy("visibility"),
            [Choice({}), _choice("affiliation", "owner", owner=OWNER)],
            _ORDERS,
        ],
    ),
    # GitHub refuses `type` beside those filters.
    replace(
        LIST,
        parameters=[
            [*_by_privacy("type"), replace(_choice("type", "owner", owner=OWNER), alone=True)],
            _ORDERS[:2],
        ],
    ),
    replace(
        LIST,
        operation="repos/list-for-user",
        # Servers differ on whether one's own private repositories are listed here.
        shows=lambda state, _: {
            **perhaps(state.of("sibling", owner=OWNER)),
            **state.of("sibling", owner=OWNER, private=False),
        },
        path=lambda state, _: {"username": login(state, OWNER)},
        parameters=[_ORDERS],
    ),
    replace(
        LIST,
        operation="repos/list-for-org",
        area="orgs",
        shows=lambda state, _: state.of("sibling", owner="org"),
        parameters=[_by_privacy("type"), _BY_NAME],
    ),
]
