"""What a dossier can say, each section with its most important fact first."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from onefold.inspection.phrases import counted, shortened
from onefold.inspection.reading.entity import Entity, GoldenValue, Support
from onefold.inspection.reading.history import HistoryEntry
from onefold.inspection.reading.links import Link, Term
from onefold.inspection.reading.records import RecordName
from onefold.inspection.withholding import WITHHELD, Withholder
from onefold.settings import EntityType

LONGEST_TEXT = 200
MOST_SPELLINGS = 3
# A difference that quarters the odds of a match.
CONTRADICTING_BITS = -2


@dataclass(frozen=True)
class Fact:
    """The same fact for JSON and for text."""

    fields: dict[str, object]
    line: str


@dataclass(frozen=True)
class Facts:
    """Every text that comes from the data passes through `withhold`."""

    entity: Entity
    evidence: Mapping[Link, tuple[Term, ...]]
    entity_type: EntityType
    local_only: frozenset[str]
    locally_keyed: frozenset[str]
    withhold: Withholder

    @property
    def attributes(self) -> list[str]:
        return [
            name for name in self.entity_type.attributes if name not in self.local_only
        ]

    def values(self, name: str, most: int) -> tuple[list[Fact], int]:
        """The golden value, then others by their support, and how many there are."""
        golden = self.entity.golden.get(name, GoldenValue((), None, None))
        supports = list(self.entity.support[name])
        held = {text for each in supports for text in each.spellings}
        if golden.source_name is None:
            averages = (text for text in golden.texts if text not in held)
            supports += [Support(text, (text,), 0, ()) for text in averages]
        supports.sort(key=lambda each: set(each.spellings).isdisjoint(golden.texts))
        facts = [self._value(each, golden.texts) for each in supports[:most]]
        return facts, len(supports)

    def contradictions(self) -> Iterator[Fact]:
        records = {each.record.record_id: each.record for each in self.entity.members}
        for name in self.attributes:
            count = len(self.entity.support[name])
            golden = self.entity.golden.get(name)
            is_unique = self.entity_type.attributes[name].unique
            if is_unique and count > (len(golden.texts) if golden else 1):
                yield Fact(
                    {"attribute": name, "kind": "unique", "value_count": count},
                    f"{name} is unique, but has {count} values",
                )
            elif against := self._evidence_against(name):
                bits, term, link = min(against, key=lambda each: each[0])
                ends = records[link.left_id], records[link.right_id]
                pair = [self._label(end.name) for end in ends]
                yield Fact(
                    {
                        "attribute": name,
                        "kind": "evidence",
                        "level": term.level,
                        "bits": round(bits, 1),
                        "records": pair,
                    },
                    f"{name} speaks against {' and '.join(pair)}: {term.level}, {bits:.1f} bits",
                )

    def reviews(self) -> Iterator[Fact]:
        for review in self.entity.reviews:
            ids = review.left_entity_id, review.right_entity_id
            other = ids[ids[0] == self.entity.entity_id]
            question = (
                "is it two"
                if review.is_inside_one_entity
                else f"is it the same as {other}"
            )
            reason = self._reason(review.reason)
            yield Fact(
                {"review_id": review.review_id, "entity_id": other, "reason": reason},
                f"{question}? {reason or ''}".rstrip(),
            )

    def relationships(self) -> Iterator[Fact]:
        for each in self.entity.relationships:
            fields = vars(each) | {
                "relation": self._text(each.relation),
                "reason": self._reason(each.reason),
            }
            yield Fact(
                fields,
                f"{self._name(each.entity_id)} {fields['relation']} "
                f"{self._name(each.related_entity_id)} ({each.status})"
                + (f": {_quoted(fields['reason'])}" if fields["reason"] else ""),
            )

    def members(self) -> Iterator[Fact]:
        for member in self.entity.members:
            label = self._label(member.record.name)
            link = member.link and self._label(member.link)
            score = member.link_score
            score = None if score is None else round(score, 3)
            yield Fact(
                {"record": label, "linked_to": link, "score": score},
                label
                + (f", linked to {link}" if link else "")
                + (f" ({score:g})" if score else ""),
            )

    def lineage(self) -> Iterator[Fact]:
        """Newest first."""
        for change in reversed(self.entity.history):
            day, event = change.recorded_at.date().isoformat(), self._event(change)
            yield Fact(
                {
                    "date": day,
                    "event_type": change.event_type,
                    "entity_id": change.entity_id,
                    "related_entity_id": change.related_entity_id,
                    "count": change.event_count,
                },
                f"{day} {event}",
            )

    def _value(self, support: Support, golden: tuple[str, ...]) -> Fact:
        spellings = sorted(support.spellings, key=lambda text: text not in golden)
        value, *others = map(self._text, spellings[:MOST_SPELLINGS])
        is_golden = spellings[0] in golden
        held = (
            f"{counted(support.record_count, 'record')} in {', '.join(support.sources)}"
        )
        notes = ["golden"] * is_golden + [held] * bool(support.sources)
        notes += [f"also {', '.join(map(_quoted, others))}"] * bool(others)
        return Fact(
            {
                "value": value,
                "is_golden": is_golden,
                "record_count": support.record_count,
                "sources": support.sources,
                "also_written": others,
            },
            f"{_quoted(value)} ({'; '.join(notes)})",
        )

    def _evidence_against(self, name: str) -> list[tuple[float, Term, Link]]:
        return [
            (term.bits, term, link)
            for link, terms in self.evidence.items()
            for term in terms
            if term.attribute == name and term.bits and term.bits <= CONTRADICTING_BITS
        ]

    def _event(self, change: HistoryEntry) -> str:
        one, other = self._name(change.entity_id), self._name(change.related_entity_id)
        records = counted(change.event_count, "record")
        phrases = {
            "ENTITY_MERGED": f"{one} was merged into {other}",
            "ENTITY_REDIRECTED": f"{one} now leads to {other}",
            "ENTITY_SPLIT": f"{other} split from {one}",
            "ENTITY_PROMOTED": "became active",
            "ENTITY_DEMOTED": "became provisional",
            "MEMBERSHIP_ACCEPTED": f"{records} joined ({change.reason})",
            "MEMBERSHIP_ENDED": f"{records} left ({change.reason})",
            "RELATIONSHIP_CREATED": f"{one} was related to {other}",
            "RELATIONSHIP_REVOKED": f"{one} is no longer related to {other}",
        }
        return phrases.get(
            change.event_type, change.event_type.removeprefix("ENTITY_").lower()
        )

    def _name(self, entity_id: str | None) -> str:
        return (
            "this entity"
            if entity_id == self.entity.entity_id
            else entity_id or "nothing"
        )

    def _label(self, name: RecordName) -> str:
        key = WITHHELD if name.source in self.locally_keyed else self._text(name.key)
        return f"{name.source}:{key}"

    def _text(self, text: str) -> str:
        return shortened(self.withhold(text), LONGEST_TEXT)

    def _reason(self, reason: str | None) -> str | None:
        """A reason can give a local value away in a level, or in a person's own words."""
        return None if reason is None or self.local_only else self._text(reason)


def _quoted(text: object) -> str:
    return json.dumps(text, ensure_ascii=False)
