"""Writing systems, and how far names can be compared across them."""

import re
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from rapidfuzz.distance import Levenshtein, Prefix

from onefold.attributes import vocabulary
from onefold.comparing.comparison import Level, Meaning
from onefold.comparing.words import (
    any_of,
    in_latin,
    is_rotation,
    rewrite_words,
    rotations,
    substitute,
)
from onefold.primitives.arrays import Ints, Mask, compacted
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

OTHER_SCRIPT = Level("other_script", 0.005, 0.005, Meaning.SILENT)
# A value is in the first of these that it has a letter of, and otherwise in Latin.
SCRIPT_LETTERS = (
    r"\p{Han}",
    r"\p{Hangul}",
    r"\p{Hiragana}|\p{Katakana}",
    *(rf"\p{{{name}}}" for name in ("Cyrillic", "Greek", "Arabic", "Hebrew")),
    r"\p{Armenian}|\p{Georgian}|[\x{900}-\x{dff}]",
    r"[^\PL\p{Latin}\p{Common}]",
)
LATIN, HAN, HANGUL, KANA, CYRILLIC, GREEK, ARABIC, HEBREW, _, UNKNOWN = range(10)

# Letters that anyascii would drop, or join to their neighbours as if they were "sh".
ABJAD_LETTERS = str.maketrans(
    dict.fromkeys("اأإآةىא", "a")
    | dict.fromkeys("ءعע", "e")
    | dict.fromkeys("هہה", "Ah")
    | dict.fromkeys("حח", "Eh")
    | {"ב": "b"}
)
# What all spellings of a word in Latin letters keep: its consonants, by rough class,
# whether it begins with a vowel, and whether it ends in "a", as many women's names do.
# A closing "e" may stand for an "a" or for nothing.
OUTLINE_RULES = (
    (r"([aeiouy])h$", r"\1"),
    (r"([aeiou])j$|^j([ou]|a[nk])", r"\1y\2"),
    ("x", "ks"),
    ("d?zh", "j"),
    ("shch|tsch|sch|sh|t[sz]|z|c([eiy])", r"s\1"),
    ("dj|t?ch|[kg]h|[cgjq]", "k"),
    ("[dt]h|d", "t"),
    ("[bpf]h|[pf]", "b"),
    ("^[aeiouyvw]", "V"),
    ("a$", "A"),
    ("e$", "E"),
    ("[aeiouyvw]", ""),
    *((f"{letter}+", letter) for letter in "bhklmnrst"),
)
ROMAJI = r"^((([kgnhbpmr]y?|sh|ch|ts|[sztdfj])?[aiueo])|wa|y[auo]|n| )+$"


def scripts_of(text: Strings) -> Ints:
    scripts = np.full(len(text), LATIN)
    rows = np.flatnonzero(is_beyond_ascii(text))
    rows = rows[matches(text.take(rows), r"[^\x00-\x{24f}]")]
    for number, letters in enumerate(SCRIPT_LETTERS, start=HAN):
        is_found = matches(text.take(rows), letters)
        scripts[rows[is_found]], rows = number, rows[~is_found]
    return scripts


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

    So a name can differ from them only if it is itself plainly Mandarin.
    """
    read = in_pinyin(names)
    other = np.where(scripts[left] == HAN, right, left)
    is_pinyin = matches(read, _pinyin_pattern()) & (scripts == LATIN)
    is_mandarin = is_pinyin & ~matches(read, ROMAJI)
    has_two = matches(read, " ")
    is_whole = has_two[left] & has_two[right]
    ends = _outer_words(read)
    shares = np.any([a[left] == b[right] for a in ends for b in ends], axis=0)
    return [
        is_rotation(rotations(read), left, right),
        is_whole & shares & is_pinyin[other],
        is_mandarin[other]
        & (matches(read, "x|q|zh")[other] | ~has_two[left] & ~has_two[right]),
    ]


def _by_outline(names: Strings, scripts: Ints, left: Ints, right: Ints) -> list[Mask]:
    outlines = _outlines(names, scripts)
    # The other scripts write a closing "a" too seldom, or too often, to go by it.
    marks_ending = np.isin(scripts, [LATIN, CYRILLIC, GREEK, ARABIC, HEBREW])
    goes_by_ending = marks_ending[left] & marks_ending[right]
    stems = replace(outlines, "[AE]")

    def likeness(one: int, other: int) -> tuple[Mask, Mask]:
        ours, theirs = words[one][left], words[other][right]
        similarity = pairwise(Levenshtein.normalized_similarity, ours, theirs)
        begin_alike = pairwise(Prefix.similarity, ours, theirs) > 0
        end_alike = (ends_in_a[one][left] == ends_in_a[other][right]) | ~goes_by_ending
        end_alike |= ends_in_e[one][left] | ends_in_e[other][right]
        return (
            (similarity >= 0.75) & begin_alike & end_alike,
            (similarity <= 0.5) | ~begin_alike | ~end_alike & (similarity == 1),
        )

    words = _outer_words(stems)
    ends_in_a, ends_in_e = (
        (matches(outlines, rf"^\S*{mark}"), matches(outlines, f"{mark}$"))
        for mark in "AE"
    )
    (first, no_first), (last, no_last) = likeness(0, 0), likeness(1, 1)
    (across, no_across), (back, no_back) = likeness(0, 1), likeness(1, 0)
    is_whole = np.all(matches(outlines, " ")[[left, right]], axis=0)
    is_known = np.all(scripts[[left, right]] != UNKNOWN, axis=0)
    return [
        first & last | across & back | is_rotation(rotations(outlines), left, right),
        is_whole & (last & no_first | across & no_back | back & no_across),
        is_known & no_first & no_last & no_across & no_back,
    ]


def _outer_words(text: Strings) -> tuple[PythonStrings, PythonStrings]:
    return as_python(replace(text, " .*")), as_python(replace(text, ".* "))


def _outlines(names: Strings, scripts: Ints) -> Strings:
    is_abjad = np.isin(scripts, [ARABIC, HEBREW])
    lettered = patch(names, is_abjad, names, lambda name: name.translate(ABJAD_LETTERS))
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


@cache
def _usual_spellings() -> dict[str, str]:
    return vocabulary.keys_by_word(vocabulary.table("romanizations"))


@cache
def _family_name_readings() -> dict[str, str]:
    entries = vocabulary.table("readings")
    return {word: key for key, *words in entries for word in words}


@cache
def _pinyin_pattern() -> str:
    characters = pa.array(map(chr, range(0x4E00, 0x9FA6)))
    syllables = set(each(characters, lambda one: anyascii(one).lower()).to_pylist())
    return f"^({any_of(filter(re.compile('[aeiou]').search, syllables))}| )+$"
