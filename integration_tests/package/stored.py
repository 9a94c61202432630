"""A built project's settings and working models, as the library takes them."""

import ast
import re

import duckdb
import pyarrow as pa

from onefold.settings import Settings
from onefold.stages.compare import PAIR_COLUMNS, Stored, compare_pairs

MODELS = (
    "int_onefold__cleaned_records",
    "int_onefold__filtered_identifiers",
    "stg_onefold__external_scores",
    "int_onefold__fit",
    "int_onefold__scores",
    "int_onefold__clusters",
)


def settings_of(project):
    (model,) = project.folder.glob("target/compiled/**/int_onefold__matching.py")
    literal = re.search(r"Settings\.from_json\((.*)\)", model.read_text())[1]
    return Settings.from_json(ast.literal_eval(literal))


def compared(project, pairs):
    """The comparisons of (entity type, matcher, left id, right id) tuples."""
    table = pa.table(dict(zip(PAIR_COLUMNS, zip(*pairs, strict=True), strict=True)))
    with duckdb.connect(project.database, read_only=True) as connection:
        stored = Stored(*(connection.table(f"main_onefold.{name}") for name in MODELS))
        return compare_pairs(settings_of(project), stored, table).to_pylist()
