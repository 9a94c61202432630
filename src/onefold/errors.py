"""The error for problems that a user can fix."""

from types import TracebackType


class OnefoldError(Exception):
    """A problem with the user's data or settings, named with its remedy.

    Hosts print whatever traceback an exception offers. This one offers none,
    because the message is all that the user needs.
    """

    @property
    def __traceback__(self) -> TracebackType | None:
        return None

    @__traceback__.setter
    def __traceback__(self, _: TracebackType | None) -> None:
        pass


class StaleStageError(OnefoldError):
    """An earlier model was built from other data or settings."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}. Build the package from the start: "
            "dbt build --select package:onefold"
        )
