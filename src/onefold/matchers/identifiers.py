"""The matcher that joins records which share an identifier."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from onefold.links import Links
from onefold.matchers.findings import Findings, overlap
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import NONE, Floats, Ints, encode_rows
from onefold.primitives.column import Column
from onefold.records import Records
from onefold.settings import IdentifiersMatcher


@dataclass(frozen=True)
class IdentifierLinks(Links):
    precedence: Floats
    """How many of the matcher's attributes are listed after that of the link."""

    @classmethod
    def of(cls, columns: Sequence[Column], scope: Scope) -> "IdentifierLinks":
        parts = [_sharing(column, scope) for column in columns]
        precedences = np.arange(len(parts), dtype=np.float64)[::-1]
        return cls(
            **vars(Links.join(parts)),
            precedence=np.repeat(precedences, list(map(len, parts))),
        )


def match(records: Records, matcher: IdentifiersMatcher) -> IdentifierLinks:
    columns = [records.cleaned[name] for name in matcher.attributes]
    return IdentifierLinks.of(columns, Scope.of(records, matcher))


def compare(
    records: Records, matcher: IdentifiersMatcher, left: Ints, right: Ints
) -> Findings:
    found = [
        overlap(name, records.cleaned[name], left, right) for name in matcher.attributes
    ]
    is_match = np.any([is_shared for is_shared, _ in found], axis=0)
    return Findings(is_match.astype(np.float64), is_match, [term for _, term in found])


def _sharing(column: Column, scope: Scope) -> Links:
    """A star for each value that several records hold."""
    owners = column.owners
    is_shared = np.bincount(column.codes)[column.codes] > 1
    is_wanted = is_shared & (scope.groups[owners] != NONE)
    members = owners[is_wanted]
    sets = encode_rows(column.codes[is_wanted], scope.groups[members])
    links, _ = scope.stars(members, sets)
    return links
