"""Scored pairs to clusters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine, record_ids
from onefold.arrays import NONE, Ints, as_ints, as_mask
from onefold.errors import StaleStageError
from onefold.parallel import in_parallel
from onefold.records import Records
from onefold.resolvers.judgements import Judgements
from onefold.resolvers.resolve import resolve
from onefold.resolvers.votes import Ballot, Votes, margin_of_rule
from onefold.settings import EntityType, Matcher, Settings
from onefold.stages import tables
from onefold.stages.load import load_records
from onefold.strings import as_python

VOTE_COLUMNS = (
    *("matcher", "left_id", "right_id", "score", "star"),
    *("weight_bits", "margin_bits", "confidence", "is_contradicted"),
)


@dataclass(frozen=True)
class ResolverInputs:
    cleaned_records: engine.Relation
    filtered_identifiers: engine.Relation
    scores: engine.Relation
    judgements: engine.Relation

    def load(
        self, entity_type: EntityType
    ) -> tuple[Records, dict[str, Ballot], Judgements]:
        unique = [each.name for each in entity_type.attributes.values() if each.unique]
        records = load_records(
            entity_type, self.cleaned_records, self.filtered_identifiers, unique
        )
        scores = engine.read(self.scores, entity_type.name, VOTE_COLUMNS)
        ballots = {
            name: _ballot(records, matcher, scores.filter(pc.field("matcher") == name))
            for name, matcher in entity_type.matchers.items()
        }
        return records, ballots, self._judgements(records)

    def _judgements(self, records: Records) -> Judgements:
        """Those whose two records exist. The others do no harm."""
        columns = "left_id", "right_id", "verdict", "description"
        table = engine.read(self.judgements, records.entity_type.name, columns)
        left, right = _ends(records, table)
        is_same = as_mask(pc.equal(table["verdict"], "same"))
        judgements = Judgements(left, right, is_same, as_python(table["description"]))
        return judgements[(left != NONE) & (right != NONE)]


def cluster_records(settings: Settings, inputs: ResolverInputs) -> pa.Table:
    def clusterings(entity_type: EntityType) -> Iterator[pa.Table]:
        records, ballots, judgements = inputs.load(entity_type)
        for resolver in entity_type.resolvers.values():
            resolution = resolve(records, resolver, ballots, judgements)
            yield tables.table_of(
                tables.CLUSTERS,
                len(records),
                entity_type=entity_type.name,
                resolver=resolver.name,
                is_final=resolver.name == entity_type.final_resolver,
                record_id=records.ids,
                cluster_id=records.ids.take(resolution.clusters),
                is_provisional=resolution.is_provisional,
            )

    return tables.stack(
        tables.CLUSTERS,
        (
            table
            for each in settings.entity_types.values()
            for table in clusterings(each)
        ),
    )


def _ends(records: Records, pairs: pa.Table) -> list[Ints]:
    sides = (pairs[side].combine_chunks() for side in ("left_id", "right_id"))
    return list(in_parallel(lambda ids: record_ids.positions(ids, records.ids), sides))


def _ballot(records: Records, matcher: Matcher, pairs: pa.Table) -> Ballot:
    left, right = _ends(records, pairs)
    if (left == NONE).any() or (right == NONE).any():
        raise StaleStageError("The scores name records that no longer exist")
    score, is_learned = np.asarray(pairs["score"]), matcher.kind == "learned"
    votes = Votes(
        left,
        right,
        score,
        as_ints(pairs["star"]),
        margin=np.asarray(pairs["margin_bits"])
        if is_learned
        else margin_of_rule(score),
        confidence=np.asarray(pairs["confidence"].fill_null(1)),
        is_veto=as_mask(pairs["is_contradicted"]),
    )
    return Ballot(votes, np.asarray(pairs["weight_bits"]) if is_learned else None)
