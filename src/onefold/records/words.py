"""How many distinct texts have each word."""

from collections.abc import Callable, Iterator

import pyarrow as pa

from onefold.engines import Table
from onefold.primitives import hashes
from onefold.primitives.column import Column
from onefold.primitives.counts import Counts
from onefold.primitives.strings import Strings

WORD_COUNTS = pa.schema({"word": pa.int64(), "text_count": pa.int64()})


def count_shared_words(texts: Table, words_of: Callable[[Strings], Column]) -> Counts:
    """For the words that several of the texts have, which are few enough to broadcast."""

    def count(batch: pa.Table) -> Iterator[pa.Table]:
        counts = words_of(batch.column(0).combine_chunks()).count_rows()
        yield pa.table([counts.hashes, counts.counts], schema=WORD_COUNTS)

    totals = texts.map(count, WORD_COUNTS).query(
        """
        select word, cast(sum(text_count) as bigint) as text_count
        from this group by word having sum(text_count) > 1
        """
    )
    words, counts = (column.to_numpy() for column in totals.to_arrow().columns)
    order = hashes.order(words)
    return Counts(words[order], counts[order])
