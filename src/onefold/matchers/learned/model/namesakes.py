"""Which attributes tell records of one name apart, as a size does or an invoice's number.

To the likelihood alone they look like noise, since most pairs of one name differ in them.
"""

from dataclasses import dataclass
from functools import cached_property, partial

from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.model.dependence import Agreement, Tally


@dataclass(frozen=True)
class Namesakes:
    """The pairs that are equal in all `names`. The `others` hold one value each."""

    features: list[Feature]
    agreement: Agreement
    names: list[int]
    others: list[int]

    def distinguishing(self) -> list[int]:
        candidates = [n for n in self.others if self._may_distinguish(n)]
        if self._meet_by_chance():
            return [n for n in candidates if self._all.mostly_differ(n)]
        of_transactions = self._of_transactions(candidates)
        return [n for n in candidates if n in of_transactions or self._varies(n)]

    @cached_property
    def _all(self) -> Tally:
        return self.agreement.among(self.names)

    @property
    def _has_people(self) -> bool:
        return any(self.features[name].is_person_name for name in self.names)

    @property
    def _are_titles(self) -> bool:
        return all(self.features[name].kind.is_plain for name in self.names)

    def _meet_by_chance(self) -> bool:
        """Whether several names combine freely, as two teams do, and so name nothing together."""
        first, *others = self.names
        if not (others and self._are_titles):
            return False
        pairs = self.agreement.among([first])
        return all(
            pairs.chance[n] > priors.RARE_CHANCE and pairs.excess(n) <= 0
            for n in others
        )

    def _may_distinguish(self, number: int) -> bool:
        """Where namesakes have one home or contact, a code or a date only says whence they came.

        Words may still name a branch or a department, but a person has none.
        """
        feature = self.features[number]
        marks = [n for n, each in enumerate(self.features) if each.marks_an_entity]
        if not self._share_much(marks):
            return feature.kind.is_detail
        return feature.kind.is_detail and feature.is_worded and not self._has_people

    def _share_much(self, attributes: list[int]) -> bool:
        shared = [n for n in attributes if self._all.agreeing[n] > 1 / 2]
        return bool(self._all.chance[shared].prod() < priors.RARE_CHANCE)

    def _of_transactions(self, candidates: list[int]) -> list[int]:
        """With an amount and a date of its own, a record is not the vendor that it names.

        Without a number among them, they are as likely a row's id and its time of loading.
        So they are if most names occur just twice, as in two lists of the same firms.
        """
        own = [
            n
            for n in candidates
            if self._all.mostly_differ(n)
            and not (self.features[n].is_category or self.features[n].is_worded)
        ]
        amounts = [
            n for n in candidates if self.features[n].kind.compared_as == "number"
        ]
        unnamed = [n for n in range(len(self.features)) if n not in self.names]
        if dates := [n for n in own if self._may_recur(n)]:
            unnamed = [n for n in unnamed if n not in amounts]
        is_complete = amounts and (dates or (len(own) > 1 and set(own) & set(amounts)))
        if not is_complete or self._share_much(unnamed):
            return []
        lone, _ = self.agreement.among_lone(self.names, [])
        return own if lone.compared.max() < self._all.compared.max() / 2 else []

    def _may_recur(self, number: int) -> bool:
        """Whether it may be the date of a payment of one amount. No typo shows it to be noise."""
        if self.features[number].kind.compared_as != "datetime":
            return False
        misspelt = self.agreement.among_misspelt(self.names, [])
        has_typos = (
            misspelt.compared[number] > priors.RARE_CHANCE * self._all.compared[number]
        )
        by_chance = max(
            priors.RARE_CHANCE, priors.MISSPELT_EXCESS * misspelt.chance[number]
        )
        return not (has_typos and misspelt.same[number] < by_chance)

    def _varies(self, number: int) -> bool:
        """A colour may show only among the variants of one size, so others are held equal too."""
        rest = [n for n in self.others if n != number]
        conditions = dict.fromkeys([(), tuple(rest), *((each,) for each in rest)])
        return any(self._varies_among(number, list(each)) for each in conditions)

    def _varies_among(self, number: int, equal: list[int]) -> bool:
        """Whether namesakes mostly differ in it, and not as they do in noise.

        Each size of a product occurs once, so sizes agree less than chance has it.
        Duplicates can lift that to chance or above. But they give themselves away by
        their typos, and then agree on the size.
        """
        feature, pairs = self.features[number], self.agreement.among(self.names + equal)
        misspelt = partial(self.agreement.among_misspelt, self.names, equal)
        is_edition = self._are_titles and feature.is_discrete
        if not pairs.mostly_differ(number):
            return is_edition and misspelt().differ_less(number, pairs)
        excess = pairs.excess(number)
        if excess < 0:
            # Where duplicates avoid each other's value too, it only names their source.
            return self.agreement.among_lone(self.names, equal)[1].excess(number) >= 0
        if is_edition and (excess or feature.is_year):
            return True
        if self._has_people or feature.marks_an_entity:
            return False
        return misspelt().are_equal_more(number, pairs)
