"""As many facts as fit a budget."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain

from onefold.errors import OnefoldError
from onefold.inspection.dossier.facts import Fact, Facts
from onefold.inspection.phrases import counted, printable
from onefold.inspection.project import Project
from onefold.inspection.reading.entity import Entity, read_entity
from onefold.inspection.reading.links import read_evidence
from onefold.inspection.reading.lookup import find_entity_id
from onefold.inspection.withholding import read_local_values

# Characters that a fact takes at the least, which bounds how many are worth reading.
SHORTEST_FACT = 6


@dataclass(frozen=True)
class Section:
    title: str
    is_attribute: bool
    facts: list[Fact]
    total: int

    @property
    def omitted(self) -> int:
        return self.total - len(self.facts)


@dataclass(frozen=True)
class Dossier:
    """`requested_id` is a retired id that led to the entity."""

    entity: Entity
    requested_id: str | None
    sections: list[Section]

    def within(self, most: int, render: Callable[["Dossier"], str]) -> str:
        """The longest rendering that fits. Sections take turns, so that none is crowded out."""
        turns = sorted(
            (place, number)
            for number, section in enumerate(self.sections)
            for place in range(len(section.facts))
        )

        def with_first(count: int) -> str:
            kept = {number: place + 1 for place, number in turns[:count]}
            sections = [
                replace(section, facts=section.facts[: kept.get(number, 0)])
                for number, section in enumerate(self.sections)
            ]
            return render(replace(self, sections=sections))

        # The whole has no note of omissions, so it can be shorter than nearly all of it.
        if len(whole := with_first(len(turns))) <= most:
            return whole
        fitting = bisect_right(
            range(len(turns)), most, key=lambda n: len(with_first(n))
        )
        if not fitting:
            least = min(len(with_first(0)), len(whole))
            raise OnefoldError(f"This dossier needs --max-chars of at least {least}.")
        return with_first(fitting - 1)

    def as_text(self) -> str:
        return "".join(f"{printable(line)}\n" for line in self._lines())

    def as_json(self) -> str:
        entity = self.entity

        def facts(is_attribute: bool) -> Mapping[str, object]:
            return {
                section.title: [fact.fields for fact in section.facts]
                for section in self.sections
                if section.is_attribute == is_attribute and section.facts
            }

        document = {
            "entity_type": entity.entity_type,
            "entity_id": entity.entity_id,
            "state": entity.state,
            "record_count": entity.record_count,
            "requested_id": self.requested_id,
            "attributes": facts(is_attribute=True),
            **facts(is_attribute=False),
            "omitted": self._omitted(),
        }
        return json.dumps(document, ensure_ascii=False, separators=(",", ":")) + "\n"

    def _lines(self) -> Iterator[str]:
        entity = self.entity
        records = counted(entity.record_count, "record")
        yield f"{entity.entity_type} {entity.entity_id}: {entity.state}, {records}"
        if self.requested_id:
            yield f"{self.requested_id} is retired and leads here."
        for section in self.sections:
            if section.facts:
                yield (
                    section.title
                    if section.is_attribute
                    else section.title.capitalize()
                )
                yield from (f"  {fact.line}" for fact in section.facts)
        if omitted := self._omitted():
            yield "Omitted: " + ", ".join(
                f"{title} {count:,}" for title, count in omitted.items()
            )

    def _omitted(self) -> dict[str, int]:
        counts: dict[str, int] = {}
        for section in self.sections:
            if section.omitted:
                title = "values" if section.is_attribute else section.title
                counts[title] = counts.get(title, 0) + section.omitted
        return counts


def read_dossier(
    project: Project, name: str, entity_type: str | None, max_chars: int
) -> Dossier:
    settings, most = project.settings, max_chars // SHORTEST_FACT
    with project.connect() as warehouse:
        requested_id, entity_id = find_entity_id(warehouse, settings, name, entity_type)
        entity = read_entity(warehouse, settings, entity_id, most)
        own_type = settings.entity_types[entity.entity_type]
        evidence = read_evidence(warehouse, own_type, entity.links)
        mentioned = _mentioned_ids(entity)
        local = read_local_values(project, warehouse, own_type, mentioned)

    facts = Facts(
        entity,
        evidence,
        own_type,
        project.local_only(own_type.name),
        project.locally_keyed(own_type.name),
        local.withholder(mentioned),
    )

    def section(title: str, found: Iterable[Fact], total: int | None = None) -> Section:
        listed = list(found)
        return Section(title, False, listed, len(listed) if total is None else total)

    sections = [
        *(Section(each, True, *facts.values(each, most)) for each in facts.attributes),
        section("contradictions", facts.contradictions()),
        section("reviews", facts.reviews()),
        section("relationships", facts.relationships()),
        section("members", facts.members(), entity.record_count),
        section("lineage", facts.lineage()),
    ]
    return Dossier(
        entity, requested_id if requested_id != entity_id else None, sections
    )


def _mentioned_ids(entity: Entity) -> set[str]:
    """The entity and those that it mentions, whose values its notes may well quote."""
    pairs = [
        *((each.left_entity_id, each.right_entity_id) for each in entity.reviews),
        *((each.entity_id, each.related_entity_id) for each in entity.relationships),
    ]
    return {entity.entity_id, *chain.from_iterable(pairs)}
