"""The classes of pairs that a table has, and what sets each apart."""

from dataclasses import dataclass
from functools import cached_property

from onefold.attributes.base import PLACES, Topic
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.model.parameters import Role


@dataclass(frozen=True)
class Classes:
    """Matches, relatives, and a class of look-alikes for each attribute that some may share."""

    population: Population
    roles: list[Role]

    @property
    def features(self) -> list[Feature]:
        return self.population.features

    @cached_property
    def lookalikes(self) -> list[int | None]:
        """The attribute that each class of look-alikes shares, or None for the relatives.

        Namesakes are a class only where another attribute can tell them from matches, and
        rivals do not. Nothing but a person has a birth date, so that makes no class.
        Nor does an identifier, where there is too little data to show that it is shared.
        """
        features = self.features
        is_small = self.population.total < priors.LEAST_PROFILES
        has_namesakes = sum(map(self._is_name, range(len(features)))) > 1
        has_namesakes |= bool(self.distinguishing)
        has_namesakes &= not self.population.has_rivals
        shared = (
            number
            for number, role in enumerate(self.roles)
            if not (role.repeats or (is_small and features[number].kind.has_edges))
            and (
                not role.is_identifying
                or (has_namesakes and features[number].kind.is_name)
            )
        )
        return [None, *shared]

    @cached_property
    def has_relatives(self) -> bool:
        """Whether there is a home for them to share, or a second name."""
        return self.name_count > 1 or any(
            feature.kind.shared_by_relatives > 1 / 3
            and not (role.is_identifying or role.repeats)
            for feature, role in zip(self.features, self.roles, strict=True)
        )

    @cached_property
    def site(self) -> int | None:
        """The finest place of anything but a person."""
        places = [
            (each.is_address, each.statistics.variety, number)
            for number, each in enumerate(self.features)
            if each.kind.topic in PLACES and not self.roles[number].repeats
        ]
        has_people = any(each.is_person_name for each in self.features)
        return max(places)[-1] if places and not has_people else None

    @cached_property
    def distinguishing(self) -> list[Role]:
        return [role for role in self.roles if role.is_distinguishing]

    @cached_property
    def name_count(self) -> int:
        return sum(role.is_identifying for role in self.roles)

    def is_only_name(self, number: int) -> bool:
        return self.roles[number].is_identifying and self.name_count == 1

    def is_lasting(self, number: int) -> bool:
        """Whether the matches should not learn lightly that this attribute differs.

        People move, but a firm at another address is as likely another branch.
        """
        return self._is_name(number) or number == self.site

    def is_own(self, number: int, shared: int | None) -> bool:
        """Whether each member of a class has a value of its own.

        Namesakes who also had one home or one email would be one entity, unless
        something else distinguishes them.
        """
        kind = self.features[number].kind
        if shared is None or not self.roles[shared].is_identifying:
            return self.roles[number].is_identifying
        is_contact = kind.has_edges or kind.topic is Topic.PLACE
        is_contact &= not self.distinguishing
        return number != shared and (self._is_name(number) or is_contact)

    def _is_name(self, number: int) -> bool:
        role, feature = self.roles[number], self.features[number]
        return role.is_identifying or (feature.is_person_name and not role.repeats)
