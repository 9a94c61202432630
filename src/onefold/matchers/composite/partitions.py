"""The composite matcher on a table of any size.

Small blocks share partitions. A large one is cut into pieces, and each two pieces get one.
"""

import math
from collections.abc import Iterator
from functools import partial, reduce
from itertools import combinations

import numpy as np
import pyarrow as pa

from onefold.comparing.wording import Rarity
from onefold.comparing.words import words_of
from onefold.engines import PARTITION, Table
from onefold.matchers import scores
from onefold.matchers.composite import limits
from onefold.matchers.composite.fuzzy import spellings
from onefold.matchers.composite.matcher import (
    filled_fields,
    match,
    match_placed,
    weighted_columns,
)
from onefold.matchers.composite.placement import Placement
from onefold.matchers.links import Links
from onefold.matchers.scope import Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, distinct
from onefold.records import Records
from onefold.records.ids import as_hashes
from onefold.records.tables import WRITTEN, distinct_values
from onefold.records.words import count_shared_words
from onefold.settings import CompositeMatcher, EntityType

PLACES = pa.schema(
    {"record_id": pa.string()} | dict.fromkeys(("block", "profile", "side"), pa.int64())
)
PIECES = pa.schema(
    dict.fromkeys(("block", "piece_count", "piece", PARTITION), pa.int64())
)
TEXTS = pa.schema({"value": pa.string()})
# The work on a block grows with its square, so a piece is smaller than a partition.
PIECES_PER_PARTITION = 10


def score(records: Table, entity_type: EntityType, matcher: CompositeMatcher) -> Table:
    def as_table(own: Records, links: Links) -> pa.Table:
        named = scores.with_named_stars(own.ids, links)
        return scores.as_table(scores.LINKS, own.ids, named)

    def on_all(records: pa.Table) -> Iterator[pa.Table]:
        own = Records.in_order(entity_type, records)
        yield as_table(own, match(own, matcher))

    def on_some(places: pa.Table, records: pa.Table) -> Iterator[pa.Table]:
        own = Records.in_order(entity_type, records)
        placement = _placed_as(own, matcher, places)
        yield as_table(own, match_placed(own, matcher, placement, rarities))

    engine, count = records.engine, records.partition_count()
    if count == 1:
        links = engine.map_partitions(on_all, scores.LINKS, records=records)
    else:
        _require_reachable_threshold(records, entity_type, matcher)
        rarities = word_rarities(records, matcher)
        places = _partitioned_places(records, entity_type, matcher, count)
        needed = records.needed_by(places, record_id="record_id")
        links = engine.map_partitions(
            on_some, scores.LINKS, places=places, records=needed
        )
    return links.query("select distinct * from this")


def word_rarities(records: Table, matcher: CompositeMatcher) -> dict[str, Rarity]:
    def spell(written: pa.Table) -> Iterator[pa.Table]:
        yield pa.table([spellings(written["value"].combine_chunks())], schema=TEXTS)

    def rarity(name: str) -> Rarity:
        spelled = distinct_values(records, WRITTEN + name).map(spell, TEXTS)
        texts = spelled.query("select distinct value from this").cached()
        return Rarity(texts.count(), count_shared_words(texts, words_of))

    return {name: rarity(name) for name in matcher.worded_names}


def _partitioned_places(
    records: Table, entity_type: EntityType, matcher: CompositeMatcher, count: int
) -> Table:
    places = records.map(partial(_places, entity_type, matcher), PLACES).cached()
    size = (records.engine.partition_size or 0) // PIECES_PER_PARTITION
    by_side = "".join(
        f", count(distinct case when side = {side} then profile end)"
        for side in limits.SIDES
    )
    large = places.query(
        f"""
        select block, count(*), min(record_id){by_side} from this group by block
        having count(distinct profile) > {min(2 * size, math.isqrt(matcher.max_block_pairs))}
        """
    ).to_arrow()
    blocks, record_counts, examples, *sides = (
        each.to_numpy() for each in large.columns
    )
    pairs = limits.pairs_by_block(*sides)
    if pairs.max(initial=0) > matcher.max_block_pairs:
        worst = pairs.argmax()
        example = Records.of(
            entity_type, records.where(record_id=examples[worst]).to_arrow()
        )
        placement = _placed_as(
            example,
            matcher,
            places.where(
                f"block = {blocks[worst]}", record_id=examples[worst]
            ).to_arrow(),
        )
        block = placement.describe_block(example, 0)
        limits.refuse_block(
            entity_type,
            matcher,
            "max_block_pairs",
            block,
            record_counts[worst],
            f"{pairs[worst]:,}",
        )

    tasks = (
        (block, piece_count, two)
        for block, profile_count in zip(blocks, sum(sides), strict=True)
        for piece_count in [math.ceil(profile_count / size)]
        for two in combinations(range(piece_count), 2)
    )
    rows = [
        (block, piece_count, piece, number)
        for number, (block, piece_count, two) in enumerate(tasks, start=count)
        for piece in two
    ]
    pieces = pa.table(list(np.array(rows, np.int64).reshape(-1, 4).T), schema=PIECES)
    return places.query(
        f"""
        select record_id, this.block, coalesce(pieces.{PARTITION}, this.block % {count}) as {PARTITION}
        from this left join pieces on this.block = pieces.block and this.profile % piece_count = piece
        """,
        pieces=records.engine.from_arrow(pieces),
    ).cached()


def _places(
    entity_type: EntityType, matcher: CompositeMatcher, batch: pa.Table
) -> Iterator[pa.Table]:
    records = Records.of(entity_type, batch)
    scope = Scope.of(records, matcher)
    placement = Placement.of(records, matcher, scope)
    by_field = (
        each.hash_rows() for each in weighted_columns(records, matcher).values()
    )
    profiles, rows = reduce(hashes.combined, by_field, scope.sides), placement.rows
    yield pa.table(
        [
            records.ids.take(rows),
            placement.hash_blocks(records),
            profiles[rows],
            scope.sides[rows],
        ],
        schema=PLACES,
    )


def _placed_as(
    records: Records, matcher: CompositeMatcher, places: pa.Table
) -> Placement:
    """Only the given places, though the records may be in other blocks too."""
    whole = Placement.of(records, matcher, Scope.of(records, matcher))
    given = hashes.combined(as_hashes(places["record_id"]), places["block"].to_numpy())
    own = hashes.combined(
        as_hashes(records.ids)[whole.rows], whole.hash_blocks(records)
    )
    return whole.take(
        np.flatnonzero(hashes.Index(distinct(given)).positions(own) != NONE)
    )


def _require_reachable_threshold(
    records: Table, entity_type: EntityType, matcher: CompositeMatcher
) -> None:
    def filled_in(batch: pa.Table) -> Iterator[pa.Table]:
        own = Records.of(entity_type, batch)
        scope = Scope.of(own, matcher)
        if scope.sides.any():
            yield pa.table([[None, *filled_fields(own, matcher, scope)]], schema=TEXTS)

    filled = records.map(filled_in, TEXTS).query("select distinct value from this")
    if names := filled.to_arrow()[0].to_pylist():
        limits.require_reachable_threshold(entity_type, matcher, names)
