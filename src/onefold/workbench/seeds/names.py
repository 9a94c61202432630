"""The records that a seed's rows mean, found as a build finds them."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from onefold.inspection.reading.records import RecordName


@dataclass(frozen=True)
class Names:
    """A seed may have the names of the settings in any case, and stray spaces anywhere.

    `existing` says which of some records the last build had.
    """

    entity_types: Mapping[str, Any]
    existing: Callable[[set[RecordName]], Collection[RecordName]]

    def as_in_settings(self, name: RecordName) -> RecordName:
        sources = {each for of in self.entity_types.values() for each in of["sources"]}
        return RecordName(
            _closest(name.entity_type, self.entity_types),
            _closest(name.source, sources),
            name.key,
        )

    def meant(self, written: Iterable[RecordName]) -> dict[RecordName, RecordName]:
        """Spaces around a judgement's key are stray only if no record has them."""
        spelled = {name: self.as_in_settings(name) for name in written}
        trimmed = {
            name: name._replace(key=name.key.strip(" "))
            for name in spelled.values()
            if name.key != name.key.strip(" ")
        }
        found = self.existing({*trimmed, *trimmed.values()}) if trimmed else ()
        return {
            name: trimmed[own]
            if own not in found and trimmed.get(own) in found
            else own
            for name, own in spelled.items()
        }


def _closest(text: str, names: Collection[str]) -> str:
    """A text that could mean two names, or none, stays as it is."""
    if text in names:
        return text
    meant = [name for name in names if name.strip().lower() == text.strip(" ").lower()]
    return meant[0] if len(meant) == 1 else text
