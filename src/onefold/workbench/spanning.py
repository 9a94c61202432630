"""The fewest pairs that hold some records together."""

from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

from networkx.utils import UnionFind

Node = TypeVar("Node", bound=Hashable)


def spanning(pairs: Iterable[tuple[Node, Node]]) -> Iterator[tuple[Node, Node]]:
    """Those that close no cycle with the ones before them."""
    components: UnionFind[Node] = UnionFind()
    for left, right in pairs:
        if components[left] != components[right]:
            components.union(left, right)
            yield left, right
