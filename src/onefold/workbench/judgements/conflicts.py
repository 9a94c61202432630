"""Which judgements cannot stand together. A build refuses them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from networkx.utils import UnionFind

from onefold.inspection.reading.records import RecordName
from onefold.workbench.judgements.judgement import Judgement


class _Consistent:
    """Judgements taken one by one, as long as they agree with those before."""

    def __init__(self) -> None:
        self._bundles: UnionFind[RecordName] = UnionFind()
        self._apart: defaultdict[RecordName, list[RecordName]] = defaultdict(list)

    def take(self, judgement: Judgement) -> bool:
        left, right = self._bundles[judgement.left], self._bundles[judgement.right]
        if left == right:
            return judgement.is_same
        if not judgement.is_same:
            self._apart[left].append(right)
            self._apart[right].append(left)
            return True
        fewer, more = sorted((left, right), key=lambda root: len(self._apart[root]))
        if any(self._bundles[other] == more for other in self._apart[fewer]):
            return False
        self._bundles.union(left, right)
        apart = self._apart.pop(more)
        apart += self._apart.pop(fewer)
        self._apart[self._bundles[left]] = apart
        return True


def contradicting(judgements: Iterable[Judgement]) -> list[Judgement]:
    """Those that contradict the ones before them. The rest agree."""
    consistent = _Consistent()
    return [judgement for judgement in judgements if not consistent.take(judgement)]


def displaced(
    earlier: Sequence[Judgement], answer: Sequence[Judgement]
) -> list[Judgement]:
    """The earlier judgements that must go for an answer to stand, the oldest first.

    A contradiction that was there without the answer is not the answer's to settle.
    """
    # A regrouping keeps records apart without saying whether they are related.
    relations = {each.pair: each for each in answer if len(answer) == 1}
    reworded = {
        each
        for each in earlier
        if each.verdict == "related"
        and (new := relations.get(each.pair))
        and (each.left, each.relation) != (new.left, new.relation)
    }
    newest_first = [each for each in reversed(earlier) if each not in reworded]
    broken = set(contradicting([*answer, *newest_first]))
    reached = _reach(earlier, answer)
    return [
        each
        for each in earlier
        if each in reworded or (each in broken and each.left in reached)
    ]


def _reach(
    earlier: Sequence[Judgement], answer: Sequence[Judgement]
) -> set[RecordName]:
    """The answer's records, and those that chains of must-links tie to them."""
    bundles: UnionFind[RecordName] = UnionFind()
    for each in earlier:
        if each.is_same:
            bundles.union(each.left, each.right)
    roots = {bundles[name] for each in answer for name in each.pair}
    return {name for each in earlier for name in each.pair if bundles[name] in roots}
