"""Any pair's score by a matcher, whether or not the matcher would emit the pair."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine
from onefold.arrays import NONE, Floats, Ints, as_mask, join_ints, order_by
from onefold.errors import StaleStageError
from onefold.matchers import composite, external, identifiers
from onefold.matchers.findings import Findings, Term
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.rivals import Rivals
from onefold.matchers.learned.scored import DECISIONS, Scored
from onefold.matchers.learned.scoring import RIVAL_ROUNDS
from onefold.matchers.learned.weighing import Weighing
from onefold.matchers.scope import Scope
from onefold.odds import probability
from onefold.records import Clusters, Records
from onefold.settings import LearnedMatcher, Matcher, Settings
from onefold.stages import tables
from onefold.stages.fit_rows import load_fit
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
        if not is_of_type.any():
            continue
        records = load_records(
            entity_type,
            stored.cleaned_records,
            stored.filtered_identifiers,
            entity_type.compared_attributes,
        )
        for name, matcher in entity_type.matchers.items():
            is_asked = is_of_type & as_mask(pc.equal(pairs["matcher"], name))
            if is_asked.any():
                yield (
                    np.flatnonzero(is_asked),
                    _seen_by(matcher, records, stored),
                    matcher,
                )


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
            found = _weigh(records, matcher, stored, left, right)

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


def _weigh(
    records: Records, matcher: LearnedMatcher, stored: Stored, left: Ints, right: Ints
) -> Findings:
    population = Population.of(records, matcher)
    model = load_fit(population, stored.fits).model
    profile_of = np.full(len(records), NONE)
    profile_of[population.profiles.members] = population.profiles.numbers
    has_both = (profile_of[left] != NONE) & (profile_of[right] != NONE)
    ours, theirs = np.sort([profile_of[left], profile_of[right]], axis=0)[:, has_both]

    observed = population.comparer.observe(ours, theirs)
    weighing = Weighing(model, observed, population.pool_pairs(ours, theirs))
    scored = Scored.of(ours, theirs, weighing)
    if population.pool_count > 1:
        lost = _lost_to_rivals(population, profile_of, scored, stored.scores)
        scored = replace(scored, rivals_bits=lost)

    rows = pa.array(has_both.cumsum() - 1, mask=~has_both)
    terms = [
        Term(
            each.feature.name,
            pa.array(["missing", *(level.name for level in each.feature.levels)])
            .take(each.levels + 1)
            .take(rows),
            bits=pa.array(bits, pa.float64()).take(rows),
        )
        for each, bits in zip(observed, scored.attribute_bits.T, strict=True)
    ] + [
        Term(None, name, bits=pa.array(getattr(scored, f"{name}_bits")).take(rows))
        for name in ("prior", "relatives", "rivals")
    ]
    bits = pa.array(scored.bits).take(rows)
    return Findings(
        np.asarray(pa.array(probability(scored.bits)).take(rows)),
        np.asarray(bits) >= model.decision_bits,
        terms,
        weight_bits=bits,
        decision=pa.array(DECISIONS)
        .take(scored.decisions(model.decision_bits))
        .take(rows),
    )


def _lost_to_rivals(
    population: Population, profile_of: Ints, asked: Scored, scores: engine.Relation
) -> Floats:
    """An emitted pair keeps its loss. Any other meets those, and presses on none."""
    columns = *PAIR_COLUMNS, "weight_bits", "rivals_bits"
    emitted = engine.read(scores, population.records.entity_type.name, columns).filter(
        pc.field("matcher") == population.matcher.name
    )
    low, high = np.sort(profile_of[list(population.records.ends_of(emitted))], axis=0)
    known, firsts = np.unique(low * len(population) + high, return_index=True)
    bits, lost = (np.asarray(emitted[name])[firsts] for name in columns[-2:])
    rivals = Rivals(
        population,
        np.append(low[firsts], asked.left),
        np.append(high[firsts], asked.right),
    )
    unopposed = np.append(bits - lost, np.full(len(asked), -np.inf))
    met = rivals.bits(unopposed, RIVAL_ROUNDS)[len(known) :]
    places = pc.index_in(asked.left * len(population) + asked.right, pa.array(known))
    return np.asarray(pc.coalesce(pa.array(lost).take(places), met))
