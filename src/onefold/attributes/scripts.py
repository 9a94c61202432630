"""The writing system that a value is in."""

from functools import cache

import numpy as np
from opencc import OpenCC

from onefold.comparing.comparison import Level, Meaning
from onefold.primitives.arrays import Ints
from onefold.primitives.strings import Strings, is_beyond_ascii, matches, patch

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


def scripts_of(text: Strings) -> Ints:
    scripts = np.full(len(text), LATIN)
    rows = np.flatnonzero(is_beyond_ascii(text))
    rows = rows[matches(text.take(rows), r"[^\x00-\x{24f}]")]
    for number, letters in enumerate(SCRIPT_LETTERS, start=HAN):
        is_found = matches(text.take(rows), letters)
        scripts[rows[is_found]], rows = number, rows[~is_found]
    return scripts


def simplified(text: Strings) -> Strings:
    """With traditional Chinese characters in their simplified forms."""
    has_han = is_beyond_ascii(text)
    has_han[has_han] = matches(text.filter(has_han), r"\p{Han}")
    return patch(text, has_han, text, lambda name: "".join(map(_simplified, name)))


@cache
def _simplified(character: str) -> str:
    return str(_converter().convert(character))


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")
