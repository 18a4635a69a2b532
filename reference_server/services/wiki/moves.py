"""Moving a page, or everything under a prefix, with the links to it, in one commit."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import field

from reference_server.domain.errors import Invalid, NotFound, Refusal
from reference_server.domain.inputs import Line, not_blank
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.wiki.links import with_links_moved
from reference_server.domain.wiki.pages import BlockedMove, MoveConflict, Obstacle, Page, PageFilter
from reference_server.domain.wiki.slugs import valid_slug
from reference_server.domain.wiki.trailers import with_moves
from reference_server.services.context import Context
from reference_server.services.wiki import gate
from reference_server.services.wiki.pages import Change


class PageMove(Change):
    new_slug: Line
    if_match: Line


class PrefixMove(Change):
    source: Line = field(name="from")
    to: Line
    if_match: dict[str, Line] = field(default_factory=dict)


class Moved(NamedTuple):
    repo: Repo
    commit: str
    pages: dict[str, Page]  # By former slug.
    rewritten: list[Page]


def move_page(ctx: Context, ref: RepoRef, slug: str, move: PageMove) -> Moved:
    with gate.writing(ctx, ref) as writer:
        _check_ends(valid_slug(slug), move.new_slug, "new_slug")
        expected = {slug: not_blank(move.if_match, "WikiPage", "if_match")}
        message = move.message_or(f"Move {slug} to {move.new_slug}")
        return _move(writer, {slug: move.new_slug}, expected, message)


def move_prefix(ctx: Context, ref: RepoRef, move: PrefixMove) -> Moved:
    with gate.writing(ctx, ref) as writer:
        _check_ends(valid_slug(move.source, "from"), move.to, "to")
        with writer.reading() as wiki:
            slugs = sorted(wiki.pages.shas(PageFilter(path=move.source))) or [move.source]
        moves = {slug: valid_slug(move.to + slug.removeprefix(move.source), "to") for slug in slugs}
        message = move.message_or(f"Move {move.source} to {move.to}")
        return _move(writer, moves, move.if_match, message)


def _check_ends(source: str, destination: str, name: str) -> None:
    if valid_slug(destination, name) == source:
        raise Invalid("WikiPage", name, "must differ from what is moved")


def _move(
    writer: gate.Writer, moves: Mapping[str, str], expected: Mapping[str, str], message: str
) -> Moved:
    with writer.reading() as wiki:
        moving = wiki.pages.named(moves)
        if not moving:
            raise NotFound("There is no page to move", code="SOURCE_NOT_FOUND")
        if unmatched := [slug for slug in moves if not expected.get(slug)]:
            problem = "if_match must give the sha of every page that moves"
            raise Refusal(problem, code="IF_MATCH_INCOMPLETE", missing_slugs=unmatched)
        if blocked := [it for page in moving if (it := _blocked(wiki, page, moves, expected))]:
            raise MoveConflict(blocked)
        linking = wiki.pages.named(dict.fromkeys(link.slug for link in wiki.pages.backlinks(moves)))
    rewritten = {
        moves.get(page.slug, page.slug): with_links_moved(page.body or "", moves)
        for page in linking
    }
    bodies = dict.fromkeys(moves) | {moves[page.slug]: page.body for page in moving} | rewritten
    commit = writer.commit(bodies, with_moves(message, moves))
    with writer.reading() as wiki:
        moved = dict(zip(moves, wiki.pages.named(moves.values()), strict=True))
        return Moved(wiki.repo, commit, moved, wiki.pages.named(sorted(rewritten)))


def _blocked(
    wiki: gate.Wiki, page: Page, moves: Mapping[str, str], expected: Mapping[str, str]
) -> BlockedMove | None:
    destination = moves[page.slug]
    if expected[page.slug].lower() != page.sha:
        return BlockedMove(page.slug, destination, Obstacle.SOURCE_STALE, page.sha)
    if wiki.pages.get(destination):
        return BlockedMove(page.slug, destination, Obstacle.DESTINATION_EXISTS, page.sha)
    if other := wiki.pages.colliding(destination, leaving=moves):
        return BlockedMove(page.slug, destination, Obstacle.PREFIX_COLLISION, page.sha, other)
    return None
