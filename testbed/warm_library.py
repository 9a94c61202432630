"""Imported by the process that dbt commands fork from, to load the vocabularies once.

Nothing here may start a thread, since it would be missing after a fork.
"""

import importlib
import pkgutil
from contextlib import suppress

import numpy as np
import pyarrow as pa

from onefold import stages
from onefold.attributes import TYPES, comparison_of
from onefold.primitives.digests import code_digest
from onefold.records.cleaning import clean
from onefold.settings import Attribute, Settings

VALUES = pa.array(["Dr Ann Lee", "12 Elm Street", "Norvik Ltd"])

for module in pkgutil.iter_modules(stages.__path__, f"{stages.__name__}."):
    importlib.import_module(module.name)
code_digest()
with suppress(ValueError):
    Settings.from_json("{}")
for name, kind in TYPES.items():
    attribute = Attribute(name, name, False, True, kind.has_edges, (), ())
    if len(values := clean(attribute, VALUES).values.drop_null()):
        comparison, places = comparison_of(attribute)(values), np.arange(len(values))
        comparison.keys()
        comparison.compare(places, np.roll(places, 1))
