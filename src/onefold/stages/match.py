"""Cleaned records to scored pairs, and to the learned matchers' fits."""

from dataclasses import replace

import pyarrow as pa

from onefold.engines import Table, union
from onefold.matchers import composite, external, identifiers
from onefold.matchers.learned import matcher as learned
from onefold.matchers.learned.comparisons.cache import CACHE
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.model.storage import FITS, read_fit, settings_digest
from onefold.matchers.learned.values.frequencies import FREQUENCIES
from onefold.matchers.scores import SCORES
from onefold.records.tables import between_clusters, pooled
from onefold.settings import LearnedMatcher, Matcher
from onefold.stages.cluster import clusters_by
from onefold.stages.inputs import DIGESTED, Inputs, TypeInputs
from onefold.stages.resolving import Graph
from onefold.stages.updates import CHANGES

OWNERS = pa.schema({"entity_type": pa.string(), "matcher": pa.string()})
MATCHING = pa.unify_schemas([OWNERS, SCORES, FITS, FREQUENCIES, CACHE, DIGESTED])
"""A model returns one table, so this one has rows of several kinds."""


def match_records(inputs: Inputs) -> Table:
    engine = inputs.engine
    inputs_digest = inputs.digest(
        inputs.table("judgements").select(
            "entity_type", "left_id", "right_id", "verdict"
        )
    )
    if (fits := _fits_if_unchanged(inputs, inputs_digest)) is not None:
        for row in (
            fits.select("entity_type", "matcher", "fitted_at").to_arrow().to_pylist()
        ):
            entity_type = inputs.settings.entity_types[row["entity_type"]]
            learned.report_kept(
                entity_type.title_of(entity_type.matchers[row["matcher"]]),
                row["fitted_at"],
            )
        return engine.empty(CHANGES)
    rows = (each for own in inputs.by_entity_type() for each in _Matching(own).run())
    return union(
        [
            engine.empty(MATCHING),
            engine.from_arrow(pa.table([[inputs_digest]], DIGESTED.names)),
            *rows,
        ]
    )


def _fits_if_unchanged(inputs: Inputs, inputs_digest: str) -> Table | None:
    """The last run's fits, if it had the same inputs and this one would start from them."""
    earlier, last = inputs.earlier, inputs.last_result(MATCHING, inputs_digest)
    if earlier.is_refit_wanted or not earlier.fits or not last:
        return None
    stored = inputs.engine.named(earlier.fits)
    own = last.where("format_version is not null")
    is_same = (
        set(stored.columns) <= set(own.columns)
        and stored.checksum() == own.select(*stored.columns).checksum()
    )
    return own.where("fitted_at is not null") if is_same else None


class _Matching:
    """Runs each matcher of an entity type when its scores are first needed, and once."""

    def __init__(self, inputs: TypeInputs) -> None:
        self._inputs, self._entity_type = inputs, inputs.entity_type
        self._scores: dict[str, Table] = {}
        self._rows: list[Table] = []

    def run(self) -> list[Table]:
        for name in self._entity_type.matchers:
            scores = self._scores_of(name)
            self._rows.append(self._inputs.named(scores, matcher=name))
        return self._rows

    def _scores_of(self, name: str) -> Table:
        if name not in self._scores:
            matchers = self._entity_type.matchers
            scores = self._match(matchers[name])
            is_read_again = any(each.through for each in matchers.values())
            self._scores[name] = scores.cached() if is_read_again else scores
        return self._scores[name]

    def _match(self, matcher: Matcher) -> Table:
        inputs, entity_type = self._inputs, self._entity_type
        records = inputs.records(matcher.attributes)
        pairs = (
            inputs.given_pairs(matcher)
            if matcher.kind == "external"
            else inputs.judgements()
        )
        if matcher.through:
            upstream = entity_type.resolvers[matcher.through].matchers
            scores = {name: self._scores_of(name) for name in upstream}
            memberships = clusters_by(
                Graph.of(inputs, scores), [matcher.through]
            ).cached()
            records = pooled(records, memberships).cached()
            pairs = between_clusters(pairs, memberships)
        match matcher.kind:
            case "identifiers":
                return identifiers.score(records, entity_type, matcher)
            case "composite":
                return composite.score(records, entity_type, matcher)
            case "external":
                return external.score(records, entity_type, matcher, pairs)
            case "learned":
                found = learned.match(
                    records, entity_type, matcher, pairs, self._stored(matcher)
                )
                kept = union([found.fit_rows, found.cache_rows])
                self._rows.append(inputs.named(kept, matcher=matcher.name))
                return found.scores

    def _stored(self, matcher: LearnedMatcher) -> learned.Stored:
        inputs, entity_type = self._inputs.all, self._entity_type
        earlier = inputs.earlier
        if earlier.is_refit_wanted or not earlier.fits:
            return learned.Stored(is_refit_wanted=earlier.is_refit_wanted)
        former_type, former = earlier.before_renames(entity_type, matcher)
        rows = inputs.engine.named(earlier.fits).where(
            entity_type=former_type.name, matcher=matcher.name
        )
        fit = read_fit(rows, entity_type.title_of(matcher))
        if isinstance(fit, Fit) and fit.settings_digest == settings_digest(
            former_type, former
        ):
            fit = replace(fit, settings_digest=settings_digest(entity_type, matcher))
        last = inputs.last_result(MATCHING)
        return learned.Stored(
            fit,
            rows,
            last and last.where(entity_type=entity_type.name, matcher=matcher.name),
        )
