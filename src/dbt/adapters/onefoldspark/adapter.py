import uuid
from typing import Any

import pyarrow as pa
from dbt.adapters.base import PythonJobHelper, available
from dbt.adapters.spark import SparkAdapter
from dbt_common.exceptions import DbtRuntimeError

from dbt.adapters.onefoldspark.connections import (
    ConnectionManager,
    Credentials,
    session_for,
)
from onefold.errors import OnefoldError


class InSession(PythonJobHelper):
    def __init__(self, parsed_model: dict[str, Any], credentials: Credentials) -> None:
        self._path, self._credentials = parsed_model["original_file_path"], credentials

    def submit(self, compiled_code: str) -> None:
        names = {"__name__": "__main__", "spark": session_for(self._credentials)}
        try:
            exec(compile(compiled_code, self._path, "exec"), names)
        except Exception as error:
            raise DbtRuntimeError(f"Python model failed:\n{error}") from error


class OnefoldSparkAdapter(SparkAdapter):
    ConnectionManager = ConnectionManager
    default_python_submission_method = "session"

    @property
    def python_submission_helpers(self) -> dict[str, type[PythonJobHelper]]:
        return {"session": InSession}

    @available  # type: ignore[untyped-decorator]
    def resolve_check(self, check: str, query: str) -> str:
        """Runs the generic test's check on a query's structs, and names a view of its outcome."""
        from onefold.stages.standalone import Check, run_check

        session = session_for(self.config.credentials)
        rows = session.sql(query).toArrow().column(0).combine_chunks()
        try:
            outcome = pa.Table.from_struct_array(
                run_check(Check.from_json(check), rows)
            )
        except OnefoldError as error:
            raise DbtRuntimeError(str(error)) from None
        name = f"onefold_{uuid.uuid4().hex}"
        session.createDataFrame(outcome).createTempView(name)
        return name
