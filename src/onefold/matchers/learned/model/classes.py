"""The classes of pairs: where each starts, and the limits that keep it what it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.attributes.base import PLACES, Topic
from onefold.comparing.comparison import Meaning
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.cases import STEPS, CaseRows
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.model.chance import prior_chance
from onefold.matchers.learned.model.parameters import (
    MATCHES,
    RELATIVES,
    UNRELATED,
    Context,
    Model,
    Role,
    Weights,
)
from onefold.matchers.learned.model.weighing import ruled_out
from onefold.primitives.arrays import Floats, Mask

AGREEING = Meaning.PROVES, Meaning.SAME, Meaning.CLOSE
# In place of 0, which has no logarithm.
NEVER = 1e-30


@dataclass(frozen=True)
class Classes:
    """Matches, relatives, and a class of look-alikes for each attribute that some may share."""

    population: Population
    roles: list[Role]

    def prior_model(self) -> Model:
        features = self.population.features
        weights = [
            Weights(
                role,
                prior_chance(features, number, role),
                self._prior_shares(number),
                taught_bits=np.zeros(len(features[number].levels)),
            )
            for number, role in enumerate(self.roles)
        ]
        has_relatives = self._home is not None or self._name_count > 1
        odds = [priors.MATCH_ODDS if has_relatives else NEVER]
        odds += [priors.LOOKALIKE_ODDS] * len(self._shared)
        match_odds = np.full(self.population.pool_count**2, priors.MATCH_ODDS)
        return Model(match_odds, np.array(odds), weights, 0, is_fitted=False)

    def limits(self, number: int, lookalike_odds: Floats, plain_share: float) -> Floats:
        """The most that each class's share of each of an attribute's levels can be.

        `plain_share` is the number of plain duplicates for each record.
        """
        lookalikes = np.array(
            [self._lookalike_limits(number, each) for each in (None, *self._shared)]
        )
        if self.roles[number].is_identifying:
            # A class cannot loosen its tight limits by growing.
            per_record = lookalike_odds * self.population.total / 2
            easing = (priors.LOOKALIKES_PER_RECORD / per_record).clip(max=1)
            lookalikes *= np.where(
                lookalikes < priors.TIGHT_LIMIT, easing[:, np.newaxis], 1
            )
        leeway = np.interp(
            np.log(plain_share + NEVER),
            np.log(priors.FEW_AND_MANY_DUPLICATES),
            [priors.LEAST_LEEWAY, 1],
        )
        return np.vstack([self._match_limits(number, float(leeway)), lookalikes])

    def are_plain_duplicates(self, cases: CaseRows) -> Mask:
        """The pairs that are equal in what identifies them, and not at two sites."""
        is_plain = np.ones(len(cases), np.bool_)
        for number, feature in enumerate(self.population.features):
            own = feature.cases
            if self.roles[number].is_identifying:
                is_plain &= (
                    own.means(Meaning.SAME, Meaning.PROVES) | ~own.is_compared
                )[cases[:, number]]
            elif number == self._site:
                is_plain &= (own.agrees | ~own.is_compared)[cases[:, number]]
        return is_plain

    def excluded(self, number: int) -> Mask:
        """By class, context and level: the pairs that a class does not learn from."""
        feature, role = self.population.features[number], self.roles[number]
        shape = 2 + len(self._shared), len(Context), len(feature.levels)
        is_excluded = np.zeros(shape, np.bool_)
        is_excluded[MATCHES] = ruled_out(feature, role)
        if role.is_distinguishing:
            meaning = feature.comparison.levels_meaning
            near = () if feature.is_discrete or feature.is_worded else (Meaning.GRADED,)
            is_excluded[MATCHES] |= ~meaning(*AGREEING, *near)
            if not any(number in each.parents for each in self._distinguishing):
                is_excluded[RELATIVES:, Context.AFTER_AGREEMENT] = meaning(Meaning.SAME)
        return is_excluded

    def is_lasting(self, number: int) -> bool:
        """Whether the matches should not learn lightly that this attribute differs.

        People move, but a firm at another address is as likely another branch.
        """
        return self._is_name(number) or number == self._site

    @cached_property
    def _site(self) -> int | None:
        features = self.population.features
        places = [
            (each.is_address, each.statistics.variety, number)
            for number, each in enumerate(features)
            if each.kind.topic in PLACES and not self.roles[number].repeats
        ]
        has_people = any(each.is_person_name for each in features)
        return max(places)[-1] if places and not has_people else None

    def _is_name(self, number: int) -> bool:
        role, feature = self.roles[number], self.population.features[number]
        return role.is_identifying or (feature.is_person_name and not role.repeats)

    @cached_property
    def _distinguishing(self) -> list[Role]:
        return [role for role in self.roles if role.is_distinguishing]

    @cached_property
    def _name_count(self) -> int:
        return sum(role.is_identifying for role in self.roles)

    @cached_property
    def _home(self) -> int | None:
        """What relatives are likeliest to share."""
        options = [
            (feature.kind.shared_by_relatives, feature.statistics.variety, number)
            for number, feature in enumerate(self.population.features)
            if not (self.roles[number].is_identifying or self.roles[number].repeats)
            and feature.kind.shared_by_relatives > 1 / 3
        ]
        return max(options)[-1] if options else None

    @cached_property
    def _shared(self) -> list[int]:
        """The attribute that each further class shares.

        Namesakes are a class only where another attribute can tell them from matches, and
        rivals do not. Nothing but a person has a birth date, so that makes no class.
        Nor does an identifier, where there is too little data to show that it is shared.
        """
        is_small = self.population.total < priors.LEAST_PROFILES
        features = self.population.features
        has_namesakes = sum(map(self._is_name, range(len(features)))) > 1
        has_namesakes |= bool(self._distinguishing)
        has_namesakes &= not self.population.has_rivals
        return [
            number
            for number, role in enumerate(self.roles)
            if not (role.repeats or (is_small and features[number].kind.has_edges))
            and (
                not role.is_identifying
                or (has_namesakes and features[number].kind.is_name)
            )
        ]

    def _is_own(self, number: int, shared: int | None) -> bool:
        """Whether each member of a class has a value of its own.

        Namesakes who also had one home or one email would be one entity, unless
        something else distinguishes them.
        """
        feature = self.population.features[number]
        if shared is None or not self.roles[shared].is_identifying:
            return self.roles[number].is_identifying
        is_contact = feature.kind.has_edges or feature.kind.topic is Topic.PLACE
        is_contact &= not self._distinguishing
        return number != shared and (self._is_name(number) or is_contact)

    def _match_limits(self, number: int, leeway: float) -> Floats:
        feature, role = self.population.features[number], self.roles[number]
        meaning, limits = (
            feature.comparison.levels_meaning,
            np.ones(len(feature.levels)),
        )
        limits[meaning(Meaning.APART, Meaning.RELATED, Meaning.DISTINCT)] = (
            priors.MOST_APART
        )
        may_be_overruled = self.population.has_rivals
        loosest = (
            priors.LOOSE_DRIFT * feature.prior_m * (1 if may_be_overruled else leeway)
        )
        if role.is_identifying and not feature.kind.is_personal:
            is_loose = ~meaning(*AGREEING) & (
                feature.is_person_name or not may_be_overruled
            )
            limits[is_loose] = loosest[is_loose]
        is_site = self._site is not None and feature.kind.topic in PLACES
        if is_site and not may_be_overruled:
            is_far = meaning(Meaning.GRADED) & ~feature.cases.agrees[:-1:STEPS]
            limits[is_far] = loosest[is_far]
        limits[UNRELATED] = 1
        if (role.is_identifying or is_site) and not may_be_overruled:
            is_only_name = role.is_identifying and self._name_count == 1
            most = priors.MOST_APART if is_only_name else priors.MOST_UNRELATED
            limits[UNRELATED] = leeway * most
        return limits

    def _lookalike_limits(self, number: int, shared: int | None) -> Floats:
        feature = self.population.features[number]
        meaning, limits = (
            feature.comparison.levels_meaning,
            np.ones(len(feature.levels)),
        )
        if self._is_own(number, shared):
            is_only_name = self.roles[number].is_identifying and self._name_count == 1
            most = NEVER if is_only_name else priors.MOST_AGREEING
            # Ids that are given out in turn look like typos of each other.
            is_serial = feature.kind.has_edges and not self.roles[number].is_identifying
            agrees = meaning(Meaning.SAME) if is_serial else meaning(*AGREEING)
            limits[agrees] = most * feature.prior_m[agrees]
            rising = np.flatnonzero(meaning(Meaning.GRADED))[::-1]
            limits[rising] = priors.SIMILARITY_DECAY ** np.arange(len(rising))
        if number == (self._home if shared is None else shared):
            limits[UNRELATED] = priors.MOST_UNSHARED
        return limits

    def _prior_shares(self, number: int) -> Floats:
        feature = self.population.features[number]
        lookalikes = [
            self._lookalike_shares(number, each) for each in (None, *self._shared)
        ]
        shares = np.array([feature.prior_m, *lookalikes])
        shares = np.repeat(shares[:, np.newaxis], len(Context), axis=1)
        if feature.kind.topic in PLACES:
            moved = shares[0, Context.AFTER_DISAGREEMENT]
            moved[feature.comparison.levels_meaning(*AGREEING)] /= priors.MOVE_FACTOR
            moved /= moved.sum()
        return shares

    def _lookalike_shares(self, number: int, shared: int | None) -> Floats:
        feature = self.population.features[number]
        if self._is_own(number, shared):
            same = priors.IDENTIFYING_SHARE
        elif shared is None:
            same = feature.kind.shared_by_relatives
        else:
            same = priors.OWN_SHARE if number == shared else priors.OTHER_SHARE
        alike = (
            priors.ALIKE_SHARE
            if self.roles[number].is_identifying
            else priors.OTHER_SHARE / 2
        )
        shares = same * feature.prior_m + (1 - same) * alike * _alike(feature)
        shares = np.minimum(shares, self._lookalike_limits(number, shared))
        shares[UNRELATED] = 1 - shares[:UNRELATED].sum()
        return np.asarray(shares)


def _alike(feature: Feature) -> Floats:
    """The levels of values that are alike but not one: halfway from strangers to matches."""
    alike = np.sqrt(feature.prior_m * feature.prior_u)
    alike[feature.comparison.levels_meaning(*AGREEING)] = alike[UNRELATED] = 0
    return np.asarray(alike / alike.sum() if alike.any() else alike)
