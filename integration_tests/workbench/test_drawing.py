from itertools import combinations
from math import dist

import pytest

from onefold.inspection.reading.links import Link, Term
from onefold.inspection.reading.records import Value
from onefold.workbench.drawing.differences import marked
from onefold.workbench.drawing.graph import lay_out
from onefold.workbench.drawing.waterfall import waterfall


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


def test_a_veto_does_not_flatten_the_other_steps():
    terms = (
        Term("name", "x", -400),
        Term("phone", "exact", 20),
        Term(None, "prior", -10),
    )
    chart = waterfall(Link("auto", "a", "b", 0, -390, "NO_MATCH", False), terms, 0)
    prior, phone, name = (step.span for step in chart.steps)
    assert phone.start == prior.start
    assert phone.width == pytest.approx(2 * prior.width, abs=0.1)
    assert 30 < phone.width < name.width


@pytest.mark.parametrize("count", [1, 2, 3, 10, 11, 60])
def test_records_stand_apart_and_inside_the_drawing(count):
    nodes = [str(number) for number in range(count)]
    layout = lay_out(nodes, [("0", node) for node in nodes[1::2]])
    places = layout.places.values()
    assert all(0 < x < layout.width and 0 < y < layout.height for x, y in places)
    assert all(dist(one, other) > 14 for one, other in combinations(places, 2))
