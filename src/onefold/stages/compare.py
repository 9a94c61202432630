"""Any pair's score by a matcher, whether or not the matcher would emit the pair."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.comparing.wording import Rarity
from onefold.engines import Table, union
from onefold.engines.components import by_component
from onefold.errors import StaleStageError
from onefold.matchers import composite, external, identifiers
from onefold.matchers.findings import Findings, Term
from onefold.matchers.learned.model import storage
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.scores import evidence
from onefold.matchers.learned.values.frequencies import frequencies_for
from onefold.matchers.scope import Scope
from onefold.matchers.scores import PAIRS
from onefold.primitives.arrays import NONE, Ints
from onefold.primitives.tables import stack, table_of
from onefold.records import Records
from onefold.records.tables import between_clusters, pooled
from onefold.settings import EntityType, LearnedMatcher, Matcher
from onefold.stages.inputs import TypeInputs

TERM = pa.struct(
    dict.fromkeys(("attribute", "level"), pa.string())
    | dict.fromkeys(("score", "weight", "bits"), pa.float64())
)
COMPARISONS = pa.schema(
    {
        "left_id": pa.string(),
        "right_id": pa.string(),
        "score": pa.float64(),
        "is_match": pa.bool_(),
        "obstacle": pa.string(),
        "weight_bits": pa.float64(),
        "decision": pa.string(),
        "evidence": pa.list_(TERM),
    }
)


def compare_pairs(
    inputs: TypeInputs, matcher: Matcher, pairs: Table, counts_all_words: bool = True
) -> Table:
    """A row of COMPARISONS for each `left_id` and `right_id`.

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
    fitted = current_fit(inputs, matcher) if matcher.kind == "learned" else None
    rarities = {}
    if matcher.kind == "composite" and counts_all_words:
        rarities = composite.word_rarities(
            inputs.records(matcher.worded_names), matcher
        )
    tables = _needed_tables(inputs, matcher, pairs)
    return compare_records(inputs.entity_type, matcher, tables, fitted, rarities)


def compare_records(
    entity_type: EntityType,
    matcher: Matcher,
    tables: dict[str, Table],
    fitted: tuple[Fit, Table] | None,
    rarities: Mapping[str, Rarity],
) -> Table:
    """The tables are `pairs`, their `records`, and any `emitted` rivals, partitioned alike."""
    if fitted and matcher.kind == "learned":
        fit, frequencies = fitted
        needed = frequencies_for(frequencies, tables["records"], entity_type, matcher)
        tables = tables | {"frequencies": needed}

    def compare(
        records: pa.Table, pairs: pa.Table, **more: pa.Table
    ) -> Iterator[pa.Table]:
        own = Records.in_order(entity_type, records)

        def find(left: Ints, right: Ints, rows: pa.Table) -> Findings:
            match matcher.kind:
                case "identifiers":
                    return identifiers.compare(own, matcher, left, right)
                case "composite":
                    return composite.compare(own, matcher, left, right, rarities)
                case "external":
                    return external.findings(np.asarray(rows["score"]), matcher)
                case "learned":
                    counts, emitted = more["frequencies"], more.get("emitted")
                    return evidence.compare(
                        own, matcher, fit, counts, emitted, left, right
                    )

        yield _as_comparisons(own, matcher, pairs, find)

    return tables["pairs"].engine.map_partitions(compare, COMPARISONS, **tables)


def current_fit(inputs: TypeInputs, matcher: LearnedMatcher) -> tuple[Fit, Table]:
    """The last run's fit, with its frequencies."""
    entity_type = inputs.entity_type
    rows = inputs.table("fits").where(matcher=matcher.name)
    title = entity_type.title_of(matcher)
    fit = storage.read_fit(rows, title)
    if not isinstance(fit, Fit) or fit.settings_digest != storage.settings_digest(
        entity_type, matcher
    ):
        raise StaleStageError(f"{title} was fitted with other settings")
    return fit, storage.read_frequencies(rows)


def _needed_tables(
    inputs: TypeInputs, matcher: Matcher, asked: Table
) -> dict[str, Table]:
    """The pairs, each in one partition with the records and rivals that it depends on."""
    pairs = asked.select(*PAIRS.names, asked_left="left_id", asked_right="right_id")
    if matcher.through:
        memberships = inputs.table("clusters").where(resolver=matcher.through)
        pairs = between_clusters(pairs, memberships).cached()
    ids, tables = _ids_in(pairs), {}
    if matcher.kind == "external":
        given = inputs.given_pairs(matcher)
        given = between_clusters(given, memberships) if matcher.through else given
        pairs = pairs.query(
            """
            select this.*, given.score from this left join given
            on least(this.left_id, this.right_id) = given.left_id
            and greatest(this.left_id, this.right_id) = given.right_id
            """,
            given=external.best_of_each(given),
        )
    if matcher.kind == "learned" and inputs.entity_type.duplicate_free_sources:
        # Those that compete with the ids, or with the centres of their stars.
        scores = (
            inputs.table("scores")
            .where(matcher=matcher.name)
            .select(*evidence.EMITTED.names)
        )
        for _ in range(2):
            near = union(scores.among(end, ids) for end in PAIRS.names)
            ids = union([ids, _ids_in(near)]).cached()
        tables["emitted"] = scores.among("left_id", ids).among("right_id", ids)
    if matcher.through:
        members = memberships.among("cluster_id", ids).select("record_id", "cluster_id")
        records = pooled(inputs.records(matcher.attributes, members), members)
    else:
        records = inputs.records(matcher.attributes, ids)
    edges = union(each.select(*PAIRS.names) for each in (pairs, *tables.values()))
    return by_component(
        ids.partition_count(), edges, pairs=pairs, records=records, **tables
    )


def _ids_in(pairs: Table) -> Table:
    return union(pairs.select(record_id=end) for end in PAIRS.names)


def _as_comparisons(
    records: Records,
    matcher: Matcher,
    pairs: pa.Table,
    find: Callable[[Ints, Ints, pa.Table], Findings],
) -> pa.Table:
    left, right = records.ends_of(pairs)
    is_known = (left != NONE) & (right != NONE)
    left, right = left[is_known], right[is_known]
    found = find(left, right, pairs.filter(is_known))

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
    table = table_of(COMPARISONS, len(left), **known).take(
        pa.array(is_known.cumsum() - 1, mask=~is_known)
    )
    columns = {name: table[name] for name in known}
    columns["obstacle"] = pc.if_else(is_known, table["obstacle"], "no_record")
    columns["is_match"] = table["is_match"].fill_null(False)
    asked = {"left_id": pairs["asked_left"], "right_id": pairs["asked_right"]}
    return table_of(COMPARISONS, len(pairs), **asked, **columns)


def _evidence(terms: list[Term], size: int) -> pa.Array:
    schema = pa.schema(TERM)
    by_term = stack(schema, (table_of(schema, size, **vars(term)) for term in terms))
    by_pair = by_term.take(np.arange(len(by_term)).reshape(len(terms), size).T.ravel())
    return pa.ListArray.from_arrays(
        np.arange(size + 1, dtype=np.int32) * len(terms),
        pa.StructArray.from_arrays(
            [column.combine_chunks() for column in by_pair.columns], type=TERM
        ),
    )
