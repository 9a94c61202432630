"""`onefold build` is one dbt build, so dbt itself selects, orders and skips.

On another warehouse all of the package's models follow one that reads every input. When
dbt starts that model, the package is run elsewhere and its tables are published.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dbt.adapters.factory import FACTORY
from dbt.cli.exceptions import DbtUsageException
from dbt.cli.main import dbtRunner
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note
from dbt_common.exceptions import DbtRuntimeError

from onefold import progress
from onefold.errors import OnefoldError
from onefold.inspection.invocation import FIRST_MODEL_ID, PACKAGE


def build_with_dbt(flags: Sequence[str]) -> int:
    """dbt's exit code."""
    outcome = dbtRunner(callbacks=[_resolve_at_first_model]).invoke(["build", *flags])
    if isinstance(outcome.exception, DbtUsageException):
        print(f"Error: {outcome.exception}", file=sys.stderr)
    if outcome.exception is not None:
        return 2
    _mention_if_unresolved({result.node.unique_id for result in outcome.result or []})
    return 0 if outcome.success else 1


def _resolve_at_first_model(event: Any) -> None:
    is_executing = event.info.name == "NodeExecuting"
    if is_executing and event.data.node_info.unique_id == FIRST_MODEL_ID:
        progress.forward_to(lambda text: fire_event(Note(msg=f"Onefold: {text}")))
        try:
            with needing_duckdb():
                from onefold.warehouses.build import resolve_and_publish

            resolve_and_publish(current_adapter())
        except OnefoldError as error:
            # dbt fails the model with this, and skips all that follows it.
            raise DbtRuntimeError(f"Onefold: {error}") from None


def _mention_if_unresolved(selected: set[str]) -> None:
    is_ours = any(node.startswith(f"model.{PACKAGE}.") for node in selected)
    if (
        is_ours
        and FIRST_MODEL_ID
        in current_adapter().get_macro_resolver().nodes.keys() - selected
    ):
        print(
            "Onefold resolved nothing, since only a part of the package was selected. "
            f"Add package:{PACKAGE} to --select.",
            file=sys.stderr,
        )


@contextmanager
def needing_duckdb() -> Iterator[None]:
    """Turn a failed import into the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        extra = "postgres" if current_adapter().type() == "postgres" else "adbc"
        raise OnefoldError(
            f"This warehouse needs {error.name}, which comes with an extra. "
            f'Run: pip install "./dbt_packages/onefold[{extra}]"'
        ) from None


def current_adapter() -> Any:
    (adapter,) = FACTORY.adapters.values()
    return adapter
