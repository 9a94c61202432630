"""What is known of each language's words, from the TOML file of that language.

A table maps a word to others, with commas between them, as people write them. A value
does not say what language it is in, so the tables of all languages hold at once.
"""

import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from importlib import resources
from typing import Any

import pyarrow as pa

from onefold.attributes.base import plain_words
from onefold.attributes.typography import caseless, plain
from onefold.comparing.words import in_latin
from onefold.primitives.strings import Strings
from onefold.settings import Synonyms

Spelling = Callable[[Strings], Strings]
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


@cache
def languages() -> dict[str, dict[str, Any]]:
    """By their ISO codes. English is last, and so holds where two give one key."""
    files = sorted(
        resources.files(__name__).iterdir(),
        key=lambda file: (file.name == "en.toml", file.name),
    )
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8"))
        for file in files
        if file.name.endswith(".toml")
    }


def table(name: str) -> Synonyms:
    """The entries of a table in every language, each as its key and then its words."""
    return tuple(
        (key, *words.split(", "))
        for language in languages().values()
        for key, words in language.get(name, {}).items()
    )


def listed(name: str, *keys: str) -> list[str]:
    """The words that a table has under some keys, or under any."""
    return [
        word for key, *words in table(name) if key in keys or not keys for word in words
    ]


def latin_words(text: Strings) -> Strings:
    return in_latin(plain_words(text))


def spelled(words: Iterable[str], spelling: Spelling = latin_words) -> list[str]:
    """Each word as a value would have it when it is compared."""
    written = caseless(plain(pa.array(list(words), pa.string())))
    return list(spelling(written).to_pylist())


def keys_by_word(entries: Synonyms, spelling: Spelling = latin_words) -> dict[str, str]:
    """The key of each entry, as it is, for each spelling of the entry's words."""
    pairs = [
        (variant, key)
        for key, *words in entries
        for word in words
        for variant in dict.fromkeys([word, word.translate(UMLAUTS)])
    ]
    variants = spelled((word for word, _ in pairs), spelling)
    return {word: key for word, (_, key) in zip(variants, pairs, strict=True) if word}


def extended(
    known: dict[str, str], own: Synonyms, spelling: Spelling = latin_words
) -> dict[str, str]:
    """With the user's synonyms, which take the known substitute of any one of them."""
    substitutes = dict(known)
    for synonyms in own:
        words = list(filter(None, spelled(synonyms, spelling)))
        usual = [substitutes[word] for word in words if substitutes.get(word)]
        usual += [word for word in words if word in known.values()]
        usual += sorted(words, key=len)
        substitutes |= dict.fromkeys(words, next(iter(usual), ""))
    return substitutes
