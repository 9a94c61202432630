"""Running an entity type's resolvers, on partitions of whole connected components."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines import Table, union
from onefold.engines.components import by_component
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
from onefold.settings import Matcher, Resolver
from onefold.stages.inputs import TypeInputs

WEIGHED = "score", "star", "weight_bits", "margin_bits", "confidence", "is_contradicted"


class Pipeline:
    """Runs each resolver when its result is first needed, and once."""

    def __init__(
        self, records: Records, judgements: Judgements, scores: dict[str, MatcherScores]
    ) -> None:
        self.records, self.judgements, self._scores = records, judgements, scores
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
            self._scores,
            self.judgements,
            [self.resolution(name) for name in upstream],
        )


def stored_scores(inputs: TypeInputs) -> dict[str, Table]:
    scores = inputs.table("scores")
    return {name: scores.where(matcher=name) for name in inputs.entity_type.matchers}


def map_pipelines(
    work: Callable[..., Iterable[pa.Table]],
    schema: pa.Schema,
    inputs: TypeInputs,
    scores: Mapping[str, Table],
    **by_record: Table,
) -> Table:
    """Calls the work with a pipeline that holds all that its records' clusters depend on.

    It also gets its part of any further tables, whose first column is a record id. Scores
    from a matcher and from storage are read alike, so every stage finds the same clusters.
    """
    entity_type, engine = inputs.entity_type, inputs.engine
    records, judgements = (
        inputs.records(entity_type.bounded_attributes),
        inputs.judgements(),
    )
    matchers = {
        f"scores_{n}": entity_type.matchers[name] for n, name in enumerate(scores)
    }
    pairs = {key: _weighed(scores[each.name], each) for key, each in matchers.items()}

    def run(
        records: pa.Table, judgements: pa.Table, **own: pa.Table
    ) -> Iterable[pa.Table]:
        loaded = Records.in_order(entity_type, records)
        del records
        by_name = {
            m.name: _load_scores(loaded, m, own.pop(key)) for key, m in matchers.items()
        }
        return work(
            Pipeline(loaded, _load_judgements(loaded, judgements), by_name), **own
        )

    edges = [judgements, *(each.where("could_match") for each in pairs.values())]
    if inputs.partition_count > 1 and judgements.where(verdict="same").count():
        # A must-link makes two values of a unique attribute count as one, wherever they are.
        edges += [
            records.query(
                f"""
                select record_id as left_id, {engine.explode}({engine.quoted(CLEANED + name)}) as right_id
                from this
                """
            )
            for name in entity_type.unique_attributes
        ]
    tables = by_component(
        inputs.partition_count,
        union(each.select(*PAIRS.names) for each in edges),
        records=records,
        judgements=judgements,
        **pairs,
        **by_record,
    )
    return engine.map_partitions(run, schema, **tables)


def _weighed(scores: Table, matcher: Matcher) -> Table:
    """A pair could match at the matcher's own threshold, or at any that a resolver may set."""
    return union([scores.engine.empty(SCORES), scores]).query(
        f"""
        select left_id, right_id, {", ".join(WEIGHED)},
            coalesce(margin_bits >= 0 or score >= {matcher.least_score:.17e}, true) as could_match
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
    bits = np.asarray(pairs["weight_bits"])[rows] if is_learned else None
    return MatcherScores(votes[rows], bits)


def _load_judgements(records: Records, table: pa.Table) -> Judgements:
    left, right = records.ends_of(table)
    is_same = as_mask(pc.equal(table["verdict"], "same"))
    judgements = Judgements(left, right, is_same, as_python(table["description"]))
    return judgements[(left != NONE) & (right != NONE)]
