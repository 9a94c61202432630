"""The comparison of pairs on every attribute, with what links the attributes."""

import numpy as np

from onefold.attributes.name_parts import FamilyNames, GivenNames
from onefold.comparing.comparison import Meaning
from onefold.matchers.learned.cases import STEPS, CaseRows
from onefold.matchers.learned.features import Feature
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Ints
from onefold.primitives.parallel import batches, in_parallel

# A batch prepares the values that it meets, so a larger one repeats less work.
LEAST_BATCH, MOST_BATCH = 20_000, 400_000


class Comparer:
    def __init__(self, features: list[Feature]) -> None:
        self.features = features
        self.name_parts = _name_parts(features)

    def compare_all(self, left: Ints, right: Ints) -> CaseRows:
        parts = batches(len(left), LEAST_BATCH, MOST_BATCH)
        compared = in_parallel(
            lambda part: self.compare(left[part], right[part]), parts
        )
        return np.concatenate(list(compared))

    def compare(self, left: Ints, right: Ints) -> CaseRows:
        found = {each.name: each.compare(left, right) for each in self.features}
        self._find_swapped_names(found, left, right)
        return np.stack(list(found.values()), axis=1).astype(np.int16)

    def _find_swapped_names(
        self, found: dict[str, Ints], left: Ints, right: Ints
    ) -> None:
        """Names found in each other's field are swapped.

        Where only one is found, it counts once, and the other field says nothing.
        """
        if not self.name_parts:
            return
        parts, (given, family) = zip(*self.name_parts, strict=True)
        is_settled = np.zeros(len(left), np.bool_)
        for part in parts:
            settles = part.cases.agrees | part.cases.means(
                Meaning.CONTRADICTS, Meaning.SEPARATES
            )
            is_settled |= settles[found[part.name]]
        pairs = np.flatnonzero(~is_settled)
        left, right = left[pairs], right[pairs]
        crossings = np.zeros(len(pairs), np.int64)
        for ours, theirs in (
            (given[left], family[right]),
            (given[right], family[left]),
        ):
            crossings += (ours == theirs) & (ours != NONE)
        for needed, part in zip((2, 1), parts, strict=True):
            swapped = part.comparison.number_of("swapped") * STEPS
            found[part.name][pairs[crossings > 0]] = NONE
            chosen = crossings >= needed
            bands = part.column.mapped(part.bands).first
            found[part.name][pairs[chosen]] = swapped + np.maximum(
                bands[left[chosen]], bands[right[chosen]]
            ).clip(min=0)


def _name_parts(features: list[Feature]) -> list[tuple[Feature, Ints]]:
    """The given and family name, if there are both, with a hash for each profile."""
    parts = [
        next((each for each in features if isinstance(each.comparison, kind)), None)
        for kind in (GivenNames, FamilyNames)
    ]
    if not all(parts):
        return []
    return [
        (part, part.column.mapped(hashes.of_strings(part.comparison.text)).first)
        for part in filter(None, parts)
    ]
