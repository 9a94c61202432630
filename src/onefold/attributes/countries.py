"""Names and codes of countries, from the Unicode locale data that Babel ships."""

import re
from functools import cache

from babel import Locale
from babel.core import get_global

from onefold.attributes import vocabulary
from onefold.settings import Synonyms


@cache
def country_names(*languages: str) -> Synonyms:
    """The ISO code of each country or continent, with its names."""
    names = (
        (code, name)
        for language in languages
        for code, name in Locale(language).territories.items()
    )
    return (*names, *vocabulary.table("countries"))


def country_code(written: str) -> str | None:
    """From an ISO code of two or three letters, a locale such as en-GB, or a name."""
    code = re.sub(r"^[A-Z]{2}[-_](?=[A-Z]{2}$)", "", written.strip().upper())
    aliases = get_global("territory_aliases").get(code)
    if aliases:
        return str(aliases[0])
    if re.fullmatch("[A-Z]{2}", code):
        return code
    return _codes_by_name().get(vocabulary.spelled([written])[0])


@cache
def _codes_by_name() -> dict[str, str]:
    return vocabulary.keys_by_word(country_names(*vocabulary.languages()))
