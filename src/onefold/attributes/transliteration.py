"""How far names can be compared across writing systems."""

import re
from dataclasses import dataclass
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from rapidfuzz.distance import Levenshtein, Prefix

from onefold.attributes import vocabulary
from onefold.attributes.scripts import (
    ARABIC,
    CYRILLIC,
    GREEK,
    HAN,
    HANGUL,
    HEBREW,
    KANA,
    LATIN,
    UNKNOWN,
)
from onefold.comparing.words import (
    any_of,
    in_latin,
    is_rotation,
    rewrite_words,
    rotations,
    substitute,
    words_of,
)
from onefold.primitives.arrays import NONE, Ints, Mask, as_ints, compacted
from onefold.primitives.column import Column
from onefold.primitives.strings import (
    PythonStrings,
    Strings,
    as_python,
    each,
    is_beyond_ascii,
    matches,
    pairwise,
    patch,
    replace,
)

# Letters that anyascii would drop, or join to their neighbours as if they were "sh".
ABJAD_LETTERS = str.maketrans(
    dict.fromkeys("اأإآةى", "a")
    | dict.fromkeys("ءعעא", "e")
    | dict.fromkeys("هہה", "Ah")
    | dict.fromkeys("حח", "Eh")
    | {"ב": "b"}
)
PERSIAN_LETTERS = str.maketrans(dict.fromkeys("ضظذ", "z") | {"ث": "s"})
# What all spellings of a word in Latin letters keep: its consonants, by rough class,
# whether it begins with a vowel, and whether it ends in "a", as many women's names do.
# A closing "e" may stand for an "a" or for nothing.
OUTLINE_RULES = (
    (r"([aeiouy])h$", r"\1"),
    (r"([aeiou])j$", r"\1y"),
    ("x", "ks"),
    ("tsch", "s"),
    ("t[sz]", "si"),
    ("d?zh", "j"),
    ("shch|sch|sh|z|c([eiy])", r"s\1"),
    ("dj|t?ch|[kg]h|[cgjq]", "k"),
    ("[dt]h|d", "t"),
    ("[bpf]h|[pf]", "b"),
    ("^[aeiouyvw]", "V"),
    ("a$", "A"),
    ("e$", "E"),
    ("[aeiouyvw]", ""),
    *((f"{letter}+", letter) for letter in "bhklmnrst"),
)
# A word that could be one character in any Chinese language.
SYLLABLE = r"(^| )([cdghkpstz]?[a-z])?w?[aeiouy]+(ng|[hkmnprtw])?( |$)"
THREE_SYLLABLES = "([aeiou]+[^aeiou ]+){2}[aeiou]"
ROMAJI = r"^((([kgnhbpmr]y?|sh|ch|ts|[sztdfj])?[aiueo])|wa|y[auo]|n| )+$"


def in_pinyin(text: Strings) -> Strings:
    """Chinese characters by their Mandarin readings, and any other script in Latin."""
    as_names = substitute(text, _family_name_readings())
    has_characters = is_beyond_ascii(as_names)
    return patch(
        as_names, has_characters, as_names, lambda name: anyascii(name).lower()
    )


@dataclass(frozen=True)
class Likeness:
    """What pairs of names in two scripts show. A pair that is none of these says nothing."""

    agrees: Mask
    shares_a_word: Mask
    """One outer word agrees and the other plainly differs, as between relatives."""
    differs: Mask
    is_by_pinyin: Mask

    @classmethod
    def of(cls, names: Strings, scripts: Ints, left: Ints, right: Ints) -> "Likeness":
        used, places = compacted(np.append(left, right), len(names))
        names, scripts, pair = names.take(used), scripts[used], np.split(places, 2)
        has_han = np.asarray((scripts[pair] == HAN).any(axis=0))
        found = np.empty((3, len(left)), np.bool_)
        for is_chosen, compare in (has_han, _by_pinyin), (~has_han, _by_outline):
            if is_chosen.any():
                found[:, is_chosen] = compare(
                    names, scripts, *(side[is_chosen] for side in pair)
                )
        agrees, shares_a_word, differs = found
        return cls(agrees, shares_a_word, differs, has_han)


def _by_pinyin(names: Strings, scripts: Ints, left: Ints, right: Ints) -> list[Mask]:
    """The same characters have other readings in Cantonese, Japanese and Korean.

    So a name differs from them only if it is plainly Mandarin, or has none of the known
    spellings of their family name.
    """
    read = in_pinyin(names)
    other = np.where(scripts[left] == HAN, right, left)
    is_pinyin = matches(read, _pinyin_pattern()) & (scripts == LATIN)
    is_mandarin = is_pinyin & ~matches(read, ROMAJI)
    has_two = matches(read, " ")
    is_whole = has_two[left] & has_two[right]
    ends = [as_python(replace(read, others)) for others in (" .*", ".* ")]
    shares = np.any([a[left] == b[right] for a in ends for b in ends], axis=0)
    spellings = _family_name_spellings(names)
    lacks_family_name = np.where(
        spellings.is_present[left] & spellings.is_present[right],
        spellings.shared_count(left, right) == 0,
        ~matches(read, SYLLABLE)[other],
    )
    may_be_japanese = matches(read, ROMAJI) & (
        ~is_pinyin | matches(read, THREE_SYLLABLES)
    )
    lacks_family_name &= ~(may_be_japanese | np.isin(scripts, [HANGUL, KANA]))[other]
    is_plainly_mandarin = is_mandarin[other] & (
        matches(read, "x|q|zh")[other] | ~has_two[left] & ~has_two[right]
    )
    return [
        is_rotation(rotations(read), left, right),
        is_whole & shares & is_pinyin[other],
        is_plainly_mandarin & ~(is_whole & shares)
        | is_whole & ~shares & lacks_family_name,
    ]


