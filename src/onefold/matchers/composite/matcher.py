"""The steps of a composite match."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
import pyarrow as pa

from onefold.comparing.wording import Rarity
from onefold.matchers.composite.formula import TILE_SLACK, Field, Formula
from onefold.matchers.composite.limits import (
    SIDES,
    cost_of_long_texts,
    pairs_by_block,
    refuse_block,
    require_reachable_threshold,
)
from onefold.matchers.composite.placement import Placement
from onefold.matchers.composite.search import search
from onefold.matchers.findings import Findings, Term, overlap
from onefold.matchers.links import TOLERANCE, Links
from onefold.matchers.profiles import ProfiledRecords
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import Floats, Ints, encode
from onefold.primitives.column import Column
from onefold.primitives.strings import lengths
from onefold.records import Records
from onefold.settings import CompositeMatcher, TargetField

SAMPLED_PAIRS = 20_000
CONVINCING_SAMPLE = 50


def match(records: Records, matcher: CompositeMatcher) -> Links:
    scope = Scope.of(records, matcher)
    if scope.sides.any():
        filled = filled_fields(records, matcher, scope)
        require_reachable_threshold(records.entity_type, matcher, filled)
    return match_placed(records, matcher, Placement.of(records, matcher, scope), {})


def match_placed(
    records: Records,
    matcher: CompositeMatcher,
    placement: Placement,
    rarities: Mapping[str, Rarity],
) -> Links:
    """`rarities` are for fields whose words are counted in more records than these."""
    columns = weighted_columns(records, matcher)
    profiles = ProfiledRecords.of(
        placement.scope, (each.signature[placement.rows] for each in columns.values())
    )
    slack = (1 - matcher.least_score + TILE_SLACK) * sum(
        each.weight for each in columns
    )
    formula = Formula(
        [
            Field.of(
                column.take(placement.rows[profiles.examples]),
                target,
                rarities.get(target.field_name),
                least=max(1 - slack / target.weight, 0),
            )
            for target, column in columns.items()
        ],
        matcher.least_score,
    )
    numbers = encode(placement.scope.groups[profiles.examples])
    blocks = Blocks(records, matcher, placement, profiles, numbers)
    loops = formula.matches(profiles.repeated, profiles.repeated)
    matches = Links.concatenate([loops, *blocks.matches(formula)])
    links, _ = profiles.record_links(
        matches, np.ones(len(matches), np.bool_), loops.left
    )
    return placement.record_links(links)


def compare(
    records: Records,
    matcher: CompositeMatcher,
    left: Ints,
    right: Ints,
    rarities: Mapping[str, Rarity],
) -> Findings:
    is_blocked, terms = np.zeros(len(left), np.bool_), []
    for name in matcher.exact_names:
        is_shared, term = overlap(name, records.cleaned[name], left, right)
        is_blocked |= ~is_shared
        terms.append(term)
    columns = weighted_columns(records, matcher)
    fields = [
        Field.of(column, target, rarities.get(target.field_name))
        for target, column in columns.items()
    ]
    for target, field in zip(columns, fields, strict=True):
        has_both = field.column.is_present[left] & field.column.is_present[right]
        terms.append(
            Term(
                target.field_name,
                pa.array(["missing", target.match_type]).take(has_both.astype(np.int8)),
                score=field.scores(left, right),
                weight=field.counted_weights(left, right),
            )
        )
    score = Formula(fields, threshold=0).matches(left, right).score
    if not fields:
        score[is_blocked] = 0
    return Findings(score, score >= matcher.least_score - TOLERANCE, terms, is_blocked)


@dataclass(frozen=True)
class Blocks:
    """The profiles that agree on all exact fields. `numbers` gives each one's block."""

    records: Records
    matcher: CompositeMatcher
    placement: Placement
    profiles: ProfiledRecords
    numbers: Ints

    @property
    def title(self) -> str:
        return self.records.entity_type.title_of(self.matcher)

    def matches(self, formula: Formula) -> list[Links]:
        scope = self.profiles.scope.take(self.profiles.examples)
        pairs = pairs_by_block(
            *(
                np.bincount(self.numbers, scope.sides == side).astype(np.int64)
                for side in SIDES
            )
        )
        self._limit("max_block_pairs", pairs, "{:,}")
        costs = self._pair_costs()
        self._limit(
            "max_block_pairs",
            (pairs * costs).clip(max=2**62).astype(np.int64),
            "texts so long that they cost {:,}",
        )
        for block in np.flatnonzero(pairs > 2 * self.matcher.max_block_matches):
            self._refuse_if_clearly_too_many(int(block), formula, scope)
        found, counts = [], np.zeros_like(pairs)
        for links in search(formula, self.numbers, costs, scope, self.title):
            found.append(links)
            np.add.at(counts, self.numbers[links.left], 1)
            self._limit("max_block_matches", counts, "{:,} or more")
        return found

    def _pair_costs(self) -> Floats:
        """For each block, how many pairs of short texts one of its pairs takes as long as."""
        rows = self.placement.rows[self.profiles.examples]
        sizes = np.bincount(self.numbers)
        costs = np.ones(len(sizes))
        for target, column in weighted_columns(self.records, self.matcher).items():
            if target.match_type == "fuzzy":
                own = column.take(rows)
                totals = np.bincount(
                    self.numbers[own.owners], lengths(own.values)[own.codes], len(sizes)
                )
                costs += cost_of_long_texts(totals / sizes, target)
        return costs

    def _refuse_if_clearly_too_many(
        self, block: int, formula: Formula, scope: Scope
    ) -> None:
        """Estimate from a sample what counting would take minutes to show."""
        rows = np.flatnonzero(self.numbers == block)
        left, right = np.random.default_rng(0).choice(rows, (2, SAMPLED_PAIRS))
        is_pair = scope.spans_sides(left, right) & (left != right)
        hits = len(formula.matches(left[is_pair], right[is_pair]))
        estimate = hits * len(rows) ** 2 // (2 * SAMPLED_PAIRS)
        if hits >= CONVINCING_SAMPLE and estimate > 2 * self.matcher.max_block_matches:
            self._refuse(block, "max_block_matches", f"about {estimate:,}")

    def _limit(self, setting: str, counts: Ints, wording: str) -> None:
        if counts.max(initial=0) > getattr(self.matcher, setting):
            self._refuse(int(counts.argmax()), setting, wording.format(counts.max()))

    def _refuse(self, block: int, setting: str, count: str) -> NoReturn:
        is_inside = self.numbers == block
        refuse_block(
            self.records.entity_type,
            self.matcher,
            setting,
            self.placement.describe_block(
                self.records, self.profiles.examples[is_inside][0]
            ),
            self.profiles.sizes[is_inside].sum(),
            count,
        )


def filled_fields(
    records: Records, matcher: CompositeMatcher, scope: Scope
) -> set[str]:
    return {
        target.field_name
        for target, column in weighted_columns(records, matcher).items()
        if column.is_present[scope.sides > 0].any()
    }


def weighted_columns(
    records: Records, matcher: CompositeMatcher
) -> dict[TargetField, Column]:
    return {
        target: columns[target.field_name]
        for target in sorted(matcher.weighted_fields, key=_cost)
        for columns in [
            records.written if target.match_type == "fuzzy" else records.cleaned
        ]
    }


def _cost(target: TargetField) -> tuple[bool, bool, float, str]:
    """Fields that are cheap and decisive come first, and rule most pairs out."""
    is_fuzzy = target.match_type == "fuzzy"
    return is_fuzzy, target.consider_term_frequency, -target.weight, target.field_name
