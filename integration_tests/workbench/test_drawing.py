from itertools import combinations
from math import dist

import pytest

from onefold.attributes import TYPES
from onefold.inspection.reading.links import Link
from onefold.inspection.reading.records import Value
from onefold.workbench import wording
from onefold.workbench.drawing.differences import marked
from onefold.workbench.drawing.graph import MOST_IN_A_RING, ring, spanning_tree


def values(*texts):
    return [Value(text, text.lower(), None) for text in texts]


@pytest.mark.parametrize(
    ("text", "others", "expected"),
    [
        ("Ann LEE", ["ann lee"], "Ann LEE"),
        ("Ann Lee", [], "Ann Lee"),
        ("Lee, Ann Marie", ["Ann Lee"], "Lee, Ann [Marie]"),
        ("Zoë Müller", ["Zoe Muller"], "Zo[ë] M[ü]ller"),
        ("18 Pier Road, Oslo", ["7 Mill Lane, Oslo"], "[18 Pier Road], Oslo"),
        ("محمد علي", ["محمود علي"], "[محمد] علي"),
        ("b@x.example", ["a@x.example", "b@x.example"], "b@x.example"),
    ],
)
def test_only_what_the_other_record_lacks_is_marked(text, others, expected):
    [found] = marked(values(text), values(*others))
    shown = (f"[{part}]" if is_marked else part for part, is_marked in found.pieces)
    assert "".join(shown) == expected


def test_the_tree_has_the_strongest_links_and_what_hangs_on_each():
    scores = {"ab": 0.99, "cd": 0.98, "de": 0.9, "ce": 0.8, "bc": 0.6, "ef": 0.1}
    links = [Link("m", *pair, s, None, None, s > 0.5) for pair, s in scores.items()]
    tree = [(each.link.score, each.record_count) for each in spanning_tree(links)]
    assert tree == [(0.6, 2), (0.9, 1), (0.98, 2), (0.99, 1)]


def test_every_level_is_put_in_plain_words():
    names = {level.name for kind in TYPES.values() for level in kind.comparison.levels}
    self_explaining = ("within_", "about_", "similar_", "word_differs_", "words_added_")
    unexplained = names - set(wording.LEVELS)
    assert not [name for name in unexplained if not name.startswith(self_explaining)]
    assert (
        wording.levels("name=token_typo, price=about_30_percent")
        == "name: a typo in one word; price: about 30% apart"
    )


@pytest.mark.parametrize("count", [1, 2, 3, MOST_IN_A_RING])
def test_records_stand_apart_and_inside_the_drawing(count):
    nodes = [str(number) for number in range(count)]
    layout = ring(nodes, [("0", node) for node in nodes[1::2]])
    places = layout.places.values()
    assert all(0 < x < layout.width and 0 < y < layout.height for x, y in places)
    assert all(dist(one, other) > 60 for one, other in combinations(places, 2))
