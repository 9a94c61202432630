"""Choosing the blocking keys, from their trials."""

from collections.abc import Iterable, Set
from dataclasses import replace

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.fit import MATCHES, Context, Key, Model
from onefold.matchers.learned.keys import Parts
from onefold.matchers.learned.sample import Anchors
from onefold.matchers.learned.trials import Trial, pair_budget
from onefold.primitives.arrays import Floats, Ints, Mask, is_in_sorted, join_ints


class Planner:
    """Marks the keys as used while the budget lasts, which gives the anchors' candidates.

    Those with the fewest pairs come first: the true pairs are limited, so a key with
    few pairs wastes few.
    """

    def __init__(self, anchors: Anchors, tried: Iterable[Trial]) -> None:
        self.anchors, self.candidates = anchors, join_ints([])
        self.affordable_keys: list[Key] = []
        self._used: dict[Parts, Trial] = {}
        for trial in sorted(
            tried,
            key=lambda each: (not each.offer.is_required, round(each.counts.pairs)),
        ):
            self.affordable_keys.append(self._afford(trial))

    def worthwhile_keys(
        self, features: list[Feature], model: Model, worth: Floats
    ) -> list[Key]:
        """Take the key that finds most for its cost, until none finds enough.

        `worth` has an entry for each of the candidates.
        """
        anchors, free_pairs = self.anchors, priors.PAIRS_AT_ANY_SIZE
        if len(self.candidates) / anchors.pair_share <= free_pairs:
            return self.affordable_keys
        imagined = np.full(len(anchors.profiles), priors.IMAGINED_SHARE / anchors.share)
        costs = np.append(np.full(len(worth), 1 / anchors.pair_share), imagined * 0)
        worth, unfound = np.append(worth, imagined), self._finds(features, model)

        def cost(parts: Parts) -> float:
            return float(
                costs[unfound[parts]].sum() + anchors.total / priors.PROFILES_PER_PAIR
            )

        def merit(parts: Parts) -> float:
            is_required = self._used[parts].offer.is_required
            return np.inf if is_required else worth[unfound[parts]].sum() / cost(parts)

        chosen, spent, is_found = {}, 0.0, np.zeros(len(worth), np.bool_)
        while unfound:
            best = max(unfound, key=merit)
            spent += cost(best)
            if merit(best) < 1 / priors.PAIRS_PER_MATCH and spent > free_pairs:
                break
            chosen[best] = round(costs[unfound[best]].sum())
            is_found[unfound.pop(best)] = True
            unfound = {
                parts: found[~is_found[found]] for parts, found in unfound.items()
            }
        return [
            replace(
                key,
                is_used=key.parts in chosen,
                new_pair_count=chosen.get(key.parts, 0),
            )
            for key in self.affordable_keys
        ]

    def finds_by(self, attributes: Set[str]) -> Mask:
        """Which of the candidates a key of these attributes alone finds."""
        is_found = np.zeros(len(self.candidates), np.bool_)
        for trial in self._used.values():
            if trial.offer.attributes <= attributes:
                is_found[np.searchsorted(self.candidates, trial.pairs)] = True
        return is_found

    def _afford(self, trial: Trial) -> Key:
        key, scale = (
            trial.counts.onto(Key(trial.offer.parts)),
            1 / self.anchors.pair_share,
        )
        room = pair_budget(self.anchors.total) - scale * len(self.candidates)
        if trial.offer.is_required:
            room = np.inf
        if key.pair_count > 2 * room:
            return key
        new = trial.pairs[~is_in_sorted(trial.pairs, self.candidates)]
        if scale * len(new) > room:
            return key
        self.candidates = np.sort(np.append(self.candidates, new), kind="stable")
        self._used[key.parts] = trial
        return replace(key, is_used=True, new_pair_count=round(scale * len(new)))

    def _finds(self, features: list[Feature], model: Model) -> dict[Parts, Ints]:
        """What each key finds, as places among the candidates and then the anchors.

        An anchor's place stands for an imagined duplicate of it, whose values are
        missing or wrong as often as the model says.
        """
        anchors, generator = self.anchors, np.random.default_rng(0)
        agrees: dict[str, Mask] = {
            feature.name: generator.random(len(anchors.profiles))
            < weights.shares[MATCHES, Context.ALONE, 0]
            * feature.frequencies.filled
            / anchors.total
            for feature, weights in zip(features, model.weights, strict=True)
        }

        def finds(trial: Trial) -> Ints:
            imagined = np.searchsorted(anchors.profiles, trial.reached)
            for name in trial.offer.attributes:
                imagined = imagined[agrees[name][imagined]]
            real = np.searchsorted(self.candidates, trial.pairs)
            return np.append(real, len(self.candidates) + imagined)

        return {parts: finds(trial) for parts, trial in self._used.items()}
