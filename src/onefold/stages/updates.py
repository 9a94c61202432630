"""Working out only those rows of a model's table whose inputs have changed."""

from functools import cached_property

import pyarrow as pa

from onefold.engines import Table, union

CHANGES = pa.schema({"onefold_is_update": pa.bool_()})
"""With this column, a model's rows replace only those of the same records.

A row with nothing but a `record_id` removes them. With no rows, the table is kept.
"""


class Update:
    """Each row has a digest of all that it was made from, so none can be stale.

    `digests` are those that today's rows will have, in a column of the same name.
    """

    def __init__(self, last: Table | None, digests: Table) -> None:
        self._last, self._digests = last, digests
        (self._column,) = digests.columns

    @cached_property
    def missing(self) -> Table:
        if not self._last:
            return self._digests
        return self._digests.without(self._last, self._column).cached()

    @cached_property
    def is_whole(self) -> bool:
        """Whether to make all rows anew, which is quicker than replacing most."""
        return not self._last or 2 * self.missing.count() > self._digests.count()

    def result(self, rows: Table) -> Table:
        if self.is_whole or not self._last:
            return rows
        outdated = self._last.without(self._digests, self._column)
        return union([rows, outdated.select("record_id"), rows.engine.empty(CHANGES)])
