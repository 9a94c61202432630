"""Blocks, limits and the steps of a composite match."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np
import pyarrow as pa

from onefold.errors import OnefoldError
from onefold.links import TOLERANCE, Links
from onefold.matchers.composite.formula import Field, Formula
from onefold.matchers.composite.placement import Placement
from onefold.matchers.composite.search import search
from onefold.matchers.findings import Findings, Term, overlap
from onefold.matchers.profiles import Profiles
from onefold.matchers.scope import BOTH, LEFT, RIGHT, Scope
from onefold.primitives.arrays import Ints, encode, pair_count
from onefold.primitives.column import Column
from onefold.records import Records
from onefold.settings import CompositeMatcher, TargetField

SAMPLED_PAIRS = 20_000
CONVINCING_SAMPLE = 50


def match(records: Records, matcher: CompositeMatcher) -> Links:
    columns = _weighted_columns(records, matcher)
    scope = Scope.of(records, matcher)
    _require_reachable_threshold(records, matcher, scope, columns)
    placement = Placement.of(records, matcher, scope)
    profiles = Profiles.of(
        placement.scope, (each.signature[placement.rows] for each in columns.values())
    )
    formula = Formula(
        [
            Field.of(column.take(placement.rows[profiles.examples]), target)
            for target, column in columns.items()
        ],
        matcher.least_score,
    )
    numbers = encode(placement.scope.groups[profiles.examples])
    blocks = Blocks(records, matcher, placement, profiles, numbers)
    loops = formula.matches(profiles.repeated, profiles.repeated)
    matches = Links.concatenate([loops, *blocks.matches(formula)])
    links, _ = profiles.record_links(matches, np.ones(len(matches), np.bool_))
    return placement.record_links(links)


def compare(
    records: Records, matcher: CompositeMatcher, left: Ints, right: Ints
) -> Findings:
    is_blocked, terms = np.zeros(len(left), np.bool_), []
    for name in matcher.exact_names:
        is_shared, term = overlap(name, records.cleaned[name], left, right)
        is_blocked |= ~is_shared
        terms.append(term)
    columns = _weighted_columns(records, matcher)
    fields = [Field.of(column, target) for target, column in columns.items()]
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
    profiles: Profiles
    numbers: Ints

    @property
    def title(self) -> str:
        return self.records.entity_type.title_of(self.matcher)

    def matches(self, formula: Formula) -> list[Links]:
        scope = self.profiles.scope.take(self.profiles.examples)
        pairs = self._pair_counts(scope)
        self._limit("max_block_pairs", pairs, "pairs to compare")
        for block in np.flatnonzero(pairs > 2 * self.matcher.max_block_matches):
            self._refuse_if_clearly_too_many(int(block), formula, scope)
        found, counts = [], np.zeros_like(pairs)
        for links in search(formula, self.numbers, scope, self.title):
            found.append(links)
            np.add.at(counts, self.numbers[links.left], 1)
            self._limit("max_block_matches", counts, "or more matching pairs")
        return found

    def _pair_counts(self, scope: Scope) -> Ints:
        on_left, on_right, on_both = (
            np.bincount(self.numbers, scope.sides == side).astype(np.int64)
            for side in (LEFT, RIGHT, BOTH)
        )
        return on_left * on_right + (on_left + on_right) * on_both + pair_count(on_both)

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
            self._refuse(
                block, "max_block_matches", f"about {estimate:,} matching pairs"
            )

    def _limit(self, setting: str, counts: Ints, noun: str) -> None:
        if counts.max(initial=0) > getattr(self.matcher, setting):
            self._refuse(int(counts.argmax()), setting, f"{counts.max():,} {noun}")

    def _refuse(self, block: int, setting: str, excess: str) -> NoReturn:
        is_inside = self.numbers == block
        example = self.profiles.examples[is_inside][0]
        cleaned, group_key = self.records.cleaned, self.records.entity_type.group_key
        values = {
            name: " + ".join(cleaned[name].row(self.placement.rows[example]))
            for name in filter(None, [group_key])
        } | {
            name: cleaned[name].values[codes[example]].as_py()
            for name, codes in self.placement.codes.items()
        }
        key = ", ".join(f"{name} = {value!r}" for name, value in values.items())
        raise OnefoldError(
            f"{self.title}: the block "
            f"[{key or 'all records, as there is no exact field'}] has "
            f"{self.profiles.sizes[is_inside].sum():,} records and {excess}, over the "
            f"limit of {getattr(self.matcher, setting):,}. Add a field with "
            "match_type: exact to split the block, exclude the value if it is a "
            f"placeholder, or raise the matcher's {setting}."
        )


def _require_reachable_threshold(
    records: Records,
    matcher: CompositeMatcher,
    scope: Scope,
    columns: dict[TargetField, Column],
) -> None:
    in_scope = scope.sides > 0
    empty = [
        target
        for target, column in columns.items()
        if not column.is_present[in_scope].any()
    ]
    if not empty or not in_scope.any():
        return
    filled = sum(target.weight for target in columns if target not in empty)
    lost = sum(target.weight for target in empty if target.on_missing == "zero")
    best = filled / (filled + lost) if filled else 0
    if best < matcher.least_score - TOLERANCE:
        raise OnefoldError(
            f"{records.entity_type.title_of(matcher)}: no record has a value for "
            f"{', '.join(target.field_name for target in empty)}, so no pair can score "
            f"above {best:.3g} and the threshold {matcher.least_score} "
            "is unreachable. Check the source's columns and onefold__rejected_values, "
            "remove the field, or give it on_missing: skip."
        )


def _weighted_columns(
    records: Records, matcher: CompositeMatcher
) -> dict[TargetField, Column]:
    return {
        target: columns[target.field_name]
        for target in sorted(matcher.target_fields, key=_cost)
        if target.match_type != "exact" and target.weight > 0
        for columns in [
            records.written if target.match_type == "fuzzy" else records.cleaned
        ]
    }


def _cost(target: TargetField) -> tuple[bool, bool, float, str]:
    """Fields that are cheap and decisive come first, and rule most pairs out."""
    is_fuzzy = target.match_type == "fuzzy"
    return is_fuzzy, target.consider_term_frequency, -target.weight, target.field_name
