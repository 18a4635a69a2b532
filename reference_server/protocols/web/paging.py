"""Which part of a long list a page shows."""

from flask import request

from reference_server.domain.paging import Window

SIZE = 50
_LAST_PAGE = 10**12


def window(size: int = SIZE) -> Window:
    number = min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE)
    return Window((number - 1) * size, size)


def first_item() -> int:
    """For a list whose pages hold as many items as fit."""
    return min(max(request.args.get("start", 0, type=int), 0), _LAST_PAGE)
