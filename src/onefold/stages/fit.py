"""Deciding whether a learned matcher keeps its stored fit, and fitting it if not."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from onefold.matchers.learned.fitting import make_fit
from onefold.matchers.learned.keys import Keys
from onefold.matchers.learned.population import Population
from onefold.progress import log
from onefold.records import Records
from onefold.settings import LearnedMatcher
from onefold.stages.earlier import Earlier
from onefold.stages.fit_rows import StoredFit, read_fit, settings_digest

MOST_UNSEEN_SHARE = 0.2


class Fitted(NamedTuple):
    population: Population
    keys: Keys
    stored: StoredFit


def fit_matcher(records: Records, matcher: LearnedMatcher, earlier: Earlier) -> Fitted:
    if earlier.is_refit_wanted:
        return _fit_anew(records, matcher, "onefold_refit is set")
    fits = earlier.stored_fits
    stored = None if fits is None else read_fit(fits, records.entity_type, matcher)
    if stored is None:
        return _fit_anew(records, matcher, "it has no stored fit")
    if stored.settings_digest != settings_digest(records.entity_type, matcher):
        return _fit_anew(records, matcher, "its settings changed")

    population = Population.of(records, matcher, stored.fit.frequencies)
    unseen = stored.fit.unseen_share(population.hashes)
    if unseen > MOST_UNSEEN_SHARE:
        del population
        return _fit_anew(
            records, matcher, f"{unseen:.0%} of its records are new or changed"
        )
    log.info(
        "%s keeps its fit of %s.", population.title, f"{stored.fitted_at:%Y-%m-%d}"
    )
    fit = replace(stored.fit, frequencies=population.frequencies)
    return Fitted(population, Keys(population), replace(stored, fit=fit))


def _fit_anew(records: Records, matcher: LearnedMatcher, reason: str) -> Fitted:
    log.info(
        "%s is being fitted, because %s.", records.entity_type.title_of(matcher), reason
    )
    population = Population.of(records, matcher)
    keys = Keys(population)
    now = datetime.now(UTC).replace(tzinfo=None)
    digest = settings_digest(records.entity_type, matcher)
    return Fitted(population, keys, StoredFit(make_fit(population, keys), digest, now))
