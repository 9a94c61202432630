"""What earlier builds left in the warehouse for a model to reuse."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from importlib import metadata

import pyarrow as pa

from onefold import __version__, engine


@dataclass(frozen=True)
class Earlier:
    """Tables by their full names, or None where there is none to use."""

    session: engine.Session
    result: str | None
    """The model's own last table."""
    fits: str | None
    is_refit_wanted: bool

    def result_with(self, schema: pa.Schema) -> "engine.Relation | None":
        """The model's last table, if it has these columns."""
        table = self._table(self.result)
        return table if table is not None and table.columns == schema.names else None

    @property
    def stored_fits(self) -> "engine.Relation | None":
        return self._table(self.fits)

    def _table(self, name: str | None) -> "engine.Relation | None":
        return None if name is None else self.session.sql(f"select * from {name}")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def code_digest() -> str:
    """Changes with this library and those that it uses, since their results may too."""
    required = (each for each in metadata.requires("onefold") or () if ";" not in each)
    names = (re.split(r"[^\w.-]", each)[0] for each in required)
    return digest(__version__, *map(metadata.version, names))
