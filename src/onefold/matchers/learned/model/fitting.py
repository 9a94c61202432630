"""Making a fit: the weights, and the keys that find the pairs worth weighing.

The driver holds a sample of bounded size, and the profiles that it is paired with.
"""

from collections.abc import Mapping
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

from onefold.attributes import comparison_of
from onefold.engines import Table
from onefold.matchers.learned import priors
from onefold.matchers.learned.candidates.blocking import find_candidates
from onefold.matchers.learned.candidates.estimates import (
    Anchors,
    block_cap,
    estimate_keys,
)
from onefold.matchers.learned.candidates.keys import Key, offers_of
from onefold.matchers.learned.candidates.planning import Planner
from onefold.matchers.learned.comparisons.pairs import Comparer
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.model.classes import Classes
from onefold.matchers.learned.model.findings import report_findings
from onefold.matchers.learned.model.parameters import MATCHES, Context, Fit, Model
from onefold.matchers.learned.model.prior_model import prior_model
from onefold.matchers.learned.model.roles import Roles
from onefold.matchers.learned.model.sample import Sample, Sampling
from onefold.matchers.learned.model.storage import settings_digest
from onefold.matchers.learned.model.teaching import Labels, teach
from onefold.matchers.learned.model.training import Posterior, Trainer
from onefold.matchers.learned.scores.scoring import Scorer
from onefold.matchers.learned.values import frequencies
from onefold.matchers.learned.values.frequencies import Statistics
from onefold.matchers.learned.values.profiles import Profiles
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    Floats,
    Ints,
    as_mask,
    distinct,
    join_ints,
    packed,
    unpacked,
)
from onefold.primitives.parallel import in_parallel
from onefold.progress import log
from onefold.records import Records


def make_fit(profiles: Profiles, judged: pa.Table) -> tuple[Fit, Table]:
    """With its frequencies. `judged` has `left_profile`, `right_profile` and `is_same`."""
    names, anchors = sorted(profiles.matcher.attributes), Anchors(profiles.total)
    counts = frequencies.count_forms(profiles).cached()
    varieties = dict(
        zip(names, frequencies.varieties_of(counts, len(names)).tolist(), strict=True)
    )
    fitted = frequencies.as_fitted(counts).cached()
    del counts

    sampled = profiles.lowest(priors.SAMPLED_PROFILES)
    last_anchor = sampled[: len(anchors)].max(initial=0)
    anchor_rows = profiles.examples.where(f"profile <= {last_anchor}").to_arrow()
    numbered, estimates = estimate_keys(
        profiles, offers_of(profiles, varieties), anchor_rows
    )
    planner = Planner(anchors, estimates)
    candidates = [numbered[end] for end in unpacked(planner.candidates)]
    loops = [
        np.sort(anchor_rows.filter(anchor_rows["has_loop"])["profile"].to_numpy())
    ] * 2
    pairs = [judged[end].to_numpy() for end in ("left_profile", "right_profile")]

    wanted = distinct(join_ints([sampled, *candidates, *pairs]))
    population = _load(profiles, wanted, varieties, fitted)
    place = hashes.Index(wanted).positions
    statistics = {each.name: each.statistics for each in population.features}

    def as_fit(model: Model, keys: list[Key]) -> Fit:
        return Fit(
            keys,
            block_cap(anchors.total),
            statistics,
            model,
            sampled[: priors.REMEMBERED_PROFILES],
            len(judged),
            settings_digest(profiles.entity_type, profiles.matcher),
            datetime.now(UTC).replace(tzinfo=None),
        )

    if anchors.total < priors.LEAST_PROFILES:
        return as_fit(_unfitted(population), planner.affordable_keys), fitted

    found = (packed(*map(place, ends)) for ends in (candidates, loops))
    trainer = _trainer(population, Sample.of(population, anchors, *found), planner)
    model, posterior = trainer.train()
    keys = _worthwhile_keys(trainer, planner, model, posterior)
    if len(judged):
        left, right = map(place, pairs)
        labels = Labels.of(population, left, right, as_mask(judged["is_same"]))
        lost = _lost_to_rivals(profiles, as_fit(model, keys), fitted, judged)
        model = teach(model, labels, lost, trainer, posterior)
    report_findings(population, model)
    return as_fit(model, keys), fitted


