"""How well clusters agree with the truth."""

from dataclasses import dataclass

import numpy as np

from onefold.primitives.arrays import Ints, Mask, encode_rows, pair_count


@dataclass(frozen=True)
class Accuracy:
    """A figure is None where there is nothing to measure it on."""

    precision: float | None
    recall: float | None

    @property
    def f1(self) -> float | None:
        if self.precision is None or self.recall is None:
            return self.precision if self.recall is None else self.recall
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0


def pairwise(clusters: Ints, truth: Ints) -> Accuracy:
    right, found, true = (
        pair_count(np.bincount(groups)).sum()
        for groups in (encode_rows(clusters, truth), clusters, truth)
    )
    return Accuracy(_share(right, found), _share(right, true))


def b_cubed(clusters: Ints, truth: Ints) -> Accuracy:
    """The mean over records, so that large entities do not dominate."""
    right, found, true = (
        np.bincount(groups)[groups]
        for groups in (encode_rows(clusters, truth), clusters, truth)
    )
    return Accuracy(
        *(_share((right / sizes).sum(), len(truth)) for sizes in (found, true))
    )


def of_pairs(is_joined: Mask, is_same: Mask) -> Accuracy:
    right = (is_joined & is_same).sum()
    return Accuracy(_share(right, is_joined.sum()), _share(right, is_same.sum()))


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
