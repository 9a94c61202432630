"""The entities that fit records which take no part in the resolution."""

from dataclasses import replace
from functools import cached_property

import pyarrow as pa

from onefold.engines import Table, union
from onefold.errors import OnefoldError
from onefold.matchers import composite, identifiers
from onefold.matchers.learned import lookups as learned
from onefold.matchers.links import TOLERANCE
from onefold.records.tables import CLEANED, matchable
from onefold.settings import EntityType, ExternalMatcher, Matcher, Settings
from onefold.stages.clean import cleaned
from onefold.stages.compare import compare_records, current_fit
from onefold.stages.inputs import Inputs, TypeInputs

LOOKUPS = pa.schema(
    dict.fromkeys(
        ("entity_type", "source_name", "record_key", "entity_id"), pa.string()
    )
    | {"score": pa.float64()}
    | dict.fromkeys(("decision", "nearest_entity_id", "matcher"), pa.string())
)
# Two entities fit equally well unless one is twice as likely.
TIED_BITS = 1


def look_up_records(inputs: Inputs) -> Table:
    by_type = (
        _decisions(Lookup(own, own.table("lookups")))
        for own in inputs.by_entity_type()
        if own.entity_type.lookups
    )
    return union([inputs.engine.empty(LOOKUPS), *by_type])


class Lookup:
    """Some observations from an entity type's look-up sources, beside its records."""

    def __init__(self, inputs: TypeInputs, observations: Table) -> None:
        self._inputs, own = inputs, inputs.entity_type
        self.asked = cleaned(observations, Settings({own.name: own})).cached()

    @cached_property
    def _entity_type(self) -> EntityType:
        """With the look-up sources, which may each hold one entity many times."""
        own = self._inputs.entity_type
        plain = {
            n: replace(each, duplicate_free=False, events=False)
            for n, each in own.lookups.items()
        }
        return replace(own, sources=own.sources | plain)

    def fits(self, among: Table | None = None) -> Table:
        """For each asked record and entity that was compared, the best pair, with its `place`.

        The matchers choose the records to compare, unless `among` has their ids.
        """
        entity_type = self._inputs.entity_type
        resolver = entity_type.resolvers[entity_type.final_resolver]
        compared = [
            self._compare(matcher, least, among)
            for name, least in resolver.matchers.items()
            if not isinstance(matcher := entity_type.matchers[name], ExternalMatcher)
        ]
        if not compared:
            raise OnefoldError(
                f"Records of '{entity_type.name}' cannot be looked up, since its matchers only "
                "pass on another tool's scores. Add a matcher of another kind."
            )
        pairs = (
            union(compared)
            .query(
                "select this.*, entity_id from this join crosswalk on right_id = crosswalk.record_id",
                crosswalk=self._inputs.table("crosswalk").where(
                    "entity_id is not null"
                ),
            )
            .cached()
        )
        order = (
            "is_taken desc, score desc, weight_bits desc nulls first, right_id, matcher"
        )
        best = pairs.query(
            f"""
            select * from (
                select this.*, row_number() over (
                    partition by this.left_id, this.entity_id order by {order}
                ) as pair_place
                from this anti join contradicted
                on this.left_id = contradicted.left_id and this.entity_id = contradicted.entity_id
            )
            where pair_place = 1
            """,
            contradicted=self._contradicted(pairs),
        )
        return best.query(
            f"select *, row_number() over (partition by left_id order by {order}) as place from this"
        )

    def _compare(
        self, matcher: Matcher, least: float | None, among: Table | None
    ) -> Table:
        inputs, entity_type = self._inputs, self._entity_type
        linker = replace(
            matcher,
            left=tuple(entity_type.lookups),
            right=(*matcher.left, *matcher.right),
            through=None,
        )
        known = inputs.records(matcher.attributes, among)
        asked = matchable(self.asked, entity_type, matcher.attributes, inputs.filtered)
        records, fitted = union([known, asked]), None
        if matcher.kind == "learned":
            fit, frequencies = current_fit(inputs, matcher)
            fitted = learned.for_new_records(fit), frequencies
        if among:
            records = records.cached()
            pairs = asked.query(
                "select this.record_id as left_id, known.record_id as right_id from this cross join known",
                known=among,
            )
        elif linker.kind == "learned":
            pairs = learned.candidates(records, entity_type, linker, fit)
        elif linker.kind == "identifiers":
            pairs = _asked_first(identifiers.score(records, entity_type, linker), asked)
        elif linker.kind == "composite":
            pairs = _asked_first(composite.score(records, entity_type, linker), asked)
        pairs = pairs.query(
            "select *, left_id as asked_left, right_id as asked_right from this"
        ).cached()
        pairs = pairs.partitioned(pairs.partition_count(), "left_id")
        tables = {
            "pairs": pairs,
            "records": records.needed_by(
                pairs, record_id=("left_id", "right_id")
            ).cached(),
        }
        rarities = (
            composite.word_rarities(
                union([inputs.records(matcher.attributes), asked]), linker
            )
            if linker.kind == "composite"
            else {}
        )
        is_taken = "is_match" if least is None else f"score >= {least - TOLERANCE:.17e}"
        return compare_records(entity_type, linker, tables, fitted, rarities).query(
            f"""
            select *, {is_taken} as is_taken, {inputs.engine.literal(matcher.name)} as matcher
            from this where obstacle is null and score > 0
            """
        )

    def _contradicted(self, pairs: Table) -> Table:
        """The entities that hold another value of a `unique` attribute than the asked record."""
        inputs, engine = self._inputs, pairs.engine
        columns = [
            engine.quoted(CLEANED + name)
            for name in inputs.entity_type.unique_attributes
        ]
        agree = [f"array_sort(asked.{c}) = array_sort(members.{c})" for c in columns]
        both = [
            f"least({engine.array_size}(asked.{c}), {engine.array_size}(members.{c})) > 0"
            for c in columns
        ]
        tests = [
            f"(bool_or({b}) and not bool_or({a}))"
            for a, b in zip(agree, both, strict=True)
        ]
        if not tests:
            return pairs.where("false")
        return pairs.query(
            f"""
            select left_id, found.entity_id
            from (select distinct left_id, entity_id from this) as found
            join crosswalk on found.entity_id = crosswalk.entity_id
            join members on crosswalk.record_id = members.record_id
            join asked on left_id = asked.record_id
            group by 1, 2 having {" or ".join(tests)}
            """,
            crosswalk=inputs.table("crosswalk"),
            members=inputs.table("records"),
            asked=self.asked,
        )


