"""The learned matcher's steps: values, model, candidates, comparisons and scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

import pyarrow as pa

from onefold.engines import Table, union
from onefold.matchers.learned.candidates.blocking import find_candidates
from onefold.matchers.learned.candidates.keys import Parts
from onefold.matchers.learned.comparisons import cache
from onefold.matchers.learned.comparisons.pairs import ENDS, Comparer
from onefold.matchers.learned.model import storage
from onefold.matchers.learned.model.fitting import make_fit
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.model.refitting import reason_to_refit
from onefold.matchers.learned.scores.implied import (
    components_of,
    implied_pairs,
    mattering,
)
from onefold.matchers.learned.scores.rows import as_scores
from onefold.matchers.learned.scores.scoring import Scorer
from onefold.matchers.learned.values.frequencies import count_forms, with_surges
from onefold.matchers.learned.values.profiles import Profiles
from onefold.primitives.digests import code_digest, digest
from onefold.progress import log
from onefold.settings import EntityType, LearnedMatcher


@dataclass(frozen=True)
class Stored:
    """What earlier builds left for this matcher."""

    fit: Fit | int | None = None
    fit_rows: Table | None = None
    last_rows: Table | None = None
    """All that the last run of this matcher gave, even if no commit followed."""
    is_refit_wanted: bool = False


@dataclass(frozen=True)
class Matched:
    scores: Table
    fit_rows: Table
    cache_rows: Table


def match(
    records: Table,
    entity_type: EntityType,
    matcher: LearnedMatcher,
    judgements: Table,
    stored: Stored,
) -> Matched:
    profiles, fit, frequencies = _choose_fit(
        partial(Profiles.of, records, entity_type, matcher), judgements, stored
    )
    candidates, keys = find_candidates(profiles, fit)

    basis, known = digest(fit.fitted_at, code_digest()), None
    plain = Comparer(profiles, fit.statistics, frequencies)
    if fit is stored.fit and (last := stored.last_rows):
        known = cache.unpack(last, basis, plain, storage.read_frequencies(last))
    comparer, scorer = cache.CachingComparer(plain, known), Scorer(entity_type, fit)

    pairs, compared = _score(comparer, scorer, candidates)
    cache_rows = cache.pack(compared, basis)
    members = profiles.members.select("profile", "record_id", "side").cached()
    # The scores are the largest table, so the others make room.
    del profiles, candidates, known, comparer, plain, compared
    return Matched(
        as_scores(scorer, pairs, members),
        storage.as_rows(replace(fit, keys=keys), scorer.features, frequencies),
        cache_rows,
    )


def _score(
    comparer: cache.CachingComparer, scorer: Scorer, candidates: Table
) -> tuple[Table, Table]:
    """The scored pairs that matter, and the comparisons of all candidates and implied pairs."""
    profiles = comparer.comparer.profiles
    compared = comparer.compare(candidates)
    first = scorer.score(compared)
    rivalled = scorer.against_rivals(first)
    found = components_of(rivalled)
    implied = comparer.compare(
        implied_pairs(rivalled, candidates, found, profiles.total).cached()
    )
    scored = scorer.against_rivals(
        union([first, scorer.score(implied, keeps_all=True)])
    )
    if scorer.pool_count > 1:
        found = components_of(scored)
    log.info("%s compared %d new pairs.", profiles.title, comparer.new_count)

    more = implied.without(candidates, *ENDS)
    return mattering(scored, found).cached(), union([compared, more.cached()])


def report_kept(title: str, fitted_at: datetime) -> None:
    log.info("%s keeps its fit of %s.", title, f"{fitted_at:%Y-%m-%d}")


def _choose_fit(
    profiles_for: Callable[[list[Parts] | None], Profiles],
    judgements: Table,
    stored: Stored,
) -> tuple[Profiles, Fit, Table]:
    """A stored fit needs only the parts of its own keys, and a new one all."""
    fit = stored.fit
    keys = (
        fit.used_keys if isinstance(fit, Fit) and not stored.is_refit_wanted else None
    )
    profiles = profiles_for(keys)
    judged = _between_profiles(judgements, profiles)
    reason = (
        "onefold_refit is set"
        if stored.is_refit_wanted
        else reason_to_refit(fit, profiles, len(judged))
    )
    if isinstance(fit, Fit) and stored.fit_rows and not reason:
        report_kept(profiles.title, fit.fitted_at)
        fitted = storage.read_frequencies(stored.fit_rows)
        return profiles, fit, with_surges(fitted, count_forms(profiles)).cached()
    log.info("%s is being fitted, because %s.", profiles.title, reason)
    if keys is not None:
        profiles = profiles_for(None)
    return profiles, *make_fit(profiles, judged)


def _between_profiles(judgements: Table, profiles: Profiles) -> pa.Table:
    judged = profiles.members.query(
        """
        select this.profile as left_profile, other.profile as right_profile, verdict = 'same' as is_same
        from this
        join judgements on this.record_id = judgements.left_id
        join this as other on other.record_id = judgements.right_id
        """,
        judgements=judgements,
    ).to_arrow()
    return judged.sort_by([(name, "ascending") for name in judged.column_names])
