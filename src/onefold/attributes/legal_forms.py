"""The legal forms of companies, in full and abbreviated."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc
from cleanco.termdata import terms_by_type

from onefold.attributes import vocabulary
from onefold.attributes.base import reread
from onefold.attributes.vocabulary import Spelling
from onefold.comparing.words import any_of, extract
from onefold.primitives.arrays import as_ints
from onefold.primitives.column import Column
from onefold.primitives.strings import Strings, matches, replace, replace_where
from onefold.settings import Synonyms

# "Company" says nothing of the form.
GENERIC = "co"
CUT = "|"


@dataclass(frozen=True)
class LegalForms:
    spelling: Spelling
    """How the names are spelled."""
    own: Synonyms

    def split(self, names: Strings) -> tuple[Strings, Strings]:
        """Each name without its legal form, and the form as the name has it."""
        endings, leading, inner = self._patterns
        begins_with_one = matches(names, leading)
        names = replace_where(names, begins_with_one, f"{leading}(.*)", r"\2 \1")
        # The whole match, unlike a group, is found in one quick pass.
        cut = replace(pc.binary_join_element_wise(names, CUT, ""), endings, rf"{CUT}\0")
        parts = pc.split_pattern(cut, CUT)
        bare, forms = pc.list_element(parts, 0), pc.list_element(parts, 1)
        has_inner = matches(bare, inner)
        forms = reread(forms, has_inner, bare, lambda each: extract(each, inner))
        return replace_where(bare, has_inner, inner, " "), forms

    def meanings(self, endings: Strings) -> Column:
        """For each ending from `split`, the forms that it may stand for."""
        encoded = endings.dictionary_encode()
        lists = [
            sorted(self._meanings(each)) for each in encoded.dictionary.to_pylist()
        ]
        by_ending = Column.from_lists(pa.array(lists, pa.list_(pa.string())))
        return by_ending.take(as_ints(encoded.indices))

    def _meanings(self, ending: str) -> set[str]:
        forms = [form for form in self._forms_in(ending.split()) if form != GENERIC]
        compounds = {" ".join(pair) for pair in pairwise(forms)} & self._compounds
        found = compounds or set(forms)
        return found.union(*(self._translations.get(form, ()) for form in found))

    def _forms_in(self, words: list[str]) -> Iterator[str]:
        while words:
            terms = ("".join(words[:size]) for size in range(len(words), 0, -1))
            place, form = next(
                (
                    (n, self._by_letters[term])
                    for n, term in enumerate(terms)
                    if term in self._by_letters
                ),
                (len(words) - 1, GENERIC),
            )
            yield form
            words = words[len(words) - place :]

    @cached_property
    def _forms(self) -> dict[str, str]:
        """The usual abbreviation for each way to write a form."""
        entries = tuple(
            (key, key, *words) for key, *words in vocabulary.table("legal_forms")
        )
        known = vocabulary.keys_by_word(entries, self.spelling)
        listed = (term for terms in terms_by_type.values() for term in terms)
        terms = set(filter(None, vocabulary.spelled(listed, self.spelling)))
        single = terms | known.keys()
        others = {
            term: term.replace(" ", "")
            for term in sorted(terms)
            if " " not in term or not set(term.split()) <= single
        }
        return vocabulary.extended(others | known, self.own, self.spelling)

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {term.replace(" ", ""): form for term, form in self._forms.items()}

    @cached_property
    def _patterns(self) -> tuple[str, str, str]:
        terms = any_of(self._forms).replace(" ", " ?")
        leading = set(vocabulary.listed("legal_form_uses", "leading"))
        firsts = any_of(term for term, form in self._forms.items() if form in leading)
        inner = any_of(vocabulary.listed("legal_form_uses", "inner"))
        return rf"( ({terms}))+\{CUT}", f"^({firsts}) ", f" ({inner}) "

    @cached_property
    def _compounds(self) -> set[str]:
        return set(vocabulary.listed("legal_form_uses", "compound"))

    @cached_property
    def _translations(self) -> dict[str, list[str]]:
        return {
            key: forms for key, *forms in vocabulary.table("legal_form_translations")
        }