def _family_name_spellings(names: Strings) -> Column:
    """A name's words in Latin letters. Of characters, those of a well-known family name."""
    spelled = substitute(in_latin(names), _spellings_by_character())
    words = words_of(spelled)
    return words.keep(~is_beyond_ascii(words.values)[words.codes])


def _by_outline(names: Strings, scripts: Ints, left: Ints, right: Ints) -> list[Mask]:
    outlines = _outlines(names, scripts)
    # The other scripts write a closing "a" too seldom, or too often, to go by it.
    marks_ending = np.isin(scripts, [LATIN, CYRILLIC, GREEK, ARABIC, HEBREW])
    ends = [
        _Words.of(replace(outlines, others), marks_ending) for others in (" .*", ".* ")
    ]
    (first, across), (back, last) = (
        [ours.against(theirs, left, right) for theirs in ends] for ours in ends
    )
    spaces = as_ints(pc.count_substring(outlines, " "))
    is_split_otherwise = (spaces[left] != spaces[right]) & is_rotation(
        rotations(replace(outlines, "[AEV]")), left, right
    )
    is_whole = (spaces[left] > 0) & (spaces[right] > 0)
    both = scripts[[left, right]]
    shares_a_word = (
        last.is_near & first.differs
        | across.is_near & back.differs
        | back.is_near & across.differs
        | first.is_near & last.differs & (both == HANGUL).any(axis=0)
    )
    are_far = first.is_far & last.is_far & across.is_far & back.is_far
    return [
        first.agrees & last.agrees | across.agrees & back.agrees | is_split_otherwise,
        is_whole & shares_a_word,
        (both != UNKNOWN).all(axis=0)
        & np.where(is_whole, are_far, first.differs & last.differs),
    ]


class _WordLikeness(NamedTuple):
    is_near: Mask
    is_far: Mask
    ends_otherwise: Mask

    @property
    def agrees(self) -> Mask:
        return self.is_near & ~self.ends_otherwise

    @property
    def differs(self) -> Mask:
        return self.is_far | self.is_near & self.ends_otherwise


class _Words(NamedTuple):
    """The outline of one word of each name."""

    stems: PythonStrings
    endings: Ints
    """Whether it ends in "a", or NONE if that is uncertain."""
    begins_softly: Mask
    """Josef, Gasan and Hrytsenko are also Yosef, Hasan and Gritsenko."""

    @classmethod
    def of(cls, outlines: Strings, marks_ending: Mask) -> "_Words":
        is_certain = marks_ending & ~matches(outlines, "E$")
        return cls(
            as_python(replace(outlines, "[AE]")),
            np.where(is_certain, matches(outlines, "A$"), NONE),
            matches(outlines, "^[Vkh]"),
        )

    def against(self, other: "_Words", left: Ints, right: Ints) -> _WordLikeness:
        pair = self.stems[left], other.stems[right]
        similarity = pairwise(Levenshtein.normalized_similarity, *pair)
        begin_alike = pairwise(Prefix.similarity, *pair) > 0
        begin_softly = self.begins_softly[left] & other.begins_softly[right]
        return _WordLikeness(
            is_near=(similarity >= 0.75) & begin_alike,
            is_far=(similarity <= 0.5) | ~(begin_alike | begin_softly),
            ends_otherwise=(self.endings[left] ^ other.endings[right]) == 1,
        )


def _outlines(names: Strings, scripts: Ints) -> Strings:
    is_abjad = np.isin(scripts, [ARABIC, HEBREW])
    lettered = patch(names, is_abjad, names, _with_abjad_letters_apart)
    latin = in_latin(pc.ascii_lower(replace(lettered, r"(^| )[AE]h", r"\1h")))
    usual = substitute(latin, _usual_spellings())
    # An article is left out as often as it is written, and "Abdul" is half a name.
    joined = replace(usual, r"\b[ae]bd([aeu]l)? ([ae]l ?)?", "abdal")
    bare = replace(joined, r"(^[ae]l | ([ae]l ?|bint? |ibn |bnt? )+)(\S{3})", r" \3")
    return rewrite_words(
        bare,
        lambda words: reduce(
            lambda text, rule: replace(text, *rule), OUTLINE_RULES, words
        ),
    )


def _with_abjad_letters_apart(name: str) -> str:
    is_persian = re.search("[پچژگکی]", name)
    return name.translate(
        ABJAD_LETTERS | PERSIAN_LETTERS if is_persian else ABJAD_LETTERS
    )


@cache
def _usual_spellings() -> dict[str, str]:
    return vocabulary.keys_by_word(vocabulary.table("romanizations"))


@cache
def _spellings_by_character() -> dict[str, str]:
    return {
        key: " ".join(words).lower() for key, *words in vocabulary.table("spellings")
    }


@cache
def _family_name_readings() -> dict[str, str]:
    entries = vocabulary.table("readings")
    return {word: key for key, *words in entries for word in words}


@cache
def _pinyin_pattern() -> str:
    characters = pa.array(map(chr, range(0x4E00, 0x9FA6)))
    syllables = set(each(characters, lambda one: anyascii(one).lower()).to_pylist())
    return f"^({any_of(filter(re.compile('[aeiou]').search, syllables))}| )+$"
