"""Keeping `local_only` values out of text that may leave the machine."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from onefold.inspection.project import Project
from onefold.inspection.reading.records import read_distinct, values_of
from onefold.inspection.warehouse import Warehouse
from onefold.primitives import strings
from onefold.primitives.strings import Strings
from onefold.settings import EntityType

WITHHELD = "[withheld]"
# A shorter value is in many others by chance. Counting bytes lets two Chinese
# characters, which have no spaces around them, suffice.
TELLING_BYTES = 5


class Sought:
    """Values by their letters and digits, so that 123-45-6789 is found in "SSN 123456789"."""

    def __init__(self, values: Strings | list[str]) -> None:
        self._values = set(_folded(pa.array(values, pa.string())).to_pylist()) - {""}
        self._lengths = set(map(len, self._values))

    def spans(self, text: str) -> Iterator[tuple[int, int, bool]]:
        """Where a value starts and ends in the text, and whether it is telling."""
        folded = list(map(_folded_character, text)) if self._values else []
        letters = "".join(folded)
        places = [place for place, each in enumerate(folded) for _ in each]
        for length in self._lengths:
            for start in range(len(letters) - length + 1):
                if (value := letters[start : start + length]) in self._values:
                    is_telling = len(value.encode()) >= TELLING_BYTES
                    yield places[start], places[start + length - 1] + 1, is_telling


@dataclass(frozen=True)
class Withholder:
    """Finds local values inside other text: a key, a note, another attribute.

    `own` are those of the entities that the text is about. Among `everyones`, so many
    match by chance that only a telling one counts, and not inside a word or a number.
    """

    own: Sought
    everyones: Sought

    def __call__(self, text: str) -> str:
        hidden: set[int] = set()
        for start, end, is_telling in self.own.spans(text):
            neighbours = text[start - 1 : start] + text[end : end + 1]
            if is_telling or not any(map(str.isalnum, neighbours)):
                hidden.update(range(start, end))
        for start, end, is_telling in self.everyones.spans(text):
            if is_telling and not (_runs_on(text, start) or _runs_on(text, end)):
                hidden.update(range(start, end))
        return "".join(
            character if place not in hidden else WITHHELD * (place - 1 not in hidden)
            for place, character in enumerate(text)
        )


@dataclass(frozen=True)
class LocalValues:
    """Those of some entities, as written and as cleaned, and everyone's as written."""

    by_entity: Mapping[str, set[str]]
    everyones: Sought

    def withholder(self, entity_ids: Iterable[str]) -> Withholder:
        own = [text for each in entity_ids for text in self.by_entity.get(each, ())]
        return Withholder(Sought(own), self.everyones)


def read_local_values(
    project: Project,
    warehouse: Warehouse,
    entity_type: EntityType,
    entity_ids: Collection[str],
) -> LocalValues:
    everyones = [
        read_distinct(warehouse, each, name)
        for each in project.settings.entity_types
        for name in project.local_only(each)
    ]
    local_only = project.local_only(entity_type.name)
    attributes = {name: entity_type.attributes[name] for name in local_only}
    return LocalValues(
        _by_entity(warehouse, replace(entity_type, attributes=attributes), entity_ids),
        Sought(pa.chunked_array(everyones, pa.string()).combine_chunks()),
    )


def _by_entity(
    warehouse: Warehouse, entity_type: EntityType, entity_ids: Collection[str]
) -> dict[str, set[str]]:
    found: defaultdict[str, set[str]] = defaultdict(set)
    if not entity_type.attributes:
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
    rows = values_of(entity_type, table)
    for entity_id, row in zip(table["entity_id"].to_pylist(), rows, strict=True):
        found[entity_id].update(
            text
            for values in row.values()
            for value in values
            if value.rejection != "placeholder"
            for text in (value.text, value.cleaned or "")
        )
    return found


def _runs_on(text: str, place: int) -> bool:
    """Whether a number, or a word in a script with letter case, goes on across a place."""
    pair = text[place - 1 : place + 1] if place else ""
    is_word = all(each.isupper() or each.islower() for each in pair)
    return len(pair) == 2 and (pair.isdigit() or is_word)


def _folded(texts: Strings) -> Strings:
    """Their letters and digits, without case and accents."""
    parts = strings.fold_case(pc.utf8_normalize(texts, "NFKD"))
    return strings.replace(parts, r"[^\pL\pN]+")


@cache
def _folded_character(character: str) -> str:
    return str(_folded(pa.array([character]))[0])
