"""All that the index needs to know about a page. Work it out before taking the write lock."""

from msgspec import Struct

from reference_server.domain.errors import Invalid
from reference_server.domain.issues.analysis import Analysis, analyze
from reference_server.domain.search.words import terms
from reference_server.domain.wiki.links import MAX_LINKED_PAGES, linked_pages


class PageAnalysis(Struct, frozen=True):
    text: Analysis
    links: dict[str, str]


def analyze_page(slug: str, body: str, host: str) -> PageAnalysis:
    """It refuses nothing, so that the index can always follow Git."""
    return PageAnalysis(analyze(slug, body, host, is_stored=True), linked_pages(body))


def check_page(body: str) -> None:
    """Refuse a page that would keep the write lock too long, before Git has it."""
    if len(body) < MAX_LINKED_PAGES:  # Too short to reach either limit.
        return
    if len(linked_pages(body)) > MAX_LINKED_PAGES:
        raise Invalid("WikiPage", "body", f"may link to at most {MAX_LINKED_PAGES:,} pages")
    terms(body, limited=True)
