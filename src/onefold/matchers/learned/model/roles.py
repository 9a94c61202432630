"""Which attributes identify an entity, and which repeat or depend on others."""

from collections.abc import Collection
from dataclasses import replace
from itertools import permutations

from onefold.attributes.base import PLACES, Topic
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.outcomes import Vectors
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.model.dependence import Agreement, Containment
from onefold.matchers.learned.model.namesakes import Namesakes
from onefold.matchers.learned.model.parameters import Role
from onefold.matchers.learned.model.sample import Sample
from onefold.primitives.arrays import Ints, code_count, distinct, rank_rows
from onefold.primitives.strings import lengths

Repeats = dict[int, tuple[int, ...]]


class Roles:
    """The attributes as some profiles show them. Each is known by its place."""

    def __init__(self, population: Population, profiles: Ints) -> None:
        features = self._features = population.features
        self._has_rivals = population.has_rivals
        self._sources = population.sources[profiles]
        self._columns = [feature.column.take(profiles) for feature in features]
        self._varieties = [feature.statistics.variety for feature in features]
        self._lengths = [
            lengths(each.values.take(each.codes)).sum() / max(len(each.codes), 1)
            for each in self._columns
        ]
        self._containment = Containment(features, profiles)

    def from_values(self) -> list[Role]:
        """For data that has too few pairs to show more."""
        return self._assign(self._repeats())

    def from_pairs(self, vectors: Vectors, sample: Sample) -> list[Role]:
        repeats = self._repeats()
        agreement = Agreement(self._features, vectors, sample, ignored=repeats)
        implied = {
            coarse: implication
            for coarse, implication in agreement.implications().items()
            if not self._features[coarse].is_person_name
        }
        for coarse, implication in implied.items():
            if implication.share > priors.REPEATED_SHARE and self._is_derived(
                coarse, implication.fine
            ):
                repeats[coarse] = (implication.fine,)

        roles = self._assign(repeats)
        names = [number for number, role in enumerate(roles) if role.is_identifying]
        for own, name in permutations(names, 2):
            is_as_varied = self._varieties[name] > self._varieties[own] / 2
            if (
                self._features[own].kind.is_plain
                and is_as_varied
                and agreement.is_noise(own, name)
            ):
                roles[own] = replace(roles[own], is_identifying=False)

        if not self._has_rivals:
            self._distinguish(roles, agreement)

        parents = {parent for role in roles for parent in role.parents}
        for coarse, implication in implied.items():
            if (
                roles[coarse] == Role()
                and coarse not in parents
                and implication.fine not in repeats
            ):
                roles[coarse] = Role(parents=(implication.fine,))
        return roles

    def _distinguish(self, roles: list[Role], agreement: Agreement) -> None:
        """Each depends on the names, places and contacts, and on those before it."""
        features = self._features
        counted = [number for number, role in enumerate(roles) if not role.repeats]
        names = [
            n for n in counted if roles[n].is_identifying or features[n].is_person_name
        ]
        others = [
            n
            for n in counted
            if not (n in names or self._is_list(n) or self._names_source(n))
        ]
        found = Namesakes(features, agreement, names, others).distinguishing()
        marks = [n for n in others if features[n].marks_an_entity and n not in found]
        for number in (*names, *marks):
            parents = tuple(n for n in roles[number].parents if n not in found)
            roles[number] = replace(roles[number], parents=parents)
        for place, number in enumerate(found):
            parents = (*names, *marks, *found[:place])
            roles[number] = Role(
                parents, is_distinguishing=True, completes_key=number == found[-1]
            )

    def _repeats(self) -> Repeats:
        """The attributes that others hold whole: copies, concatenations and coarse cuts.

        The plain and then the long ones are tried first, so that typed parts remain.
        """
        features, containment, repeats = self._features, self._containment, Repeats()
        numbers = range(len(features))
        for own in sorted(
            numbers,
            key=lambda n: (not features[n].kind.is_plain, -self._lengths[n], -n),
        ):
            others = [n for n in numbers if n not in repeats]
            parts = [n for n in others if (n, own) in containment.pairs]
            wholes = [
                n
                for n in others
                if (own, n) in containment.pairs
                and features[own].kind.is_plain
                and self._varieties[own] < priors.COARSE_VARIETY * self._varieties[n]
            ]
            for containers in filter(None, (parts, wholes)):
                if containment.is_covered(own, containers):
                    repeats[own] = tuple(containers)
        return repeats

    def _is_derived(self, coarse: int, fine: int) -> bool:
        """A sex goes with a name, but still tells Maria from a misspelt Mario."""
        ours, theirs = self._features[coarse], self._features[fine]
        is_as_filled = (
            theirs.statistics.filled >= priors.REPEATED_SHARE * ours.statistics.filled
        )
        return (
            ours.kind.is_plain
            and is_as_filled
            and not (theirs.kind.is_name or theirs.is_person_name)
        )

    def _assign(self, repeats: Repeats) -> list[Role]:
        numbers = range(len(self._features))
        roles = [Role(repeats=repeats.get(number, ())) for number in numbers]
        counted = sorted(set(numbers) - set(repeats), key=self._coarsest_first)
        identifying = self._identifying(counted)
        for place, child in enumerate(counted):
            parents = (
                parent
                for parent in counted[:place]
                if {(parent, child), (child, parent)} & self._containment.pairs
                or _depends_by_type(self._features[child], self._features[parent])
            )
            roles[child] = Role(tuple(parents), is_identifying=child in identifying)
        return roles

    def _coarsest_first(self, number: int) -> tuple[bool, bool, float, int]:
        topic = self._features[number].kind.topic
        sizes = self._varieties if topic is Topic.PLACE else self._lengths
        return topic is Topic.FROM_NAME, topic is Topic.PLACE, sizes[number], number

    def _identifying(self, counted: list[int]) -> set[int]:
        """Given names, birth dates, and the names that vary enough to be the entity's own.

        A brand, an employer or a list of authors names something else. With no name at
        all, one varied attribute stands in.
        """
        features = {number: self._features[number] for number in counted}
        personal = {
            number for number, each in features.items() if each.kind.is_personal
        }
        has_people = any(each.is_person_name for each in features.values())
        has_births = any(not features[number].kind.is_name for number in personal)
        # Books have more titles than their authors have surnames. People have fewer job titles.
        least_variety = max(
            (
                self._varieties[number]
                for number, each in features.items()
                if each.is_person_name and personal
            ),
            default=0,
        )
        names = {
            number
            for number, each in features.items()
            if each.kind.is_name
            and not (each.kind.is_personal or self._is_list(number))
            and (
                each.is_person_name
                or (
                    not (has_births or (has_people and each.is_organization))
                    and self._varieties[number] >= least_variety
                )
            )
        }
        if names | personal:
            return personal | set(self._most_varied(names))

        def suitability(number: int) -> tuple[bool, int]:
            """A serial number or a time of loading varies too, and identifies nothing."""
            kind = features[number].kind
            is_typed = (
                kind.shared_by_relatives > priors.OTHER_SHARE and not kind.is_plain
            )
            return is_typed, self._varieties[number]

        return {max(self._most_varied(counted), key=suitability)}

    def _most_varied(self, numbers: Collection[int]) -> list[int]:
        most = max((self._varieties[number] for number in numbers), default=0)
        return [
            n for n in numbers if self._varieties[n] >= priors.COARSE_VARIETY * most
        ]

    def _names_source(self, number: int) -> bool:
        """Whether each source has one value. Duplicates across sources then always differ in it."""
        column = self._columns[number]
        sources = self._sources[column.is_present]
        values = column.first[column.is_present]
        return code_count(rank_rows(sources, values)) == len(distinct(sources))

    def _is_list(self, number: int) -> bool:
        counts = self._columns[number].counts
        return bool((counts > 1).sum() > (counts == 1).sum())


def _depends_by_type(child: Feature, parent: Feature) -> bool:
    topics = child.kind.topic, parent.kind.topic
    return set(topics) <= set(PLACES) or topics == (Topic.FROM_NAME, Topic.NAME)
