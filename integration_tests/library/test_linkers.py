from dataclasses import replace
from itertools import product

import pytest

from integration_tests.library import builders
from integration_tests.library.test_composite import MATCHER, PLAIN
from onefold.matchers import composite, identifiers
from onefold.matchers.scope import PARTNERS
from onefold.settings import IdentifiersMatcher


def by_identifier(records):
    matcher = IdentifiersMatcher("ids", ("a",), ("b",), 1, "identifiers", ("name",))
    return identifiers.sharing(records, matcher, "name")


def by_composite(records):
    fields = (replace(PLAIN, field_name="name"),)
    matcher = replace(MATCHER, left=("a",), right=("b",), target_fields=fields)
    return composite.match(records, matcher)


@pytest.mark.parametrize("link", [by_identifier, by_composite])
@pytest.mark.parametrize("sizes", [(0, 3), (1, 20), (2, 2), (20, 3), (12, 30)])
def test_equal_records_meet_the_first_few_on_the_other_side(link, sizes):
    on_left, on_right = sizes
    sources = [0] * on_left + [1] * on_right
    links = link(builders.records({"name": ["Ann"] * len(sources)}, sources))
    assert sorted(zip(links.left, links.right - on_left, strict=True)) == [
        pair
        for pair in product(range(on_left), range(on_right))
        if min(pair) < PARTNERS
    ]
