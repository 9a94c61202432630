"""A process that holds a Spark cluster, and runs dbt and queries on it.

The cluster has a driver and two executors, each a process of its own on loopback.
"""

import multiprocessing
import os
import re
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

CLUSTER = {
    "spark.master": "local-cluster[2,1,2048]",
    "spark.executor.memory": "2g",
    "spark.driver.memory": "1g",
    "spark.driver.host": "127.0.0.1",
    "spark.sql.shuffle.partitions": "4",
    "spark.ui.enabled": "false",
}
# Thousands of small queries gain nothing from the optimizing compiler, which costs a core.
QUICK_START = dict.fromkeys(
    ("spark.driver.extraJavaOptions", "spark.executor.extraJavaOptions"),
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"
    " -Xmn400m -XX:MetaspaceSize=512m",
)
# Nor from code that is generated for each, or from much planning.
QUICK_PLANS = {
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
    "spark.locality.wait": "0",
}


def profile(schema, **parameters):
    return {
        "type": "onefoldspark",
        "schema": schema,
        "threads": 2,
        "server_side_parameters": CLUSTER | parameters,
    }


class Host:
    """The warehouse and its metastore are in the folder, and outlast the process."""

    def __init__(self, folder: Path, **parameters):
        self.folder, self.parameters, self._pool = folder, parameters, None

    def call(self, function, *arguments):
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(
                1, context, _start, (self.folder, self.parameters)
            )
            self._process = psutil.Process(self._pool.submit(os.getpid).result())
        return self._pool.submit(function, *arguments).result()

    def query(self, sql):
        return self.call(_query, sql)

    def dbt(self, *arguments, kill_at=None, lose_executor_at=None):
        """Whether it succeeded, and its log.

        It dies at a statement that matches `kill_at`. An executor dies soon after the
        first message that matches `lose_executor_at`, while it has work.
        """
        return self.call(_dbt, arguments, kill_at, lose_executor_at)

    def executors(self):
        return _executors(self._process)

    def onefold(self, *arguments):
        """The exit code and the output."""
        return self.call(_onefold, arguments)

    def python_seconds_by_executor(self):
        """The processor time that the library's code has had under each executor."""
        return [
            sum(map(_seconds, each.children(recursive=True)))
            for each in self.executors()
        ]

    def driver_gigabytes(self):
        """The peak memory of the driver's Python process and of its Java process, on Linux."""
        (java,) = self._process.children()
        statuses = (
            Path(f"/proc/{each.pid}/status").read_text()
            for each in (self._process, java)
        )
        return [int(re.search(r"VmHWM:\s*(\d+)", each)[1]) / 2**20 for each in statuses]

    def stop(self):
        if self._pool is not None:
            with suppress(psutil.NoSuchProcess):
                _kill_with_children(self._process)
            self._pool.shutdown()
            self._pool = None


def _executors(driver):
    (java,) = driver.children()
    return [each for each in java.children() if _is_executor(each)]


def _is_executor(process):
    """The driver also starts Python workers and short shell commands."""
    try:
        return any(part.endswith("ExecutorBackend") for part in process.cmdline())
    except psutil.NoSuchProcess:
        return False


def _seconds(worker):
    """An idle worker may end at any moment. Its parent then has its time."""
    try:
        return sum(worker.cpu_times()[:4])
    except psutil.NoSuchProcess:
        return 0


def _start(folder, parameters):
    from dbt.adapters.onefoldspark.connections import Credentials, session_for

    os.chdir(folder)
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    session_for(
        Credentials(schema="default", server_side_parameters=CLUSTER | parameters)
    )


def _query(sql):
    from pyspark.sql import SparkSession

    return SparkSession.active().sql(sql).toArrow()


def _dbt(arguments, kill_at, lose_executor_at):
    from dbt.cli.main import dbtRunner

    lines = []
    loss = threading.Timer(2, _kill_with_children, _executors(psutil.Process())[:1])

    def note(event):
        if event.info.level != "debug":
            lines.append(event.info.msg)
            if (
                lose_executor_at
                and re.search(lose_executor_at, lines[-1])
                and not loss.ident
            ):
                loss.start()
        elif (
            kill_at
            and event.info.name == "SQLQuery"
            and re.search(kill_at, event.data.sql)
        ):
            _kill_with_children(psutil.Process())

    result = dbtRunner(callbacks=[note]).invoke([*arguments, "--log-level", "none"])
    return result.success, "\n".join(lines)


def _onefold(arguments):
    from click.testing import CliRunner

    from onefold.cli import main

    result = CliRunner().invoke(main, arguments)
    return result.exit_code, result.output


def _kill_with_children(process):
    for each in [*process.children(recursive=True), process]:
        with suppress(psutil.NoSuchProcess):
            each.kill()
