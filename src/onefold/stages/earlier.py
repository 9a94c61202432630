"""What earlier builds left in the warehouse for a model to reuse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from onefold.settings import EntityType, LearnedMatcher


@dataclass(frozen=True)
class Earlier:
    """Tables by their full names, or None where there is none to use."""

    result: str | None = None
    """The model's own last table."""
    fits: str | None = None
    is_refit_wanted: bool = False
    renamed: Sequence[Sequence[Sequence[str]]] = ()
    """For each renamed source, its (entity type, source) in the last build and today."""

    def before_renames(
        self, entity_type: EntityType, matcher: LearnedMatcher
    ) -> tuple[EntityType, LearnedMatcher]:
        """The same settings under the names that the last build had.

        A fit lists the duplicate-free sources by name, so it cannot follow a rename
        that changes their order.
        """
        type_name = entity_type.name
        names = {name: name for name in entity_type.sources}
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
