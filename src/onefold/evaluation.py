"""How well clusters agree with the truth."""

from dataclasses import dataclass

import numpy as np

from onefold.primitives.arrays import Floats, Ints, Mask, encode_rows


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


def group_sizes(*codes: Ints) -> Ints:
    """For each record, how many have all the same codes."""
    groups = encode_rows(*codes)
    return np.bincount(groups)[groups]


def sums_of(right: Ints, found: Ints, true: Ints) -> Floats:
    """What the measures need, in a form that adds up over any parts of the records.

    For each record: how many share both its cluster and its true entity, the first, the second.
    """
    partners = [(sizes - 1).sum() for sizes in (right, found, true)]
    return np.array(
        [*partners, (right / found).sum(), (right / true).sum(), len(right)]
    )


def pairwise(sums: Floats) -> Accuracy:
    right, found, true = sums[:3]
    return Accuracy(_share(right, found), _share(right, true))


def b_cubed(sums: Floats) -> Accuracy:
    """The mean over records, so that large entities do not dominate."""
    precise, recalled, count = sums[3:]
    return Accuracy(_share(precise, count), _share(recalled, count))


def sums_of_pairs(is_joined: Mask, is_same: Mask) -> Floats:
    """Sums for `pairwise`, which end with the number of pairs."""
    return np.array(
        [(is_joined & is_same).sum(), is_joined.sum(), is_same.sum(), len(is_same)]
    )


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
