"""One project with two targets, DuckDB and Spark, whose results must be the same."""

import duckdb
import yaml

from testbed.differences import assert_same
from testbed.project import RAW, Project
from testbed.spark_host import profile

# Each public model that a build fills, and the columns that may differ.
MODELS = {
    "onefold__observations": (),
    "onefold__rejected_values": (),
    "edge_distributions": (),
    "onefold__identifier_edges": (),
    "onefold__scores": (),
    "onefold__evidence": (),
    "onefold__weights": (),
    "onefold__blocking": (),
    "onefold__fit_checks": (),
    "onefold__clusters": (),
    "onefold__judgements": (),
    "onefold__distinction_records": (),
    "onefold__distinction_anomalies": (),
    "onefold__crosswalk": (),
    "onefold__entities": (),
    "onefold__golden_records": (),
    "onefold__golden_values": (),
    "onefold__members": (),
    "onefold__reviews": (),
    "onefold__relationships": (),
    "onefold__evaluation": (),
    "onefold__ledger": (
        "seq",
        "supersedes_seq",
        "commit_id",
        "recorded_at",
        "checksum",
    ),
}


class Twins(Project):
    def __init__(self, folder, host, schema):
        super().__init__(folder)
        self.host, self.schema, self._load_count = host, schema, 0
        profiles = yaml.safe_load((folder / "profiles.yml").read_text())
        profiles["shop"]["outputs"]["spark"] = profile(schema, **host.parameters)
        self.write("profiles.yml", profiles)

    def load(self, name, rows):
        relation = super().load(name, rows)
        self._load_count += 1
        path = self.folder / f"{name}_{self._load_count}.parquet"
        with duckdb.connect(self.database) as connection:
            connection.table(f'{RAW}."{name}"').to_parquet(str(path))
        self.host.query(f"create schema if not exists {RAW}")
        self.host.query(
            f"create or replace view {RAW}.`{name}` as select * from parquet.`{path}`"
        )
        return relation

    def on_spark(self, *arguments, target="spark", **faults):
        folders = "--project-dir", str(self.folder), "--profiles-dir", str(self.folder)
        paths = "--target", target, "--target-path", f"{target}_target"
        return self.host.dbt(*arguments, *folders, *paths, **faults)

    def succeed_on_spark(self, *arguments):
        succeeded, output = self.on_spark(*arguments, "--warn-error")
        assert succeeded, output[-3000:]
        return output

    def spark_rows(self, model):
        return self.host.query(f"select * from {self.schema}.{model}")

    def assert_alike(self, models=MODELS):
        found = {name: _comparable(name, self.spark_rows(name)) for name in models}
        expected = {
            name: _comparable(name, self.table(f"from {name}")) for name in models
        }
        assert_same(found, expected)
        return expected


def _comparable(model, table):
    """Sorted by the columns that hold no fractions first, and with instants in UTC."""
    rows = duckdb.connect().from_arrow(table.drop_columns(list(MODELS[model])))
    if model == "onefold__ledger":
        rows = rows.filter("event_type != 'COMMIT_CLOSED'")
    types = dict(zip(rows.columns, map(str, rows.types), strict=True))
    order = sorted(types, key=lambda name: types[name] == "DOUBLE")
    return (
        rows.order(", ".join(f'"{name}"' for name in order))
        .to_arrow_table()
        .to_pylist()
    )
