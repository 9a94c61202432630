from typing import Any

from dbt.adapters.base import PythonJobHelper
from dbt.adapters.spark import SparkAdapter
from dbt_common.exceptions import DbtRuntimeError

from dbt.adapters.onefoldspark.connections import (
    ConnectionManager,
    Credentials,
    session_for,
)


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
