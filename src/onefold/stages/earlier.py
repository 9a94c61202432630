"""What earlier builds left in the warehouse for a model to reuse."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata

import pyarrow as pa

from onefold import __version__
from onefold.engines.seam import Engine, Rows
from onefold.settings import EntityType, LearnedMatcher


@dataclass(frozen=True)
class Earlier:
    """Tables by their full names, or None where there is none to use."""

    result: str | None
    """The model's own last table."""
    fits: str | None
    is_refit_wanted: bool
    renamed: Sequence[Sequence[Sequence[str]]] = ()
    """For each renamed source, its (entity type, source) in the last build and today."""

    def before_renames(
        self, entity_type: EntityType, matcher: LearnedMatcher
    ) -> tuple[EntityType, LearnedMatcher]:
        """The same settings under the names that the last build had.

        A fit lists the duplicate-free sources by name, so it cannot follow a rename
        that changes their order.
        """
        type_name, names = (
            entity_type.name,
            {name: name for name in entity_type.sources},
        )
        for (old_type, old_source), (new_type, new_source) in self.renamed:
            if new_type == entity_type.name:
                type_name, names[new_source] = old_type, old_source
        former = [names[name] for name in entity_type.duplicate_free_sources]
        if former != sorted(former):
            return entity_type, matcher
        sources = {
            names[name]: replace(source, name=names[name])
            for name, source in entity_type.sources.items()
        }
        left, right = (
            tuple(names[name] for name in side)
            for side in (matcher.left, matcher.right)
        )
        return (
            replace(entity_type, name=type_name, sources=sources),
            replace(matcher, left=left, right=right),
        )

    def result_with(self, engine: Engine, schema: pa.Schema) -> Rows | None:
        """The model's last table, if it has these columns."""
        table = engine.table(self.result) if self.result else None
        return table if table and table.names == schema.names else None


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def code_digest() -> str:
    """Changes with this library and those that it uses, since their results may too."""
    required = (each for each in metadata.requires("onefold") or () if ";" not in each)
    names = (re.split(r"[^\w.-]", each)[0] for each in required)
    return digest(__version__, *map(metadata.version, names))
