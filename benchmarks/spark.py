"""A whole `dbt build` on a Spark cluster with a small driver, beside Splink on the same."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from splink.backends.spark import SparkAPI, similarity_jar_location

from benchmarks import splink_peer
from benchmarks.harness import PEOPLE, people_file, timed
from testbed.project import configure
from testbed.scoring import Accuracy
from testbed.spark_host import Host
from testbed.spark_twins import Twins

SIZES = (100_000, 1_000_000)
EXECUTORS = {"spark.master": "local-cluster[2,1,6144]", "spark.executor.memory": "6g"}


@contextmanager
def cluster(**parameters: str) -> Iterator[Host]:
    with tempfile.TemporaryDirectory() as folder:
        host = Host(Path(folder), **EXECUTORS, **parameters)
        try:
            host.query("show databases")
            yield host
        finally:
            host.stop()


def report(name: str, seconds: float, clusters: pa.Table, people: Path) -> None:
    f1 = Accuracy.of(
        clusters, pq.read_table(people, columns=["record_id", "true_entity"])
    ).f1
    print(f"  {name}: {seconds:.0f} s, F1 {f1:.4f}", flush=True)


def onefold(people: Path) -> None:
    with cluster() as host:
        (host.folder / "project").mkdir()
        project = Twins(host.folder / "project", host, "shop")
        relation = project.load(
            "people", f"select * exclude (true_entity) from '{people}'"
        )
        configure(project, relation, PEOPLE)
        project.succeed_on_spark("parse")
        _, seconds = timed(lambda: project.succeed_on_spark("build"))
        results = json.loads(
            (project.folder / "spark_target/run_results.json").read_text()
        )["results"]
        slow = {
            each["unique_id"].split(".")[2]: round(each["execution_time"])
            for each in results
        }
        print(
            "  Seconds:",
            {name: each for name, each in slow.items() if each > seconds / 20},
        )
        python, java = host.driver_gigabytes()
        print(f"  The driver's peaks: Python {python:.2f} GB, Java {java:.2f} GB")
        found = host.query(
            "select record_key as record_id, entity_id as cluster_id from shop.onefold__crosswalk"
        )
        report("Onefold", seconds, found, people)


def splink(people: Path) -> None:
    with cluster(**{"spark.jars": similarity_jar_location()}) as host:
        source, target = host.folder / "cleaned.parquet", host.folder / "clusters"
        pq.write_table(
            splink_peer.cleaned(ds.dataset(people)), source, row_group_size=100_000
        )
        _, seconds = timed(lambda: host.call(_run_splink, source, target))
        report("Splink", seconds, pq.read_table(target), people)


def _run_splink(source: Path, target: Path) -> None:
    from pyspark.sql import SparkSession

    spark = SparkSession.active()
    spark.sparkContext.setCheckpointDir("checkpoints")
    people = SparkAPI(spark_session=spark).register(spark.read.parquet(str(source)))
    for _, found in splink_peer.cluster(people, [splink_peer.BEST_THRESHOLD]):
        found.as_spark_dataframe().select("record_id", "cluster_id").write.parquet(
            str(target)
        )


def main() -> None:
    tools = {"onefold": onefold, "splink": splink}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, nargs="+", default=SIZES)
    parser.add_argument("--tools", choices=tools, nargs="+", default=tools)
    parser.add_argument(
        "--keep", type=Path, help="a folder to keep the generated people in"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for count in arguments.records:
            print(f"{count:,} records", flush=True)
            for name in arguments.tools:
                tools[name](people_file(arguments.keep or Path(scratch), count))


if __name__ == "__main__":
    main()
