"""Running an entity type's resolvers, on partitions of whole connected components."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines import Table, union
from onefold.engines.components import components_of, partitioned
from onefold.errors import StaleStageError
from onefold.matchers.scores import PAIRS, SCORES
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, as_ints, as_mask, order_by
from onefold.primitives.strings import as_python
from onefold.records import Records
from onefold.records.tables import CLEANED
from onefold.resolvers.judgements import Judgements
from onefold.resolvers.resolve import Resolution, resolve
from onefold.resolvers.votes import MatcherScores, Votes, margin_of_rule
from onefold.settings import EntityType, Matcher, Resolver
from onefold.stages.inputs import TypeInputs

WEIGHED = "score", "star", "weight_bits", "margin_bits", "confidence", "is_contradicted"


class Pipeline:
    """Runs each resolver when its result is first needed, and once."""

    def __init__(
        self, records: Records, judgements: Judgements, scores: dict[str, MatcherScores]
    ) -> None:
        self.records, self.judgements, self.scores = records, judgements, scores
        self._resolutions: dict[str, Resolution] = {}

    def resolution(self, name: str) -> Resolution:
        if name not in self._resolutions:
            resolver = self.records.entity_type.resolvers[name]
            self._resolutions[name] = self.resolve(resolver)
        return self._resolutions[name]

    def resolve(self, resolver: Resolver) -> Resolution:
        """Run any resolver, such as a stricter variant, on this pipeline's matchers."""
        matchers = self.records.entity_type.matchers
        upstream = sorted(
            {
                through
                for name in resolver.own_matchers
                if (through := matchers[name].through)
            }
        )
        return resolve(
            self.records,
            resolver,
            self.scores,
            self.judgements,
            [self.resolution(name) for name in upstream],
        )


def stored_scores(inputs: TypeInputs) -> dict[str, Table]:
    scores = inputs.table("scores")
    return {name: scores.where(matcher=name) for name in inputs.entity_type.matchers}


@dataclass(frozen=True)
class Graph:
    """All that an entity type's clusters depend on, in tables that begin with a record id.

    Scores from a matcher and from storage are read alike, so every stage finds the same clusters.
    """

    entity_type: EntityType
    records: Table
    judgements: Table
    pairs: dict[str, Table]

    @classmethod
    def of(cls, inputs: TypeInputs, scores: Mapping[str, Table]) -> "Graph":
        entity_type = inputs.entity_type
        return cls(
            entity_type,
            inputs.records(entity_type.bounded_attributes),
            inputs.judgements(),
            {n: _weighed(each, entity_type.matchers[n]) for n, each in scores.items()},
        )

    @cached_property
    def components(self) -> Table:
        """Nothing outside a record's component has a say in its clusters."""
        engine = self.records.engine
        edges = [
            self.judgements,
            *(each.where("could_match") for each in self.pairs.values()),
        ]
        unique = self.entity_type.unique_attributes
        if unique and self.judgements.where(verdict="same").count():
            # A must-link makes two values of a unique attribute count as one, wherever they are.
            values = (f"{engine.explode}({engine.quoted(CLEANED + n)})" for n in unique)
            edges += [
                self.records.query(
                    f"select record_id as left_id, {each} as right_id from this"
                )
                for each in values
            ]
        return components_of(union(each.select(*PAIRS.names) for each in edges))

    def row_hashes(self, salt: str) -> Table:
        """A `digest` of each row, beside its first record's `node`."""
        engine = self.records.engine

        def of(table: Table) -> Table:
            row = engine.digest(
                *map(engine.quoted, table.columns), engine.literal(salt)
            )
            return table.query(
                f"""
                select {engine.digest(table.columns[0])} as node, cast({row} as decimal(38, 0)) as digest
                from this
                """
            )

        return union(map(of, (self.records, self.judgements, *self.pairs.values())))

    def among(self, components: Table) -> "Graph":
        """Those in the first column of a table alone."""
        members = self.components.among("component", components).select("node")
        nodes = union([components.select(node=components.columns[0]), members]).cached()

        def of(table: Table) -> Table:
            return table.among(table.engine.digest(table.columns[0]), nodes).cached()

        pairs = {name: of(each) for name, each in self.pairs.items()}
        return Graph(self.entity_type, of(self.records), of(self.judgements), pairs)

    def map_pipelines(
        self,
        work: Callable[..., Iterable[pa.Table]],
        schema: pa.Schema,
        **by_record: Table,
    ) -> Table:
        """Calls the work with a pipeline on whole components, and their rows of any more tables."""
        entity_type = self.entity_type
        names = {f"scores_{number}": name for number, name in enumerate(self.pairs)}

        def run(
            records: pa.Table, judgements: pa.Table, **own: pa.Table
        ) -> Iterable[pa.Table]:
            loaded = Records.in_order(entity_type, records)
            del records
            scores = {
                name: _load_scores(loaded, entity_type.matchers[name], own.pop(key))
                for key, name in names.items()
            }
            return work(
                Pipeline(loaded, _load_judgements(loaded, judgements), scores), **own
            )

        tables = {"records": self.records, "judgements": self.judgements, **by_record}
        tables |= {key: self.pairs[name] for key, name in names.items()}
        if (count := self.records.task_count()) > 1:
            tables = partitioned(count, self.components, **tables)
        return self.records.engine.map_partitions(run, schema, **tables)


def _weighed(scores: Table, matcher: Matcher) -> Table:
    """A pair could match at the matcher's own threshold, or at any that a resolver may set."""
    could_match = (
        f"coalesce(margin_bits >= 0 or score >= {matcher.least_score:.17e}, true)"
    )
    return union([scores.engine.empty(SCORES), scores]).query(
        f"""
        select
            left_id, right_id, {scores.engine.literal(matcher.name)} as matcher, {", ".join(WEIGHED)},
            {could_match} as could_match, decision, case when {could_match} then levels end as levels
        from this
        """
    )


def _load_scores(records: Records, matcher: Matcher, pairs: pa.Table) -> MatcherScores:
    """A pair that cannot match may have an end in another partition, and then has no say."""
    left, right = records.ends_of(pairs)
    if (left == NONE).any() or ((right == NONE) & as_mask(pairs["could_match"])).any():
        raise StaleStageError("The scores name records that no longer exist")
    score, is_learned = np.asarray(pairs["score"]), matcher.kind == "learned"
    margins = np.asarray(pairs["margin_bits"].fill_null(0))
    stars = as_ints(pairs["star"]).copy()
    stars[stars != NONE] = hashes.ranks(stars[stars != NONE])
    votes = Votes(
        left,
        right,
        score,
        stars,
        margin=margins if is_learned else margin_of_rule(score, margins),
        confidence=np.asarray(pairs["confidence"].fill_null(1)),
        is_veto=as_mask(pairs["is_contradicted"]),
    )
    rows = order_by(right)
    rows = rows[order_by(left[rows])]
    rows = rows[right[rows] != NONE]
    return MatcherScores(votes[rows], is_learned, pairs, rows)


def _load_judgements(records: Records, table: pa.Table) -> Judgements:
    left, right = records.ends_of(table)
    is_same = as_mask(pc.equal(table["verdict"], "same"))
    judgements = Judgements(left, right, is_same, as_python(table["description"]))
    return judgements[(left != NONE) & (right != NONE)]
