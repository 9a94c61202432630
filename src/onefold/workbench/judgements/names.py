"""Entity types and sources as a build reads them, in the macro `_as_in_settings`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from onefold.inspection.reading.records import RecordName
from onefold.workbench.judgements.judgement import Judgement


@dataclass(frozen=True)
class Names:
    """The names in the settings, which a seed may have in any case or with spaces."""

    entity_types: frozenset[str] = frozenset()
    sources: frozenset[str] = frozenset()

    @classmethod
    def of(cls, entity_types: Mapping[str, Any]) -> "Names":
        sources = (name for each in entity_types.values() for name in each["sources"])
        return cls(frozenset(entity_types), frozenset(sources))

    def respell(self, judgement: Judgement) -> Judgement:
        left, right = self._record(judgement.left), self._record(judgement.right)
        return replace(judgement, left=left, right=right)

    def _record(self, name: RecordName) -> RecordName:
        return RecordName(
            _as_in_settings(name.entity_type, self.entity_types),
            _as_in_settings(name.source, self.sources),
            name.key,
        )


def _as_in_settings(text: str, names: frozenset[str]) -> str:
    """A text that could mean two names, or none, stays as it is."""
    if text in names:
        return text
    meant = [name for name in names if name.strip().lower() == text.strip(" ").lower()]
    return meant[0] if len(meant) == 1 else text
