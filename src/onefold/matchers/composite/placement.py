"""Which blocks each record is in."""

from dataclasses import dataclass

import numpy as np

from onefold.errors import OnefoldError
from onefold.matchers.links import Links
from onefold.matchers.scope import Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Ints, encode_rows, first_of_each
from onefold.records import Records
from onefold.settings import CompositeMatcher

MOST_EXTRA_PLACES = 20_000_000


@dataclass(frozen=True)
class Placement:
    """A place for each combination of a record's exact values.

    An array or a cluster holds several, and is in the block of each. `rows` are the
    places' records, `scope.groups` their blocks, and `codes` their exact values.
    """

    rows: Ints
    scope: Scope
    codes: dict[str, Ints]

    @classmethod
    def of(
        cls, records: Records, matcher: CompositeMatcher, scope: Scope
    ) -> "Placement":
        rows = np.flatnonzero(scope.groups != NONE)
        codes: dict[str, Ints] = {}
        for name in matcher.exact_names:
            column = records.cleaned[name]
            if column.counts[rows].sum() > len(column.codes) + MOST_EXTRA_PLACES:
                raise OnefoldError(
                    f"{records.entity_type.title_of(matcher)}: records hold several "
                    f"values of {', '.join([*codes, name])}, which gives over "
                    f"{MOST_EXTRA_PLACES:,} combinations to block on. Keep "
                    "match_type: exact on fewer of these fields."
                )
            places, entries = column.entries(rows)
            codes = {each: codes[each][places] for each in codes}
            rows, codes[name] = rows[places], column.codes[entries]
        blocks = encode_rows(scope.groups[rows], *codes.values())
        return cls(rows, Scope(scope.sides[rows], blocks), codes)

    def take(self, places: Ints) -> "Placement":
        codes = {name: each[places] for name, each in self.codes.items()}
        return Placement(self.rows[places], self.scope.take(places), codes)

    def hash_blocks(self, records: Records) -> Ints:
        """For each place, a hash of its block that is equal among any other records."""
        blocks = records.hash_groups()[self.rows]
        for name, codes in self.codes.items():
            values = hashes.of_strings(records.cleaned[name].values)
            blocks = hashes.combined(blocks, values[codes])
        return blocks

    def describe_block(self, records: Records, place: int) -> str:
        cleaned, group_key = records.cleaned, records.entity_type.group_key
        values = {
            name: " + ".join(cleaned[name].row(self.rows[place]))
            for name in filter(None, [group_key])
        } | {
            name: cleaned[name].values[codes[place]].as_py()
            for name, codes in self.codes.items()
        }
        key = ", ".join(f"{name} = {value!r}" for name, value in values.items())
        return key or "all records, as there is no exact field"

    def record_links(self, links: Links) -> Links:
        """Links between places as links between records, which may meet in several."""
        left, right = self.rows[links.left], self.rows[links.right]
        links = Links(left, right, links.score, links.star)
        if not (self.rows[1:] == self.rows[:-1]).any():
            return links
        pairs = encode_rows(
            np.minimum(left, right), np.maximum(left, right), links.star
        )
        return links[first_of_each(pairs)]
