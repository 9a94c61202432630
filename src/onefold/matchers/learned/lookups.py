"""Matching new records against those that a fit was made on, without joining them in."""

from dataclasses import replace

import numpy as np

from onefold.engines import Table
from onefold.matchers.learned import priors
from onefold.matchers.learned.candidates.blocking import find_candidates
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.values.profiles import Profiles
from onefold.matchers.scope import LEFT, RIGHT
from onefold.settings import EntityType, LearnedMatcher


def candidates(
    records: Table, entity_type: EntityType, linker: LearnedMatcher, fit: Fit
) -> Table:
    """Each record on the left, with an example of each profile on the right in its blocks."""
    profiles = Profiles.of(records, entity_type, linker, fit.used_keys)
    pairs, _ = find_candidates(profiles, fit)
    return pairs.query(
        """
        select asked.record_id as left_id, known.record_id as right_id
        from (
            select left_profile as ours, right_profile as theirs from this
            union all
            select right_profile as ours, left_profile as theirs from this
        )
        join asked on ours = asked.profile
        join known on theirs = known.profile
        """,
        asked=profiles.members.where(f"side = {LEFT}"),
        known=profiles.examples.where(f"side = {RIGHT}"),
    )


def for_new_records(fit: Fit) -> Fit:
    """A new record is taken to be as likely known as not, however few duplicates the fit saw."""
    size = max(each.filled for each in fit.statistics.values())
    odds = np.full_like(fit.model.match_odds, min(1 / max(size, 1), priors.MATCH_ODDS))
    return replace(fit, model=replace(fit.model, match_odds=odds))
