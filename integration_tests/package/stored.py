"""A built project's settings and working models, as the library takes them."""

import ast
import re

import duckdb

from onefold.inspection.scoring import MODELS, Pair, score_pairs
from onefold.inspection.warehouse import Warehouse
from onefold.settings import Settings


def settings_of(project):
    (model,) = project.folder.glob("target/compiled/**/int_onefold__matching.py")
    literal = re.search(r"Settings\.from_json\((.*)\)", model.read_text())[1]
    return Settings.from_json(ast.literal_eval(literal))


def compared(project, pairs):
    """The comparisons of (entity type, matcher, left id, right id) tuples."""
    relations = {model: f"main_onefold.{model}" for model in MODELS.values()}
    relations["onefold__judgements"] = "onefold__judgements"
    found = {}
    with duckdb.connect(project.database, read_only=True) as connection:
        for name, entity_type in settings_of(project).entity_types.items():
            own = [pair for pair in pairs if pair[0] == name]
            asked = [Pair(left, right, matcher) for _, matcher, left, right in own]
            rows = score_pairs(Warehouse(connection, relations), entity_type, asked)
            found.update(zip(own, rows, strict=True))
    return [found[pair] for pair in pairs]
