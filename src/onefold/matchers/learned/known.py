"""What a build found out about pairs, by their hashes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.matchers.learned.cases import CaseRows
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Ints, Mask, join_ints


@dataclass(frozen=True)
class Known:
    """The cases of the pairs that could matter, and the candidates that could not.

    A pair's hash covers all that its cases depend on under one fit, so none of this
    can be stale.
    """

    kept: Ints
    cases: CaseRows
    dismissed: Ints

    @classmethod
    def nothing(cls, feature_count: int) -> "Known":
        return cls.join([], feature_count)

    @classmethod
    def join(cls, parts: Sequence["Known"], feature_count: int) -> "Known":
        cases = [
            np.empty((0, feature_count), np.int16),
            *(part.cases for part in parts),
        ]
        return cls(
            join_ints(part.kept for part in parts),
            np.concatenate(cases),
            join_ints(part.dismissed for part in parts),
        )

    def look_up(self, pair_hashes: Ints) -> tuple[Mask, CaseRows]:
        """Which of the pairs were kept, and the cases of those."""
        index, order = self._kept_in_order
        places = index.positions(pair_hashes)
        return places != NONE, self.cases.take(order[places[places != NONE]], axis=0)

    def is_dismissed(self, pair_hashes: Ints) -> Mask:
        return np.asarray(self._dismissed.positions(pair_hashes) != NONE)

    @cached_property
    def _kept_in_order(self) -> tuple[hashes.Index, Ints]:
        order = hashes.order(self.kept)
        return hashes.Index(self.kept[order]), order

    @cached_property
    def _dismissed(self) -> hashes.Index:
        return hashes.Index(np.sort(self.dismissed))
