"""Digests of what a stored result depends on."""

import hashlib
import re
from functools import cache
from importlib import metadata
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def code_digest() -> str:
    """Changes with this library and those that it uses, since their results may too."""
    required = (each for each in metadata.requires("onefold") or () if ";" not in each)
    names = (re.split(r"[^\w.-]", each)[0] for each in required)
    package = Path(__file__).parents[1]
    sources = sorted(
        each for kind in ("py", "toml") for each in package.rglob(f"*.{kind}")
    )
    own = hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()
    return digest(own, *map(metadata.version, names))
