from itertools import combinations
from random import Random

from reference_server.domain.inspection import Link, Place
from reference_server.protocols.web.drawing import HEIGHT, WIDTH, drawings


def test_any_graph_is_drawn_whole_with_no_box_over_another():
    random = Random(0)
    places = [Place("a/b", key, "", "open", None) for key in (*range(1, 25), "home")]
    for size in range(1, 60, 3):
        links = list(dict.fromkeys(Link(*random.sample(places, 2)) for _ in range(size)))

        pictures = drawings(links)

        assert {arrow.link for it in pictures for arrow in it.arrows} == set(links)
        assert sum(len(it.boxes) for it in pictures) == len(set().union(*links))
        for it in pictures:
            for _, x, y in it.boxes:
                assert 0 <= x <= it.width - WIDTH
                assert 0 <= y <= it.height - HEIGHT
            for one, other in combinations(it.boxes, 2):
                assert abs(one.x - other.x) > WIDTH or abs(one.y - other.y) > HEIGHT
