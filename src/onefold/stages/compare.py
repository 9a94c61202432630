"""Any pair's score by a matcher, whether or not the matcher would emit the pair."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine
from onefold.errors import StaleStageError
from onefold.matchers import composite, external, identifiers
from onefold.matchers.findings import Term
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import NONE, Ints, as_mask, join_ints, order_by
from onefold.records import Clusters, Records
from onefold.settings import EntityType, Matcher, Settings
from onefold.stages import tables
from onefold.stages.compare_learned import ids_in, weigh, with_rivals
from onefold.stages.load import load_external_scores, load_records

PAIR_COLUMNS = "entity_type", "matcher", "left_id", "right_id"


@dataclass(frozen=True)
class Stored:
    """The working models of the last build."""

    cleaned_records: engine.Relation
    """int_onefold__cleaned_records"""
    filtered_identifiers: engine.Relation
    """int_onefold__filtered_identifiers"""
    external_scores: engine.Relation
    """stg_onefold__external_scores"""
    fits: engine.Relation
    """int_onefold__fit"""
    scores: engine.Relation
    """int_onefold__scores"""
    clusters: engine.Relation
    """int_onefold__clusters"""


def compare_pairs(settings: Settings, stored: Stored, pairs: pa.Table) -> pa.Table:
    """A row of `tables.COMPARISONS` for each row of PAIR_COLUMNS, in the same order.

    `score` is null where the matcher has none. `is_match` says whether it reaches the
    matcher's own threshold. `obstacle` names what keeps the matcher from pairing the
    two whatever their score: `no_record`, `sources`, `group_key` or `exact_field`.
    A matcher with `through` compares the two records' clusters, and has the obstacle
    `same_cluster` where they are one.

    `evidence` has an entry for each attribute, with its `level`. The composite adds
    each field's `score` and `weight`. The learned matcher adds `bits`, which sum to
    `weight_bits` with the entries `prior`, `relatives` and `rivals`.
    """
    pairs = pairs.select(PAIR_COLUMNS)
    places, parts = [], []
    for rows, records, matcher in _by_matcher(settings, stored, pairs):
        places.append(rows)
        parts.append(_compare(records, matcher, stored, pairs.take(rows)))
    if sum(map(len, places)) < len(pairs):
        raise ValueError("Some pairs name a matcher that the settings do not have")
    return tables.stack(tables.COMPARISONS, parts).take(order_by(join_ints(places)))


def _by_matcher(
    settings: Settings, stored: Stored, pairs: pa.Table
) -> Iterator[tuple[Ints, Records, Matcher]]:
    for entity_type in settings.entity_types.values():
        is_of_type = as_mask(pc.equal(pairs["entity_type"], entity_type.name))
        for name, matcher in entity_type.matchers.items():
            rows = np.flatnonzero(
                is_of_type & as_mask(pc.equal(pairs["matcher"], name))
            )
            if len(rows):
                records = load_records(
                    entity_type,
                    _needed(entity_type, matcher, stored, ids_in(pairs.take(rows))),
                    stored.filtered_identifiers,
                    matcher.attributes,
                )
                yield rows, _seen_by(matcher, records, stored), matcher


def _needed(
    entity_type: EntityType, matcher: Matcher, stored: Stored, ids: pa.Array
) -> engine.Relation:
    """The cleaned records that the scores of pairs among the ids depend on."""
    counts_words = matcher.kind == "composite" and any(
        target.consider_term_frequency for target in matcher.target_fields
    )
    if counts_words or matcher.through:
        return stored.cleaned_records
    if matcher.kind == "learned" and any(
        s.duplicate_free for s in entity_type.sources.values()
    ):
        ids = with_rivals(ids, engine.where(stored.scores, matcher=matcher.name))
    return engine.where_id_among(stored.cleaned_records, ["record_id"], ids)


def _seen_by(matcher: Matcher, records: Records, stored: Stored) -> Records:
    if matcher.through is None:
        return records
    columns = "resolver", "record_id", "cluster_id"
    table = engine.read(stored.clusters, records.entity_type.name, columns)
    table = table.filter(pc.field("resolver") == matcher.through)
    members, firsts = (
        records.rows_of(table[name].combine_chunks()) for name in columns[1:]
    )
    if not np.array_equal(np.sort(members), np.arange(len(records))):
        raise StaleStageError("The clusters were built from other records or settings")
    return Clusters.of(records, firsts[order_by(members)])


def _compare(
    records: Records, matcher: Matcher, stored: Stored, pairs: pa.Table
) -> pa.Table:
    left, right = records.ends_of(pairs)
    is_known = (left != NONE) & (right != NONE)
    left, right = left[is_known], right[is_known]
    match matcher.kind:
        case "identifiers":
            found = identifiers.compare(records, matcher, left, right)
        case "composite":
            found = composite.compare(records, matcher, left, right)
        case "external":
            given = load_external_scores(records, matcher, stored.external_scores)
            found = external.compare(records, matcher, given, left, right)
        case "learned":
            found = weigh(records, matcher, stored.fits, stored.scores, left, right)

    scope, groups = Scope.of(records, matcher), records.groups
    obstacles = {
        "same_cluster": (left == right) & (matcher.through is not None),
        "sources": ~scope.spans_sides(left, right)
        | (np.minimum(scope.sides[left], scope.sides[right]) == 0),
        "group_key": (groups[left] != groups[right]) | (groups[left] == NONE),
        "exact_field": found.is_blocked,
    }
    first = np.select(list(obstacles.values()), range(len(obstacles)), len(obstacles))
    known = {
        "score": pa.array(found.score, from_pandas=True),
        "obstacle": pa.array([*obstacles, None]).take(first),
        "weight_bits": found.weight_bits,
        "decision": found.decision,
        "is_match": found.is_match,
        "evidence": _evidence(found.terms, len(left)),
    }
    table = tables.table_of(tables.COMPARISONS, len(left), **known).take(
        pa.array(is_known.cumsum() - 1, mask=~is_known)
    )
    columns = {name: table[name] for name in known}
    columns["obstacle"] = pc.if_else(is_known, table["obstacle"], "no_record")
    columns["is_match"] = table["is_match"].fill_null(False)
    asked = {name: pairs[name] for name in PAIR_COLUMNS}
    return tables.table_of(tables.COMPARISONS, len(pairs), **asked, **columns)


def _evidence(terms: list[Term], size: int) -> pa.Array:
    schema = pa.schema(tables.TERM)
    by_term = tables.stack(
        schema, (tables.table_of(schema, size, **vars(term)) for term in terms)
    )
    by_pair = by_term.take(np.arange(len(by_term)).reshape(len(terms), size).T.ravel())
    return pa.ListArray.from_arrays(
        np.arange(size + 1, dtype=np.int32) * len(terms),
        pa.StructArray.from_arrays(
            [column.combine_chunks() for column in by_pair.columns], type=tables.TERM
        ),
    )
