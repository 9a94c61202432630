"""Imported by a process that runs many dbt commands or forks them, to parse and compile Jinja once.

dbt's own test suite uses the same caches. All are keyed by the text of the templates.
"""

import json
import tempfile
from functools import cache
from pathlib import Path

import parsedatetime
from dbt.cli.main import dbtRunner
from dbt_common.clients import jinja
from dbt_common.tests import enable_test_caching

REPOSITORY = str(Path(__file__).parents[1])
USER_FILES = {
    "dbt_project.yml": "{name: warm, profile: warm, flags: {send_anonymous_usage_stats: false}}",
    "profiles.yml": "warm: {target: dev, outputs: {dev: {type: duckdb}}}",
    "packages.yml": json.dumps({"packages": [{"local": REPOSITORY}]}),
    "models/sources.yml": "sources: [{name: raw, tables: [{name: people}]}]",
}

_compile = jinja.MacroFuzzEnvironment.compile
_compiled = {}


def _compile_once(environment, source, *arguments, **options):
    if not isinstance(source, str) or arguments or options:
        return _compile(environment, source, *arguments, **options)
    key = type(environment), source
    if key not in _compiled:
        _compiled[key] = _compile(environment, source)
    return _compiled[key]


enable_test_caching()
# agate builds these again for each result of a query.
parsedatetime.Constants = cache(parsedatetime.Constants)
jinja.MacroFuzzEnvironment.compile = _compile_once
with tempfile.TemporaryDirectory() as folder:
    for path, text in USER_FILES.items():
        Path(folder, path).parent.mkdir(exist_ok=True)
        Path(folder, path).write_text(text)
    Path(folder, "dbt_packages").mkdir()
    Path(folder, "dbt_packages", "onefold").symlink_to(REPOSITORY)
    # dbt also generates the code that reads each of its classes, and the second parse reads the first.
    for _ in range(2):
        parsed = dbtRunner().invoke(
            [
                *("parse", "--quiet", "--no-write-json", "--log-level-file", "none"),
                # Its threads would be missing after a fork, and waited for.
                "--no-static-parser",
                *("--project-dir", folder, "--profiles-dir", folder),
            ]
        )
for macro in parsed.result.macros.values():
    jinja.get_template(macro.macro_sql, {})
