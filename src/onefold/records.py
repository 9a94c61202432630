"""The records of one entity type, as matchers and resolvers see them."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from onefold.arrays import Ints, Mask
from onefold.column import Column
from onefold.settings import EntityType


@dataclass(frozen=True)
class Records:
    """Records in the order of their ids, so that no result depends on row order.

    A record is known by its position. `cleaned` and `written` hold attributes'
    values after cleaning and as the source had them. Missing and filtered values
    are in neither.
    """

    entity_type: EntityType
    ids: pa.Array
    source_numbers: Ints
    cleaned: dict[str, Column]
    written: dict[str, Column]

    def __len__(self) -> int:
        return len(self.ids)

    def is_from(self, source_names: Collection[str]) -> Mask:
        is_named = np.array([name in source_names for name in self.entity_type.sources])
        return np.asarray(is_named[self.source_numbers])

    @property
    def groups(self) -> Ints:
        """A code for each record's `group_key`. Records with NONE join nothing."""
        if self.entity_type.group_key is None:
            return np.zeros(len(self), np.int64)
        return self.cleaned[self.entity_type.group_key].signature
