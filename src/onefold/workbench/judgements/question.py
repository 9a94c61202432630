"""From a verdict about one or two entities to judgements about their records."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from onefold.errors import OnefoldError
from onefold.inspection.reading.records import RecordName
from onefold.workbench.judgements.judgement import Answer, Judgement
from onefold.workbench.spanning import spanning

MOST_REASON_CHARACTERS = 4000
GROUPS = "ABCDEF"

Pair = tuple[RecordName, RecordName]


@dataclass(frozen=True)
class Reply:
    """The verdict is a judgement's, or `regroup`. `groups` has the records shown."""

    verdict: str
    author: str
    reason: str = ""
    relation: str = ""
    is_reversed: bool = False
    groups: Mapping[RecordName, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """All that an answer binds. A form carries it, so that it can be saved during a build.

    `entities` has each entity's records, shown or not. `pair` has the two that stand side
    by side, and is None in a split. `links` has scored pairs, strongest first, each record
    by its place among all.
    """

    entities: list[list[RecordName]]
    pair: Pair | None = None
    links: list[tuple[int, int]] = field(default_factory=list)

    def answer(self, reply: Reply) -> Answer:
        require_signed(reply.author, reply.reason)
        relation = re.sub(r"\s+", "_", reply.relation) * (reply.verdict == "related")
        return Answer.of(
            [
                Judgement(*pair, verdict, relation, reply.reason, reply.author)
                for pair, verdict in self._verdicts(reply)
            ]
        )

    def is_answered_by(self, answer: Answer) -> bool:
        """Whether an earlier answer is to this question, so that a new one replaces it."""
        records = answer.records
        return (
            self.pair is not None
            and not records.difference(*self.entities)
            and all(records.intersection(each) for each in self.entities)
            and (len(self.entities) > 1 or records.issuperset(self.pair))
        )

    def _verdicts(self, reply: Reply) -> list[tuple[Pair, str]]:
        groups = {
            name: group
            for group, names in zip(GROUPS, self.entities, strict=False)
            for name in names
        } | dict(reply.groups)
        match reply.verdict, self.pair:
            case _, (left, right) if left == right:
                raise OnefoldError("A record cannot be told from itself.")
            case "same", (left, right):
                return self._grouped(dict.fromkeys([left, right, *groups], ""))
            case "different", (left, right):
                return [((left, right), "different")]
            case "related", (left, right):
                if not reply.relation:
                    raise OnefoldError("Name the relation, such as subsidiary_of.")
                pair = (right, left) if reply.is_reversed else (left, right)
                return [(pair, "related")]
            case "regroup", _:
                if len(set(groups.values())) < 2 and not (self.pair and groups):
                    raise OnefoldError("To split, put a record into another group.")
                return self._grouped(groups)
        raise OnefoldError("Choose same, different, related or a regrouping.")

    def _grouped(self, groups: Mapping[RecordName, str]) -> list[tuple[Pair, str]]:
        """A tree of must-links over each group, and a cannot-link for each two groups.

        A judgement moves only its own two records for certain, so every record gets one.
        """
        together, apart = [], dict[frozenset[str], Pair]()
        for pair in self._pairs_to_judge(groups):
            own = frozenset(groups[name] for name in pair)
            if len(own) > 1:
                apart.setdefault(own, pair)
            else:
                together.append(pair)
        return [(pair, "different") for pair in apart.values()] + [
            (pair, "same") for pair in spanning(together)
        ]

    def _pairs_to_judge(self, groups: Mapping[RecordName, str]) -> Iterator[Pair]:
        """The most alike first, since judgements teach the matcher what a match is."""
        records = [name for names in self.entities for name in names]
        # A weak pair that other records join says nothing of pairs that stand alone.
        only_confirms = len(self.entities) == len(set(groups.values())) == 1
        if self.pair and set(self.pair) <= set(groups) and not only_confirms:
            yield self.pair
        for left, right in self.links:
            if min(left, right) < 0 or max(left, right) >= len(records):
                raise OnefoldError("The form names no record. Open its page again.")
            yield records[left], records[right]
        firsts = {group: name for name, group in reversed(list(groups.items()))}
        yield from ((firsts[group], name) for name, group in groups.items())
        yield from combinations(firsts.values(), 2)


def require_signed(author: str, reason: str) -> None:
    if len(reason) > MOST_REASON_CHARACTERS:
        raise OnefoldError(f"A reason can have {MOST_REASON_CHARACTERS} characters.")
    if not author:
        raise OnefoldError("Give your name with the answer.")
