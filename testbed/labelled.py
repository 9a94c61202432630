"""Labelled tables, as a data folder's sets.yml and traps.yml describe them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import yaml

from testbed.scoring import Accuracy, one_per_entity


@dataclass(frozen=True)
class Labelled:
    """`records` has record_id, source, true_entity and a column for each attribute."""

    name: str
    records: pa.Table
    attributes: dict[str, Any]
    duplicate_free: tuple[str, ...] = ()
    notes: dict[str, Any] = field(default_factory=dict)

    @property
    def sources(self) -> list[str]:
        return sorted(pc.unique(self.records["source"]).to_pylist())

    def score(self, clusters: pa.Table) -> float:
        """Pairwise F1, or entities per record where there are no duplicates."""
        if self.notes.get("one_per_entity"):
            return len(pc.unique(clusters["cluster_id"])) / len(clusters)
        return Accuracy.of(clusters, self.records).f1


def read_labelled(folder: Path, names: list[str]) -> Iterator[Labelled]:
    """The named tables, or else all."""
    described: dict[str, Any] = {}
    for listing in ("sets.yml", "traps.yml"):
        if (folder / listing).exists():
            described |= yaml.safe_load((folder / listing).read_text())
    return (_read(folder, name, described[name]) for name in names or described)


def _read(folder: Path, name: str, notes: dict[str, Any]) -> Labelled:
    given = pq.read_table(folder / f"{notes.get('file', name)}.parquet")
    if notes.get("one_per_entity"):
        given = one_per_entity(given)
    free = notes.get("duplicate_free")
    columns = ["record_id", "true_entity", "source" if free else "'main' as source"]
    for attribute in notes["attributes"]:
        column = notes.get("columns", {}).get(attribute, attribute)
        expression = f'"{column}"' if column in given.column_names else column
        columns.append(f'{expression} as "{attribute}"')
    records = duckdb.from_arrow(given).select(", ".join(columns)).to_arrow_table()
    if free is True:
        free = pc.unique(records["source"]).to_pylist()
    return Labelled(name, records, notes["attributes"], tuple(free or ()), notes)
