"""The names that a given name may be short for."""

from collections import defaultdict
from functools import cache

import pyarrow as pa
from nicknames import NickNamer

from onefold.attributes import vocabulary
from onefold.comparing.words import any_of
from onefold.primitives.column import Column
from onefold.primitives.strings import (
    Strings,
    is_among,
    matches,
    only_where,
    replace_where,
)
from onefold.settings import Synonyms


def full_names_of(names: Strings, own: Synonyms) -> Column:
    """Each name with the names that it may be short for."""
    known = _full_names(own)
    lists = [[name, *known.get(name, ())] for name in names.to_pylist()]
    return Column.from_lists(pa.array(lists, pa.list_(pa.string())))


def stems_of(names: Strings) -> Strings:
    """What is left of a diminutive without its ending, such as the Jur of Jurek."""
    ending, full_names = _diminutives()
    is_diminutive = matches(names, ending) & ~is_among(names, full_names)
    return only_where(replace_where(names, is_diminutive, ending, r"\1"), is_diminutive)


@cache
def _diminutives() -> tuple[str, Strings]:
    """A pattern for them, and the full names that it must not be applied to."""
    endings, exceptions = (
        vocabulary.spelled(vocabulary.listed("diminutives", key))
        for key in ("endings", "exceptions")
    )
    full_names = set(exceptions).union(*_full_names(()).values())
    return f"^([a-z]{{3,}}?)({any_of(endings)})$", pa.array(sorted(full_names))


@cache
def _full_names(own: Synonyms) -> dict[str, set[str]]:
    known: dict[str, set[str]] = defaultdict(set)
    for name, nicknames in NickNamer().nickname_lookup.items():
        for nickname in nicknames:
            known[nickname].add(name)
    pairs = [
        (nickname, name)
        for name, *nicknames in (*vocabulary.table("nicknames"), *own)
        for nickname in nicknames
    ]
    sides = map(vocabulary.spelled, zip(*pairs, strict=True))
    for nickname, name in zip(*sides, strict=True):
        known[nickname].add(name)
    return dict(known)
