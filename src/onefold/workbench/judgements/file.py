"""Saving and withdrawing whole answers, with consent to what else that does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from onefold.errors import OnefoldError
from onefold.inspection.reading.records import RecordName
from onefold.workbench.judgements.conflicts import displaced, must_linked
from onefold.workbench.judgements.judgement import (
    Answer,
    Judgement,
    as_answers,
    judgements_of,
)
from onefold.workbench.seeds.file import SeedFile
from onefold.workbench.seeds.names import Names
from onefold.workbench.seeds.table import Cells


@dataclass(frozen=True)
class Change:
    """`entities` has the records of each entity that the person saw."""

    added: Sequence[Answer] = ()
    removed: Sequence[Answer] = ()
    entities: Sequence[Collection[RecordName]] = ()

    @property
    def inverse(self) -> "Change":
        return Change(self.removed, self.added)


@dataclass(eq=False)
class ConsentError(OnefoldError):
    """Nothing was written, since the change does more than the person has seen.

    It replaces earlier answers, or joins `outsiders` too, `through` earlier answers.
    """

    replaced: Sequence[Answer]
    through: Sequence[Answer]
    outsiders: Collection[RecordName]

    @property
    def consents(self) -> list[str]:
        return [f"replace {each.answer_id}" for each in self.replaced] + [
            f"join {each.answer_id}" for each in self.through
        ]


@dataclass(frozen=True)
class JudgementsFile:
    file: SeedFile
    names: Names

    def read(self) -> list[Answer]:
        return self._answers(self.file.read().rows)

    def apply(self, change: Change, consents: Collection[str] = ()) -> Change:
        """Make a change, and return the part of it that the file did not have."""

        def changed(rows: Sequence[Cells]) -> tuple[list[Cells], Change]:
            answers, made = _changed(self._answers(rows), change, consents)
            return [each.cells for each in judgements_of(answers)], made

        return self.file.rewrite(changed)

    def _answers(self, rows: Sequence[Cells]) -> list[Answer]:
        written = list(map(Judgement.from_cells, rows))
        meant = self.names.meant(name for each in written for name in each.pair)
        return as_answers(
            replace(each, left=meant[each.left], right=meant[each.right])
            for each in written
        )


def _changed(
    answers: list[Answer], change: Change, consents: Collection[str]
) -> tuple[list[Answer], Change]:
    withdrawn = {each.answer_id for each in change.removed}
    withdrawn -= {each.answer_id for each in change.added}
    kept = {each.answer_id: each for each in answers if each.answer_id not in withdrawn}
    added = [each for each in change.added if each.answer_id not in kept]
    replaced = [
        kept.pop(each.answer_id)
        for answer in added
        for each in displaced(list(kept.values()), answer)
    ]
    joined = must_linked(judgements_of([*kept.values(), *added]), _bridges(change))
    outsiders = joined.difference(*change.entities) if added else set()
    through = [
        answer
        for answer in kept.values()
        if any(each.is_same and each.pair & outsiders for each in answer.judgements)
    ]
    needed = ConsentError(replaced, through, outsiders)
    if not set(needed.consents) <= set(consents):
        raise needed
    removed = [each for each in answers if each.answer_id not in kept]
    return [*kept.values(), *added], Change(added, removed)


def _bridges(change: Change) -> list[RecordName]:
    """A record of each must-link that the change makes between two entities."""
    entity_of = {
        name: number for number, names in enumerate(change.entities) for name in names
    }
    return [
        each.left
        for each in judgements_of(change.added)
        if each.is_same and entity_of.get(each.left) != entity_of.get(each.right)
    ]
