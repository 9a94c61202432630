"""Digests of what a stored result depends on."""

import hashlib
import re
from functools import cache
from importlib import metadata

from onefold import __version__


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def code_digest() -> str:
    """Changes with this library and those that it uses, since their results may too."""
    required = (each for each in metadata.requires("onefold") or () if ";" not in each)
    names = (re.split(r"[^\w.-]", each)[0] for each in required)
    return digest(__version__, *map(metadata.version, names))
