"""What earlier builds left in the warehouse for a model to reuse."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from importlib import metadata

import pyarrow as pa

from onefold import __version__
from onefold.engines.seam import Engine, Rows


@dataclass(frozen=True)
class Earlier:
    """Tables by their full names, or None where there is none to use."""

    result: str | None
    """The model's own last table."""
    fits: str | None
    is_refit_wanted: bool

    def result_with(self, engine: Engine, schema: pa.Schema) -> Rows | None:
        """The model's last table, if it has these columns."""
        table = engine.table(self.result) if self.result else None
        return table if table and table.names == schema.names else None


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def code_digest() -> str:
    """Changes with this library and those that it uses, since their results may too."""
    required = (each for each in metadata.requires("onefold") or () if ";" not in each)
    names = (re.split(r"[^\w.-]", each)[0] for each in required)
    return digest(__version__, *map(metadata.version, names))
