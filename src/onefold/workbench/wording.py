"""The matcher's levels, weights and decisions in a steward's words."""

import re

# A weight beyond this is a rule, which no other evidence can outweigh.
DECISIVE_BITS = 100
STRENGTHS = (
    (10, "very strongly {}"),
    (5, "strongly {}"),
    (2, "{}"),
    (0.5, "a little {}"),
)

LEVELS = {
    "abbreviation": "one is abbreviated",
    "acronym": "one is the other's initials",
    "age_differs": "born a generation apart",
    "brand_differs": "the leading name differs",
    "day_month_swapped": "day and month are swapped",
    "designator_differs": "a word such as North or II differs",
    "differs": "different",
    "ending_differs": "the ending differs, as in Paul and Paula",
    "exact": "the same",
    "exact_key": "the same, and unique",
    "extension_differs": "only the extension differs",
    "family_name_differs": "the family name differs",
    "generation_differs": "another generation, as in Sr and Jr",
    "given_name_differs": "the given name differs",
    "host_typo": "a typo after the @",
    "initial": "one has only the initial",
    "key_differs": "different, and unique",
    "legal_form_differs": "the legal form differs",
    "loosely_similar": "a little alike",
    "middle_name_added": "one has a middle name",
    "middle_name_differs": "the middle name differs",
    "missing": "nothing to compare",
    "near": "close",
    "nickname": "one is a nickname",
    "number_differs": "a number in it differs",
    "number_missing": "one lacks the number",
    "one_part_differs": "the day, month or year differs",
    "one_word": "the same, but a single word",
    "other_script": "in two alphabets",
    "part_of": "one is part of the other",
    "partial": "one is less precise",
    "prefix_added": "one has a dialling prefix",
    "punctuation_differs": "only punctuation differs",
    "qualifier_added": "one adds words to the name",
    "qualifier_differs": "one name with other words after it",
    "same": "the same",
    "same_district": "in the same district",
    "same_local_part": "the same before the @",
    "same_mailbox": "two spellings of one mailbox",
    "same_site": "parts of one website",
    "shared_word": "they share a word",
    "short_form": "one is a short form",
    "similar": "alike",
    "street_similar": "the street is alike",
    "street_variant": "two spellings of one street",
    "suffix_differs": "the ending differs, as in .com and .org",
    "swapped": "given and family name are swapped",
    "title_differs": "the title differs, as in Mr and Mrs",
    "token_typo": "a typo in one word",
    "transliteration": "the same in another alphabet",
    "typo": "a typo apart",
    "unit_differs": "the flat or suite differs",
}
# The terms of a score that belong to no attribute: a heading, and what it means.
PAIR_TERMS = {
    "prior": ("Starting point", "two records picked at random are rarely the same"),
    "relatives": (
        "Look-alikes",
        "relatives, sister firms or variants often share this much",
    ),
    "rivals": ("Other candidates", "another record fits one of these well too"),
}
DECISIONS = {
    "MATCH": "a match",
    "REQUIRES_REVIEW": "evidence both ways",
    "POSSIBLE_MATCH": "a near miss",
    "NO_MATCH": "no match",
}


def level(name: str) -> str:
    if graded := re.fullmatch(r"similar_(\d+)", name):
        return f"about {graded[1]}% alike"
    if graded := re.fullmatch(r"words_added_(\d+)", name):
        return f"the same with words added, about {graded[1]}% alike"
    if graded := re.fullmatch(r"word_differs_(\d+)", name):
        return f"about {graded[1]}% alike, with a word replaced"
    words = name.replace("_percent", "%").replace("_", " ")
    return LEVELS.get(name, f"{words} apart" if name.startswith("about_") else words)


def levels(text: str) -> str:
    """Turns "name=token_typo, born=exact" into "name: a typo in one word; born: …"."""
    return re.sub(
        r"=(\w+)(, |$)", lambda found: f": {level(found[1])}{found[2] and '; '}", text
    )


def without_levels(reason: str) -> str:
    """For a page that shows the evidence itself."""
    return re.sub(r" \(.*\)", "", reason)


def strength(bits: float) -> str:
    if abs(bits) > DECISIVE_BITS:
        return "settles it" if bits > 0 else "rules it out"
    phrase = next(
        (each for least, each in STRENGTHS if abs(bits) >= least), "no effect"
    )
    return phrase.format("for" if bits > 0 else "against")


def chance(score: float) -> str:
    """No model is right often enough to say 0% or 100%."""
    return (
        "under 1%" if score < 0.01 else "over 99%" if score > 0.99 else f"{score:.0%}"
    )


def chance_of_bits(bits: float) -> str:
    return chance(1 / (1 + 2**-bits))
