"""Tables that are dataclasses of equally long numpy arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from onefold.primitives.arrays import Ints, Mask


@dataclass(frozen=True)
class ArrayRows:
    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            *(
                np.concatenate([getattr(part, field.name) for part in parts])
                for field in fields(cls)
            )
        )

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, chosen: Ints | Mask | slice) -> Self:
        columns = (getattr(self, field.name) for field in fields(self))
        if isinstance(chosen, slice):
            return type(self)(*(column[chosen] for column in columns))
        if chosen.dtype == np.bool_ and chosen.all():
            return self
        rows = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen
        return type(self)(*(column.take(rows, axis=0) for column in columns))


@dataclass(frozen=True)
class PairRows(ArrayRows):
    left: Ints
    right: Ints
