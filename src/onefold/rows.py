"""Tables that are dataclasses of equally long numpy arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from onefold.arrays import Ints, Mask


@dataclass(frozen=True)
class PairRows:
    left: Ints
    right: Ints

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(
                np.concatenate([getattr(part, field.name) for part in parts])
                for field in fields(cls)
            )
        )

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, chosen: Ints | Mask) -> Self:
        return type(self)(
            *(getattr(self, field.name)[chosen] for field in fields(self))
        )
