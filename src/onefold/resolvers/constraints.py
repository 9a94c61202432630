"""Hard contradictions, all in one form."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from onefold.attributes.tax_id import countries_of
from onefold.comparing.words import codes_of
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    NONE,
    Ints,
    Mask,
    code_count,
    encode_rows,
    first_of_each,
)
from onefold.primitives.rows import ArrayRows
from onefold.primitives.sets import Sets
from onefold.records import Records

Slots = dict[tuple[int, int], frozenset[int]]
"""The values that a group holds, by the number of the slot and its limit."""
# In place of a limit: the slot has one value, and a must-link equates two of them.
SOLE = 0


@dataclass(frozen=True)
class Constraints(ArrayRows):
    """The values that records put in slots. A cluster can hold only so many in each.

    An attribute that is `unique` or has a `limit` is a slot for its values.
    So is a `duplicate_free` source, in which each of its records puts itself.
    """

    records: Ints
    slots: Ints
    values: Ints
    limits: Ints

    @classmethod
    def of(cls, records: Records) -> "Constraints":
        none = cls.on_one_slot(Sets(np.empty(0, np.int64)))
        return cls.join([none, *_of_each_rule(records)])

    @classmethod
    def on_one_slot(cls, values: Sets, limit: int = SOLE) -> "Constraints":
        zeros = np.zeros(len(values.codes), np.int64)
        return cls(values.owners, zeros, values.codes, zeros + limit)

    @classmethod
    def join(cls, parts: Sequence["Constraints"]) -> "Constraints":
        """One set of constraints, in which the parts' slots stay distinct."""
        joined, slot_count = [], 0
        for part in parts:
            joined.append(replace(part, slots=part.slots + slot_count))
            slot_count += code_count(part.slots)
        return cls.concatenate(joined)

    def among(self, is_chosen: Mask) -> "Constraints":
        return self[is_chosen[self.records]]

    def held_by(self, groups: Ints) -> "Constraints":
        """The constraints of whole groups, each known by its first record."""
        return replace(self, records=groups[self.records])

    def signatures(self, size: int) -> Ints:
        """A code for each record's whole set of constraints."""
        constraints = encode_rows(self.slots, self.values)
        return Sets.of_entries(self.records, constraints, size).signature

    def by_record(self) -> dict[int, Slots]:
        held: dict[int, Slots] = defaultdict(dict)
        columns = self.records, self.slots, self.limits.clip(min=1), self.values
        for record, slot, limit, value in np.column_stack(columns).tolist():
            own = held[record]
            own[slot, limit] = own.get((slot, limit), frozenset()) | {value}
        return held

    def in_contradiction(self, clusters: Ints) -> Mask:
        """Whether each record's cluster has more values in a slot than its limit."""
        own_clusters = clusters[self.records]
        places = encode_rows(own_clusters, self.slots)
        value_counts = np.bincount(
            places[first_of_each(encode_rows(places, self.values))]
        )
        is_contradicted = np.zeros(len(clusters), np.bool_)
        is_contradicted[
            own_clusters[value_counts[places] > self.limits.clip(min=1)]
        ] = True
        return is_contradicted[clusters]


def _of_each_rule(records: Records) -> Iterator[Constraints]:
    entity_type = records.entity_type
    for name, attribute in entity_type.attributes.items():
        if attribute.unique:
            yield Constraints.on_one_slot(Sets(records.cleaned[name].signature))
        if attribute.limit:
            yield Constraints.on_one_slot(records.cleaned[name], attribute.limit)
        if name in entity_type.tax_ids:
            yield _on_countries(records, name)
    for name, source in entity_type.sources.items():
        if source.duplicate_free:
            own = np.where(records.is_from([name]), np.arange(len(records)), NONE)
            yield Constraints.on_one_slot(Sets(own))


def _on_countries(records: Records, name: str) -> Constraints:
    """A tax number is a slot for its country, since two may issue the same digits."""
    written = records.written[name]
    countries = written.mapped(codes_of(countries_of(written.values))).first
    rows = np.flatnonzero(countries != NONE)
    numbers, ones = records.cleaned[name].signature[rows], np.ones(len(rows), np.int64)
    return Constraints(rows, numbers, hashes.ranks(countries[rows]), limits=ones)


def clash(ours: Slots, theirs: Slots) -> bool:
    """A group that is past a limit by itself can still be joined by what adds no value."""
    for slot in ours.keys() & theirs.keys():
        one, other = ours[slot], theirs[slot]
        if len(one | other) > max(slot[1], len(one), len(other)):
            return True
    return False


def absorb(kept: Slots, gone: Slots) -> None:
    for slot, values in gone.items():
        kept[slot] = values | kept.get(slot, values)