def _asked_first(links: Table, asked: Table) -> Table:
    links = links.select("left_id", "right_id").cached()
    both = union([links, links.select(left_id="right_id", right_id="left_id")])
    return both.among("left_id", asked.select("record_id")).distinct()


def decision_of(fit: str) -> str:
    """SQL for a row of `Lookup.fits`, by the final resolver's least scores."""
    return f"""
        case
            when {fit}.is_taken then 'MATCH'
            when {fit}.is_match then 'POSSIBLE_MATCH'
            else coalesce({fit}.decision, 'NO_MATCH')
        end
    """


def _decisions(lookup: Lookup) -> Table:
    decided = lookup.asked.query(
        f"""
        select
            entity_type, source_name, record_key, best.entity_id as best_id, best.score, best.matcher,
            case
                when second.is_taken and coalesce(
                    best.weight_bits - second.weight_bits < {TIED_BITS}, best.score = second.score
                ) then 'REQUIRES_REVIEW'
                else {decision_of("best")}
            end as decision
        from this
        left join fits as best on record_id = best.left_id and best.place = 1
        left join fits as second on record_id = second.left_id and second.place = 2
        """,
        fits=lookup.fits().where("place <= 2").cached(),
    )
    return decided.query(
        """
        select
            entity_type, source_name, record_key, score, decision, matcher,
            case when decision = 'MATCH' then best_id end as entity_id,
            case when decision != 'NO_MATCH' then best_id end as nearest_entity_id
        from this
        """
    )
