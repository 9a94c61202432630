"""A local web page to browse entities and answer reviews."""

from onefold.workbench.server import serve

__all__ = ["serve"]
