"""What the last build found out with the same fit, by the hashes of the pairs."""

import numpy as np

from onefold import hashes
from onefold.arrays import NONE, Ints, Mask, join_ints
from onefold.matchers.learned.cases import CaseRows


class Known:
    """The cases of the pairs that were kept, and the candidates that were dismissed.

    A pair's hash covers all that its cases depend on, so none of this can be stale.
    """

    def __init__(self, kept: Ints, cases: CaseRows, dismissed: Ints) -> None:
        order = hashes.order(kept)
        self._kept, self._cases = hashes.Index(kept[order]), cases.take(order, axis=0)
        self._dismissed = hashes.Index(np.sort(dismissed))

    @classmethod
    def nothing(cls, feature_count: int) -> "Known":
        return cls(join_ints([]), np.empty((0, feature_count), np.int16), join_ints([]))

    def look_up(self, pair_hashes: Ints) -> tuple[Mask, CaseRows]:
        """Which of the pairs were kept, and the cases of those."""
        places = self._kept.positions(pair_hashes)
        return places != NONE, self._cases.take(places[places != NONE], axis=0)

    def is_dismissed(self, pair_hashes: Ints) -> Mask:
        return np.asarray(self._dismissed.positions(pair_hashes) != NONE)
