"""One way to write the words and numbers of an address."""

from functools import cache

from onefold.attributes import vocabulary
from onefold.attributes.base import reread
from onefold.attributes.designators import common_designators
from onefold.comparing.words import (
    any_of,
    look_up,
    rewrite_words,
    substitute,
    substitute_phrases,
)
from onefold.primitives.strings import Strings, matches, replace, replace_where, squeeze
from onefold.settings import Synonyms

NUMBER = r"\b\d+[a-z]?\b"
FLOORS = [f"floor{number}" for number in (*range(100), "top", "base")]
# In order. They find the words "floor", "unit" and "no" that the vocabulary gives.
NUMBER_RULES = (
    (r"\b(\d\d?)(?:th|e) floor\b", r"floor\1"),
    (r"\bfloor (\d\d?)(?:th)?\b", r"floor\1"),
    (r"(\d.* )(\d\d?) floor\b", r"\1floor\2"),
    (r"^(\d\d?) floor( .*\d)", r"floor\1\2"),
    (r"(?:\bno|([a-z]{2}) n) (\d+[a-z]?)\b", r"\1 \2"),
    # The number of a flat goes after that of its house.
    (r"^unit +(\d+[a-z]?|[a-z]) (.*\d.*)", r"\2 \1"),
    (r"\bunit\b", ""),
    # Other letters may be the start of the street, as in "12 N Elm St" and "12 r Hugo".
    (r"(\d) ([abdfh]\b|[a-z]$)", r"\1\2"),
)
NEEDS_RULES = r"\b(floor|unit|no)\b|[a-z] n \d|\d [a-z]\b"


def in_usual_words(addresses: Strings, own: Synonyms) -> Strings:
    substitutes = _usual_words(own)
    is_french = matches(addresses, r"\d ?(bis|ter)\b")
    lettered = replace_where(
        addresses, is_french, r"(\d) ?(?:(b)is|(t)er)\b", r"\1\2\3"
    )
    usual = rewrite_words(
        substitute_phrases(lettered, substitutes),
        lambda words: _usual(words, substitutes),
    )
    return reread(usual, matches(usual, NEEDS_RULES), usual, _with_usual_numbers)


def _usual(words: Strings, substitutes: dict[str, str]) -> Strings:
    """Of distinct words. "Lindenstraße" becomes two."""
    known = look_up(words, substitutes)
    ending = rf"^([a-z]{{3,}}?)({_street_endings()})(\d+[a-z]?)?$"
    split = reread(
        known,
        matches(known, ending),
        known,
        lambda joined: substitute(replace(joined, ending, r"\1 \2 \3"), substitutes),
    )
    unpadded = replace(split, r"\b0+(\d)", r"\1")
    ordinals = replace(
        unpadded, r"^(\d+)(st|nd|rd|er|re|ere|eme|te|ter|de|ste)$", r"\1th"
    )
    return replace(ordinals, r"^(\d+)o$", r"\1")


def _with_usual_numbers(addresses: Strings) -> Strings:
    for rule in NUMBER_RULES:
        addresses = replace(addresses, *rule)
    return squeeze(addresses)


@cache
def _street_endings() -> str:
    return any_of(vocabulary.spelled(vocabulary.listed("street_endings")))


@cache
def _usual_words(own: Synonyms) -> dict[str, str]:
    tables = vocabulary.table("place_words") + vocabulary.table("street_words")
    known = dict(common_designators().usual) | vocabulary.keys_by_word(tables)
    return vocabulary.extended(known, own)
