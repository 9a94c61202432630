"""Keeping `local_only` values out of text that may leave the machine."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from onefold.inspection.reading.records import values_of
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType

WITHHELD = "[withheld]"
# A shorter value is withheld only as a whole word, since it is in many others by chance.
# Counting bytes lets two Chinese characters, which have no spaces around them, suffice.
TELLING_BYTES = 5


class Withholder:
    """Finds local values inside other text: a key, a note, another attribute.

    Only letters and digits are compared, so 123-45-6789 is found in "SSN 123456789".
    """

    def __init__(self, local_values: Iterable[str]) -> None:
        self._values = {"".join(map(_folded, value)) for value in local_values} - {""}
        self._lengths = {len(value) for value in self._values}

    def __call__(self, text: str) -> str:
        folded = [_folded(character) for character in text]
        letters = "".join(folded)
        places = [place for place, each in enumerate(folded) for _ in each]
        hidden: set[int] = set()
        for length in self._lengths:
            for start in range(len(letters) - length + 1):
                if (value := letters[start : start + length]) not in self._values:
                    continue
                first, last = places[start], places[start + length - 1]
                neighbours = text[first - 1 : first] + text[last + 1 : last + 2]
                is_telling = len(value.encode()) >= TELLING_BYTES
                if is_telling or not any(map(str.isalnum, neighbours)):
                    hidden.update(range(first, last + 1))
        return "".join(
            character if place not in hidden else WITHHELD * (place - 1 not in hidden)
            for place, character in enumerate(text)
        )


def read_local_values(
    warehouse: Warehouse,
    entity_type: EntityType,
    local_only: Collection[str],
    entity_ids: Collection[str],
) -> defaultdict[str, set[str]]:
    """Each entity's local values, as written and as cleaned."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    if not local_only:
        return found
    table = warehouse.table(
        """
        select crosswalk.entity_id, observations.*
        from $onefold__crosswalk as crosswalk
        inner join $onefold__observations as observations using (record_id)
        where crosswalk.entity_id in $ids
        qualify row_number() over (partition by crosswalk.entity_id, fingerprint) = 1
        """,
        ids=list(entity_ids),
    )
    attributes = {name: entity_type.attributes[name] for name in local_only}
    rows = values_of(replace(entity_type, attributes=attributes), table)
    for entity_id, row in zip(table["entity_id"].to_pylist(), rows, strict=True):
        found[entity_id].update(
            text
            for values in row.values()
            for value in values
            if value.rejection != "placeholder"
            for text in (value.text, value.cleaned or "")
        )
    return found


def _folded(character: str) -> str:
    """A character without its case and accents, or nothing if it is no letter or digit."""
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(filter(str.isalnum, parts))
