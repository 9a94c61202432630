"""The matcher that joins records which share an identifier."""

import numpy as np

from onefold.arrays import NONE, encode_rows
from onefold.column import Column
from onefold.links import Links
from onefold.matchers.scope import Scope
from onefold.records import Records
from onefold.settings import IdentifiersMatcher


def match(records: Records, matcher: IdentifiersMatcher) -> Links:
    scope = Scope.of(records, matcher)
    return Links.join(
        sharing(records.cleaned[name], scope) for name in matcher.attributes
    )


def sharing(column: Column, scope: Scope) -> Links:
    """A star for each value that several records hold."""
    owners = column.owners
    is_shared = np.bincount(column.codes)[column.codes] > 1
    is_wanted = is_shared & (scope.groups[owners] != NONE)
    members = owners[is_wanted]
    sets = encode_rows(column.codes[is_wanted], scope.groups[members])
    links, _ = scope.stars(members, sets)
    return links
