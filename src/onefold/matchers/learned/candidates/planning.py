"""Choosing the blocking keys, from what each is estimated to give."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.candidates.estimates import Anchors, Estimate, pair_budget
from onefold.matchers.learned.candidates.keys import Key, Parts
from onefold.primitives.arrays import Floats, Ints, Mask, is_in_sorted, join_ints


class Planner:
    """Marks the keys as used while the budget lasts, which gives the anchors' candidates.

    Those with the fewest pairs come first: the true pairs are limited, so a key with
    few pairs wastes few.
    """

    def __init__(self, anchors: Anchors, estimates: Iterable[Estimate]) -> None:
        self.anchors, self.candidates = anchors, join_ints([])
        self.affordable_keys: list[Key] = []
        self._used: dict[Parts, Estimate] = {}
        for estimate in sorted(
            estimates,
            key=lambda each: (not each.offer.is_required, each.key.pair_count),
        ):
            self.affordable_keys.append(self._afford(estimate))

    def worthwhile_keys(
        self, worth: Floats, agreements: Mapping[str, float]
    ) -> list[Key]:
        """Take the key that finds most for its cost, until none finds enough.

        `worth` has an entry for each of the candidates, and `agreements` has the chance
        that a duplicate has the same value of each attribute.
        """
        anchors, free_pairs = self.anchors, priors.PAIRS_AT_ANY_SIZE
        if len(self.candidates) / anchors.pair_share <= free_pairs:
            return self.affordable_keys
        imagined = np.full(len(anchors), priors.IMAGINED_SHARE / anchors.share)
        costs = np.append(np.full(len(worth), 1 / anchors.pair_share), imagined * 0)
        worth, unfound = np.append(worth, imagined), self._finds(agreements)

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
        for estimate in self._used.values():
            if estimate.offer.attributes <= attributes:
                is_found[np.searchsorted(self.candidates, estimate.pairs)] = True
        return is_found

    def _afford(self, estimate: Estimate) -> Key:
        key, scale = estimate.key, 1 / self.anchors.pair_share
        room = pair_budget(self.anchors.total) - scale * len(self.candidates)
        if estimate.offer.is_required:
            room = np.inf
        if key.pair_count > 2 * room:
            return key
        new = estimate.pairs[~is_in_sorted(estimate.pairs, self.candidates)]
        if scale * len(new) > room:
            return key
        self.candidates = np.sort(np.append(self.candidates, new), kind="stable")
        self._used[key.parts] = estimate
        return replace(key, is_used=True, new_pair_count=round(scale * len(new)))

    def _finds(self, agreements: Mapping[str, float]) -> dict[Parts, Ints]:
        """What each key finds, as places among the candidates and then the anchors.

        An anchor's place stands for an imagined duplicate of it, whose values are
        missing or wrong as often as the model says.
        """
        anchors, generator = self.anchors, np.random.default_rng(0)
        agrees = {
            name: generator.random(len(anchors)) < chance
            for name, chance in agreements.items()
        }

        def finds(estimate: Estimate) -> Ints:
            imagined = estimate.reached
            for name in estimate.offer.attributes:
                imagined = imagined[agrees[name][imagined]]
            real = np.searchsorted(self.candidates, estimate.pairs)
            return np.append(real, len(self.candidates) + imagined)

        return {parts: finds(estimate) for parts, estimate in self._used.items()}
