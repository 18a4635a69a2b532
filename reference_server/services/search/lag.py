"""Searching as a backend does whose index is behind its writes."""

import re

from msgspec.structs import replace

from reference_server.domain.issues.filters import Bound
from reference_server.domain.search.query import SearchQuery
from reference_server.domain.times import now
from reference_server.services.context import Context

_HASH_LOOKUP = re.compile(r'\s*"?[0-9a-f]{64}"?(\s|$)')


def lagging(ctx: Context, text: str, query: SearchQuery) -> SearchQuery:
    """Leave out issues younger than the lag. A backend may not do so in the lookup of a hash."""
    if not ctx.search_lag or _HASH_LOOKUP.match(text):
        return query
    bounds = (*query.filter.bounds, Bound("created_at", "<", now(-ctx.search_lag)))
    return replace(query, filter=replace(query.filter, bounds=bounds))
