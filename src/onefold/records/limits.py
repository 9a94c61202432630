"""The largest values, columns and entities that are resolved, and their refusals."""

from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.errors import OnefoldError
from onefold.primitives.arrays import Ints, as_ints
from onefold.primitives.strings import lengths
from onefold.settings import Attribute, EntityType

MOST_CHARACTERS = 100_000
MOST_ELEMENTS = 1_000
MOST_ENTITY_RECORDS = 10_000_000
# Arrow counts the bytes of a string array in 32 bits.
MOST_COLUMN_BYTES = 2**31 - 1


def require_within_limits(attribute: Attribute, records: pa.RecordBatch) -> None:
    if not attribute.match or len(records) == 0:
        return
    values = column = records[attribute.name]
    is_array = pa.types.is_list(column.type)
    if is_array:
        values, counts = column.flatten(), as_ints(pc.list_value_length(column))
        if counts.max() > MOST_ELEMENTS:
            excess = f"{counts.max():,} elements, over the limit of {MOST_ELEMENTS:,}"
            _refuse(attribute, records, int(counts.argmax()), excess)
    # Bytes are counted at no cost, and no text has more characters than bytes.
    if not pa.types.is_string(values.type) or not _has_more_bytes(values):
        return
    sizes = lengths(values)
    if sizes.max() > MOST_CHARACTERS:
        place = int(sizes.argmax())
        row = pc.list_parent_indices(column)[place].as_py() if is_array else place
        excess = f"{sizes.max():,} characters, over the limit of {MOST_CHARACTERS:,}"
        _refuse(attribute, records, row, excess)


def require_loadable(
    entity_type: EntityType, attribute: str, column: pa.ChunkedArray
) -> None:
    if column.nbytes > MOST_COLUMN_BYTES:
        fitting = len(column) * MOST_COLUMN_BYTES // (8 * column.nbytes)
        raise OnefoldError(
            f"The values of '{attribute}' in '{entity_type.name}' take {column.nbytes / 2**30:.1f} GB, "
            f"over the limit of 2 GB in one partition. Set shard_size: {fitting}, or give the "
            "attribute match: false."
        )


def require_bounded_entities(
    entity_type: EntityType, resolver: str, ids: pa.Array, clusters: Ints
) -> None:
    sizes = np.bincount(clusters)
    if sizes.max(initial=0) > MOST_ENTITY_RECORDS:
        raise OnefoldError(
            f"Resolver '{resolver}' of '{entity_type.name}' joins {sizes.max():,} "
            f"records into one entity, over the limit of {MOST_ENTITY_RECORDS:,}. One has the "
            f"record_id {ids[sizes.argmax()]}. Find the value that they share in "
            "edge_distributions and exclude it, or filter repeated events from the source."
        )


def _has_more_bytes(values: pa.Array) -> bool:
    return bool((pc.max(pc.binary_length(values)).as_py() or 0) > MOST_CHARACTERS)


def _refuse(
    attribute: Attribute, records: pa.RecordBatch, row: int, excess: str
) -> NoReturn:
    entity_type, source, key = (
        records[name][row].as_py()
        for name in ("entity_type", "source_name", "record_key")
    )
    raise OnefoldError(
        f"Source '{source}' of '{entity_type}': the attribute '{attribute.name}' of "
        f"record '{key}' has {excess}. Shorten it with an expression under the source's "
        "columns, leave the row out with its filter, or give the attribute match: false."
    )
