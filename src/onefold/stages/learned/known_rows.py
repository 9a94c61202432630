"""What a learned matcher knows of its pairs, as rows for the next build to read."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines.parcels import Parcels
from onefold.engines.seam import Rows
from onefold.matchers.learned.known import Known
from onefold.primitives.arrays import slices
from onefold.settings import EntityType, LearnedMatcher
from onefold.stages import tables
from onefold.stages.earlier import code_digest, digest
from onefold.stages.learned.fit_rows import StoredFit

PAIRS_PER_ROW = 500_000


def as_rows(
    entity_type: EntityType, matcher: LearnedMatcher, stored: StoredFit, known: Known
) -> Iterator[pa.Table]:
    for part in slices(max(len(known.kept), len(known.dismissed)), PAIRS_PER_ROW):
        lists = {
            name: tables.as_lists(getattr(known, name)[part].reshape(1, -1))
            for name in ("kept", "cases", "dismissed")
        }
        yield tables.table_of(
            tables.KNOWN,
            1,
            entity_type=entity_type.name,
            matcher=matcher.name,
            basis=_basis(stored),
            **lists,
        )


def read_known(
    matching: Rows, matcher: LearnedMatcher, stored: StoredFit
) -> Parcels[Known]:
    """Nothing, unless the last build had the same fit and code."""
    width = len(stored.fit.model.weights)

    def as_known(rows: pa.Table) -> Known:
        kept, cases, dismissed = (
            np.asarray(pc.list_flatten(each)) for each in rows.columns
        )
        return Known(kept, cases.reshape(-1, width), dismissed)

    own = matching.where(matcher=matcher.name, basis=_basis(stored))
    return own.select("kept", "cases", "dismissed").parts(size=1).map(as_known)


def _basis(stored: StoredFit) -> str:
    return digest(stored.fitted_at, code_digest())
