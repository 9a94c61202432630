"""The matcher that joins records which share an identifier."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from onefold.engines import Table, union
from onefold.matchers import scores
from onefold.matchers.findings import Findings, overlap
from onefold.matchers.links import Links
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import NONE, Ints, encode_rows
from onefold.records import Records
from onefold.records.tables import CLEANED
from onefold.settings import EntityType, IdentifiersMatcher

SCHEMA = scores.scores_with("score", "star", "margin_bits")
"""The margin is the number of the matcher's attributes that are listed after the link's."""
# A row here is one value, so a partition takes more of them than of whole records.
VALUES_PER_RECORD = 5


def score(
    records: Table, entity_type: EntityType, matcher: IdentifiersMatcher
) -> Table:
    engine, count = records.engine, records.partition_count(VALUES_PER_RECORD)

    def link(name: str, precedence: int, values: pa.Table) -> Iterator[pa.Table]:
        column = name if name != entity_type.group_key else f"{name} value"
        sharers = Records.in_order(
            entity_type, values.rename_columns({"value": CLEANED + column})
        )
        links = sharing(sharers, matcher, column)
        yield scores.as_table(
            SCHEMA,
            sharers.ids,
            scores.with_named_stars(sharers.ids, links, salt=precedence),
            margin_bits=precedence,
        )

    def links_by(name: str, precedence: int) -> Table:
        group = [
            engine.quoted(CLEANED + n) for n in filter(None, [entity_type.group_key])
        ]
        values = records.query(
            f"""
            select {", ".join(["record_id", "source_name", *group])},
                {engine.explode}(array_distinct({engine.quoted(CLEANED + name)})) as value
            from this
            """
        )
        shared = values.query(
            "select value from this group by value having count(*) > 1"
        )
        return engine.map_partitions(
            partial(link, name, precedence),
            SCHEMA,
            values=values.among("value", shared).partitioned(count, "value"),
        )

    last_first = enumerate(reversed(matcher.attributes))
    return union(links_by(name, precedence) for precedence, name in last_first)


def sharing(records: Records, matcher: IdentifiersMatcher, name: str) -> Links:
    """A star for each value of the attribute that several records hold."""
    column, scope = records.cleaned[name], Scope.of(records, matcher)
    is_wanted = scope.groups[column.owners] != NONE
    members = column.owners[is_wanted]
    sets = encode_rows(column.codes[is_wanted], scope.groups[members])
    links, _ = scope.stars(members, sets)
    return links


def compare(
    records: Records, matcher: IdentifiersMatcher, left: Ints, right: Ints
) -> Findings:
    found = [
        overlap(name, records.cleaned[name], left, right) for name in matcher.attributes
    ]
    is_match = np.any([is_shared for is_shared, _ in found], axis=0)
    return Findings(is_match.astype(np.float64), is_match, [term for _, term in found])
