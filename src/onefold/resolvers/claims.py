"""Hard contradictions, all in one form."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from onefold.primitives.arrays import (
    NONE,
    Ints,
    Mask,
    encode_rows,
    first_of_each,
    join_ints,
)
from onefold.primitives.sets import Sets
from onefold.records import Records

Slots = dict[int, int]


@dataclass(frozen=True)
class Claims:
    """Records' claims on slots. A cluster can hold only one value in each slot.

    A `unique` attribute is a slot, claimed with the attribute's value. So is a
    `duplicate_free` source, claimed by each of its records with itself.
    """

    records: Ints
    slots: Ints
    values: Ints

    @classmethod
    def of(cls, records: Records) -> "Claims":
        entity_type = records.entity_type
        by_slot = [
            records.cleaned[attribute.name].signature
            for attribute in entity_type.attributes.values()
            if attribute.unique
        ] + [
            np.where(records.is_from([source.name]), np.arange(len(records)), NONE)
            for source in entity_type.sources.values()
            if source.duplicate_free
        ]
        claimants = [np.flatnonzero(values != NONE) for values in by_slot]
        return cls(
            join_ints(claimants),
            join_ints(np.full(len(rows), slot) for slot, rows in enumerate(claimants)),
            join_ints(values[values != NONE] for values in by_slot),
        )

    def among(self, is_chosen: Mask) -> "Claims":
        kept = is_chosen[self.records]
        return Claims(self.records[kept], self.slots[kept], self.values[kept])

    def signatures(self, size: int) -> Ints:
        """A code for each record's whole set of claims."""
        claims = encode_rows(self.slots, self.values)
        return Sets.of_entries(self.records, claims, size).signature

    def by_record(self) -> dict[int, Slots]:
        held: dict[int, Slots] = defaultdict(dict)
        rows = np.column_stack((self.records, self.slots, self.values)).tolist()
        for record, slot, value in rows:
            held[record][slot] = value
        return held

    def in_contradiction(self, clusters: Ints) -> Mask:
        """Whether each record's cluster has two values in a slot."""
        holders = clusters[self.records]
        places = encode_rows(holders, self.slots)
        is_rival = self.values != self.values[first_of_each(places)[places]]
        is_contradicted = np.zeros(len(clusters), np.bool_)
        is_contradicted[holders[is_rival]] = True
        return is_contradicted[clusters]


def clash(ours: Slots, theirs: Slots) -> bool:
    return any(ours[slot] != theirs[slot] for slot in ours.keys() & theirs.keys())
