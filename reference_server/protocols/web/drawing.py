"""Laying out the `#N` graph in columns, with the newest texts on the left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple
from unicodedata import east_asian_width

from reference_server.domain.inspection import Link, Place

WIDTH, HEIGHT = 216, 48
_COLUMN, _GAP, _LANE, _MARGIN = WIDTH + 64, 14, 6, 4
_LINE_CELLS = 29

_Slot = Place | Link  # A link keeps a lane free in each column that it crosses.


class Box(NamedTuple):
    place: Place
    x: int
    y: int


class Arrow(NamedTuple):
    path: str
    link: Link
    backwards: bool  # It points from right to left.


class Drawing(NamedTuple):
    width: int
    height: int
    boxes: list[Box]
    arrows: list[Arrow]


def drawings(links: Sequence[Link]) -> list[Drawing]:
    """One for each group of places that are linked together, the largest first."""
    groups: list[set[Place]] = []
    for link in links:
        joined = [group for group in groups if not group.isdisjoint(link)]
        groups = [group for group in groups if group not in joined] + [set(link).union(*joined)]
    groups.sort(key=len, reverse=True)
    return [_draw([link for link in links if link.source in group]) for group in groups]


def fitted(text: str) -> str:
    """As much as fits on a line of a box. SVG does not cut text by itself."""
    cells = 0.0
    for position, character in enumerate(text):
        cells += 2 if east_asian_width(character) in "WF" else 1.3 if character.isupper() else 1
        if cells > _LINE_CELLS:
            return f"{text[:position].rstrip()}…"
    return text


def _age(place: Place) -> tuple[bool, int | str, str]:
    """A total order, which leaves no cycles. Wiki pages count as the newest."""
    return isinstance(place.key, str), place.key, place.repo


def _ends(link: Link) -> list[Place]:
    return sorted(link, key=_age, reverse=True)


def _draw(links: list[Link]) -> Drawing:
    column = _columns(links)
    routes: dict[Link, list[tuple[int, _Slot]]] = {}
    for link in links:
        left, right = _ends(link)
        lanes = [(at, link) for at in range(column[left] + 1, column[right])]
        routes[link] = [(column[left], left), *lanes, (column[right], right)]
    middle, height = _rows(list(routes.values()))
    boxes = [
        Box(place, _MARGIN + at * _COLUMN, middle[at, place] - HEIGHT // 2)
        for place, at in column.items()
    ]
    arrows = [
        Arrow(" ".join(_strokes(route, middle)), link, link.source != route[0][1])
        for link, route in routes.items()
    ]
    return Drawing(max(column.values()) * _COLUMN + WIDTH + 2 * _MARGIN, height, boxes, arrows)


def _columns(links: list[Link]) -> dict[Place, int]:
    """Each place stands just left of the leftmost older one that it is linked to."""
    older: dict[Place, list[Place]] = defaultdict(list)
    for left, right in map(_ends, links):
        older[left].append(right)
    depth: dict[Place, int] = {}
    for place in TopologicalSorter(older).static_order():
        depth[place] = max((depth[other] + 1 for other in older[place]), default=0)
    deepest = max(depth.values())
    return {place: deepest - depth[place] for place in reversed(depth)}


def _rows(routes: list[list[tuple[int, _Slot]]]) -> tuple[dict[tuple[int, _Slot], int], int]:
    """From the right, put each slot level with its neighbours, or as near as there is room."""
    neighbours: dict[int, dict[_Slot, list[_Slot]]] = defaultdict(dict)
    for route in routes:
        neighbours[route[-1][0]].setdefault(route[-1][1], [])
        for (at, slot), (_, following) in pairwise(route):
            neighbours[at].setdefault(slot, []).append(following)
    middle: dict[tuple[int, _Slot], int] = {}
    height = 0
    for at in sorted(neighbours, reverse=True):
        wishes = {
            slot: fmean([middle[at + 1, other] for other in others] or [0])
            for slot, others in neighbours[at].items()
        }
        free = _MARGIN
        for slot in sorted(wishes, key=wishes.__getitem__):
            half = (HEIGHT if isinstance(slot, Place) else _LANE) // 2
            middle[at, slot] = max(int(wishes[slot]), free + half)
            free = middle[at, slot] + half + _GAP
        height = max(height, free - _GAP + _MARGIN)
    return middle, height


def _strokes(route: list[tuple[int, _Slot]], middle: dict[tuple[int, _Slot], int]) -> Iterator[str]:
    for step, (before, after) in enumerate(pairwise(route)):
        start, end = _MARGIN + before[0] * _COLUMN + WIDTH, _MARGIN + after[0] * _COLUMN
        bend = (start + end) // 2
        yield f"{'L' if step else 'M'}{start} {middle[before]}"
        yield f"C{bend} {middle[before]} {bend} {middle[after]} {end} {middle[after]}"