def _load(
    profiles: Profiles, wanted: Ints, varieties: Mapping[str, int], fitted: Table
) -> Population:
    """The wanted profiles in rising order, which begins with the sampled ones."""
    entity_type, matcher = profiles.entity_type, profiles.matcher
    asked = profiles.members.engine.from_arrow(pa.table({"profile": wanted}))
    values = profiles.values_for(asked, "profile").cached()
    rows = values.to_arrow()
    records = Records.of(entity_type, rows).take(
        hashes.order(rows["profile"].to_numpy())
    )
    sampled = np.arange(min(priors.SAMPLED_PROFILES, len(records)))

    def describe(name: str, filled: int) -> Statistics:
        column = records.cleaned[name]
        kind = comparison_of(entity_type.attributes[name])
        sample = kind(column.values.take(distinct(column.take(sampled).codes)))
        return Statistics.of(varieties[name], filled, sample)

    described = in_parallel(
        lambda each: describe(*each),
        zip(varieties, profiles.filled_counts, strict=True),
    )
    statistics = dict(zip(varieties, described, strict=True))
    counts = frequencies.frequencies_for(
        fitted, values, entity_type, matcher
    ).to_arrow()
    return Population.of(records, matcher, statistics, counts, profiles.pool_sizes)


def _unfitted(population: Population) -> Model:
    if population.total:
        log.info(
            "%s has fewer than %d distinct records, so it uses prior weights.",
            population.title,
            priors.LEAST_PROFILES,
        )
    roles = Roles(population, np.arange(len(population))).from_values()
    return prior_model(Classes(population, roles))


def _trainer(population: Population, sample: Sample, planner: Planner) -> Trainer:
    loops = np.ones(sample.is_candidate.sum() - len(planner.candidates), np.bool_)
    sampling = Sampling(
        np.arange(len(planner.anchors)),
        1 / planner.anchors.pair_share,
        lambda attributes: np.append(planner.finds_by(attributes), loops),
    )
    return Trainer(population, sample, sampling)


def _worthwhile_keys(
    trainer: Trainer, planner: Planner, model: Model, posterior: Posterior
) -> list[Key]:
    population, is_match = trainer.population, posterior.is_match
    relatives = posterior.lookalike_shares[trainer.patterns.numbers, 0]
    worth = is_match + (1 - is_match) * relatives / priors.RELATIVES_PER_MATCH
    worth *= trainer.sample.counts
    agreements = {
        feature.name: weights.shares[MATCHES, Context.ALONE, 0]
        * feature.statistics.filled
        / population.total
        for feature, weights in zip(population.features, model.weights, strict=True)
    }
    return planner.worthwhile_keys(worth[: len(planner.candidates)], agreements)


def _lost_to_rivals(
    profiles: Profiles, fit: Fit, fitted: Table, judged: pa.Table
) -> Floats:
    """The bits of each judged pair. Its rivals need not be in the sample, so all pairs are scored."""
    scorer, lost = Scorer(profiles.entity_type, fit), np.zeros(len(judged))
    if scorer.pool_count == 1:
        return lost
    candidates, _ = find_candidates(profiles, fit)
    compared = Comparer(profiles, fit.statistics, fitted).compare(candidates)
    asked = judged.append_column("number", [np.arange(len(judged))])
    found = scorer.against_rivals(scorer.score(compared)).query(
        """
        select number, rivals_bits from this join asked
        on this.left_profile = least(asked.left_profile, asked.right_profile)
        and this.right_profile = greatest(asked.left_profile, asked.right_profile)
        """,
        asked=fitted.engine.from_arrow(asked),
    )
    numbers, bits = found.to_arrow().columns
    lost[numbers.to_numpy()] = bits.to_numpy()
    return lost
