"""What people have decided about pairs of records, which outranks any evidence."""

from dataclasses import dataclass, replace

import numpy as np

from onefold.errors import OnefoldError
from onefold.primitives.arrays import (
    NONE,
    Ints,
    Mask,
    code_count,
    first_of_each,
    rank_rows,
)
from onefold.primitives.graph import closure
from onefold.primitives.rows import PairRows
from onefold.primitives.strings import PythonStrings
from onefold.records import Records
from onefold.resolvers.constraints import SOLE, Constraints

MOST_NAMED = 10


@dataclass(frozen=True)
class Judgements(PairRows):
    """Must-links and cannot-links, each with a description for messages."""

    is_same: Mask
    descriptions: PythonStrings

    def must_linked(self, records: Records) -> Ints:
        """For each record, the first of those that must-links tie it to."""
        same = self[self.is_same]
        must_linked = closure(len(records), same.left, same.right)
        groups = records.groups
        crossing = same[
            (groups[same.left] != groups[same.right]) | (groups[same.left] == NONE)
        ]
        if len(crossing):
            raise OnefoldError(
                f"Records of '{records.entity_type.name}' can be one entity only if "
                f"they have one {records.entity_type.group_key}. Remove these "
                f"judgements, or correct the records:{crossing.listing}"
            )
        broken = self[
            ~self.is_same & (must_linked[self.left] == must_linked[self.right])
        ]
        if len(broken):
            chain = same[must_linked[same.left] == must_linked[broken.left[0]]]
            raise OnefoldError(
                f"Judgements of '{records.entity_type.name}' contradict each other. "
                f"Remove one of these:{broken[np.array([0])].listing}{chain.listing}"
            )
        return must_linked

    def constraints(self, must_linked: Ints, from_data: Constraints) -> Constraints:
        """The constraints of whole must-linked groups, with a slot for each cannot-link.

        Two values of a `unique` attribute that a must-link brings together count as one
        from then on.
        """
        held = from_data.held_by(must_linked)
        values, places = (
            rank_rows(held.slots, each) for each in (held.values, held.records)
        )
        firsts = values[first_of_each(places)][places]
        reconciled = closure(
            code_count(values), values, np.where(held.limits == SOLE, firsts, values)
        )
        apart = self[~self.is_same]
        cannot_links = Constraints(
            must_linked[np.append(apart.left, apart.right)],
            slots=np.tile(np.arange(len(apart)), 2),
            values=np.repeat([0, 1], len(apart)),
            limits=np.full(2 * len(apart), SOLE),
        )
        return Constraints.join(
            [replace(held, values=reconciled[values] + 2), cannot_links]
        )

    @property
    def listing(self) -> str:
        return "".join(f"\n  {text}" for text in sorted(self.descriptions)[:MOST_NAMED])
