"""Any pair's score by a matcher, whether or not the matcher would emit the pair."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines.parcels import Parcels, gather
from onefold.engines.seam import Rows
from onefold.errors import StaleStageError
from onefold.matchers import composite, external, identifiers
from onefold.matchers.findings import Findings, Term
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import NONE, Ints, order_by
from onefold.records import Clusters, Records
from onefold.settings import Matcher
from onefold.shards.together import Tables, ties_between, together
from onefold.shards.words import look_up_rarities, rarities_of
from onefold.stages import tables
from onefold.stages.inputs import Workload
from onefold.stages.learned.compare import (
    EMITTED,
    look_up_holders,
    read_current_fit,
    weigh,
)
from onefold.stages.load import load_external_scores

SIDES = tables.PAIRS.names


@dataclass(frozen=True)
class Site:
    """Some pairs, and the records and rows that their scores depend on."""

    records: Records
    rows: Tables


def compare_pairs(
    workload: Workload, matcher: Matcher, pairs: Rows, counts_all_words: bool = True
) -> Parcels[pa.Table]:
    """A row of `tables.COMPARISONS` for each row of `tables.PAIRS`.

    `score` is null where the matcher has none. `is_match` says whether it reaches the
    matcher's own threshold. `obstacle` names what keeps the matcher from pairing the
    two whatever their score: `no_record`, `sources`, `group_key` or `exact_field`.
    A matcher with `through` compares the two records' clusters, and has the obstacle
    `same_cluster` where they are one.

    `evidence` has an entry for each attribute, with its `level`. The composite adds
    each field's `score` and `weight`. The learned matcher adds `bits`, which sum to
    `weight_bits` with the entries `prior`, `relatives` and `rivals`.

    Without `counts_all_words`, a word is as rare as it is among the pairs' records.
    """
    sites = _sites(workload, matcher, pairs)
    records = sites.map(lambda site: site.records)
    if matcher.kind == "learned":
        counts: Parcels[Any] = look_up_holders(workload, matcher, records)
        fit = read_current_fit(workload, matcher)
    else:
        names = (
            matcher.worded_names
            if matcher.kind == "composite" and counts_all_words
            else []
        )
        counts = look_up_rarities(
            workload.records(names), records, names, workload.shards
        )

    def find(site: Site, counted: list[Any], left: Ints, right: Ints) -> Findings:
        match matcher.kind:
            case "identifiers":
                return identifiers.compare(site.records, matcher, left, right)
            case "composite":
                return composite.compare(
                    site.records, matcher, left, right, rarities_of(counted)
                )
            case "external":
                given = load_external_scores(site.records, site.rows["given"])
                return external.compare(site.records, matcher, given, left, right)
            case "learned":
                return weigh(
                    site.records,
                    matcher,
                    fit,
                    counted,
                    site.rows.get("emitted"),
                    left,
                    right,
                )

    def compare(own: list[Site], counted: list[Any]) -> pa.Table:
        found = (_compare(site, matcher, partial(find, site, counted)) for site in own)
        return tables.stack(tables.COMPARISONS, found)

    return gather(compare, sites, counts)


def _sites(workload: Workload, matcher: Matcher, pairs: Rows) -> Parcels[Site]:
    """Only the records that the pairs depend on are read."""
    ids, cargo = _ids_in(pairs), {"pairs": workload.cargo(pairs, tables.PAIRS)}
    if matcher.through:
        memberships = workload.rows("clusters").where(resolver=matcher.through)
        ids = (
            ids + memberships.where_among("record_id", ids).select("cluster_id")
        ).kept()
    if matcher.kind == "learned" and workload.entity_type.duplicate_free_sources:
        # Those that compete with the ids, or with the centres of their stars.
        scores = workload.rows("scores").where(matcher=matcher.name)
        for _ in range(2):
            near = scores.where_among("left_id", ids) + scores.where_among(
                "right_id", ids
            )
            ids = (ids + _ids_in(near)).kept()
        emitted = scores.where_among("left_id", ids).where_among("right_id", ids)
        cargo["emitted"] = workload.cargo(emitted, EMITTED)
    if matcher.through:
        members = memberships.where_among("cluster_id", ids)
        ids, cargo["members"] = (
            members.select("record_id"),
            workload.cargo(members, tables.MEMBERSHIPS),
        )

    ties = sum(
        (each.tables.map(ties_between) for each in cargo.values()),
        workload.engine.parcels(),
    )
    if matcher.kind == "external":
        cargo["given"] = workload.given_pairs(matcher)
    reader = workload.reader(matcher.attributes)
    cargo["records"] = workload.cargo(
        workload.rows("records").where_among("record_id", ids), reader.schema
    )

    def site(shard: int, own: Tables) -> list[tuple[int, Site]]:
        records = reader.load(own.pop("records"))
        seen = _as_clusters(records, own.pop("members")) if matcher.through else records
        return [(shard, Site(seen, own))]

    return together(site, workload.shards, ties, cargo)


def _ids_in(pairs: Rows) -> Rows:
    return pairs.select("left_id") + pairs.select("right_id")


def _as_clusters(records: Records, memberships: pa.Table) -> Clusters:
    members, firsts = (
        records.rows_of(each.combine_chunks()) for each in memberships.columns
    )
    if not np.array_equal(np.sort(members), np.arange(len(records))):
        raise StaleStageError("The clusters were built from other records or settings")
    return Clusters.of(records, firsts[order_by(members)])


def _compare(
    site: Site, matcher: Matcher, find: Callable[[Ints, Ints], Findings]
) -> pa.Table:
    records, pairs = site.records, site.rows["pairs"]
    left, right = records.ends_of(pairs)
    is_known = (left != NONE) & (right != NONE)
    left, right = left[is_known], right[is_known]
    found = find(left, right)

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
    asked = {name: pairs[name] for name in SIDES} | {
        "entity_type": records.entity_type.name,
        "matcher": matcher.name,
    }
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
