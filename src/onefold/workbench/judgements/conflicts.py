"""What an answer does to earlier ones. A build refuses judgements that contradict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from networkx.utils import UnionFind

from onefold.inspection.reading.records import RecordName
from onefold.workbench.judgements.judgement import Answer, Judgement, judgements_of


class _Consistent:
    """Judgements taken one by one, as long as they agree with those before."""

    def __init__(self) -> None:
        self._components: UnionFind[RecordName] = UnionFind()
        self._apart: defaultdict[RecordName, list[RecordName]] = defaultdict(list)

    def take(self, judgement: Judgement) -> bool:
        components = self._components
        left, right = components[judgement.left], components[judgement.right]
        if left == right:
            return judgement.is_same
        if not judgement.is_same:
            self._apart[left].append(right)
            self._apart[right].append(left)
            return True
        fewer, more = sorted((left, right), key=lambda root: len(self._apart[root]))
        if any(components[other] == more for other in self._apart[fewer]):
            return False
        components.union(left, right)
        apart = self._apart.pop(more)
        apart += self._apart.pop(fewer)
        self._apart[components[left]] = apart
        return True


def contradicting(judgements: Iterable[Judgement]) -> list[Judgement]:
    """Those that contradict the ones before them. The rest agree."""
    consistent = _Consistent()
    return [judgement for judgement in judgements if not consistent.take(judgement)]


def displaced(earlier: Sequence[Answer], answer: Answer) -> list[Answer]:
    """The earlier answers that must go for this one to stand. The newer ones stay.

    A contradiction that was there without the answer is not the answer's to settle.
    """
    tied = must_linked(judgements_of(earlier), answer.records)
    near = [each for each in earlier if each.records & tied]
    kept, gone = list(answer.judgements), []
    has_conflict = contradicting([*kept, *judgements_of(near)])
    for each in reversed(near):
        if _has_other_relation(each, answer) or (
            has_conflict and contradicting([*kept, *each.judgements])
        ):
            gone.append(each)
        else:
            kept += each.judgements
    return gone[::-1]


def must_linked(
    judgements: Sequence[Judgement], records: Iterable[RecordName]
) -> set[RecordName]:
    """These records, and those that chains of `same` judgements tie to them."""
    components: UnionFind[RecordName] = UnionFind()
    for each in judgements:
        if each.is_same:
            components.union(each.left, each.right)
    roots = {components[name] for name in records}
    return {name for name in components if components[name] in roots}


def _has_other_relation(earlier: Answer, answer: Answer) -> bool:
    """A regrouping keeps records apart without saying whether they are related."""
    old, new = earlier.first, answer.first
    return (
        earlier.verdict == "related"
        and answer.verdict != "regrouped"
        and old.pair == new.pair
        and (old.left, old.relation) != (new.left, new.relation)
    )
