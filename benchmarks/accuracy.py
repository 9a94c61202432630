"""Pairwise accuracy on labelled data sets, through `dbt build` with default settings.

The folder has a Parquet file for each set, with record_id, source and true_entity,
and a sets.yml that gives each set's attributes, columns and Splink's figures.
"""

import argparse
from pathlib import Path
from statistics import mean
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import yaml

from benchmarks.harness import Accuracy, merged_share, one_per_entity, resolve

HEADINGS = (
    *("set", "records", "precision", "recall", "F1"),
    *("Splink at 0.9", "Splink at its best", "merged with no duplicates"),
)
PERSON_TYPES = {"person_name", "given_name"}


def entity_type_of(records: pa.Table, data_set: dict[str, Any]) -> dict[str, Any]:
    source = {"columns": data_set.get("columns", {})}
    sources = {"main": source}
    if data_set.get("duplicate_free"):
        sources = {
            name: {**source, "filter": f"source = '{name}'", "duplicate_free": True}
            for name in pc.unique(records["source"]).to_pylist()
        }
    return {"attributes": data_set["attributes"], "sources": sources}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", help="the default is all")
    arguments = parser.parse_args()
    data_sets = yaml.safe_load((arguments.folder / "sets.yml").read_text())
    print(f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|")
    figures = []
    for name in arguments.sets or data_sets:
        data_set = data_sets[name]
        records = pq.read_table(arguments.folder / f"{name}.parquet")
        clusters, _ = resolve(records, entity_type_of(records, data_set))
        accuracy = Accuracy.of(clusters, records)
        figures.append(
            (accuracy.f1, data_set["splink"]["default"], data_set["splink"]["best"])
        )
        merged = ""
        if PERSON_TYPES & set(data_set["attributes"].values()):
            singles = one_per_entity(records)
            as_one_source = entity_type_of(
                singles, data_set | {"duplicate_free": False}
            )
            clusters, _ = resolve(singles, as_one_source)
            merged = f"{merged_share(clusters):.2%}"
        cells = (
            f"{figure:.3f}"
            for figure in (accuracy.precision, accuracy.recall, *figures[-1])
        )
        print(
            f"| {name} | {len(records):,} | {' | '.join(cells)} | {merged} |",
            flush=True,
        )
    means = (f"{mean(column):.3f}" for column in zip(*figures, strict=True))
    print(f"| mean | | | | {' | '.join(means)} | |")


if __name__ == "__main__":
    main()
