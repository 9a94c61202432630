"""Entity resolution on Arrow tables: the library behind the Onefold dbt package."""

import os

__version__ = "0.2.0"

# Up to version 2.4.0 at least, numpy sets and then deletes these as it loads, unless they
# are set. That fails any model whose dbt thread is going through the environment just then.
os.environ.setdefault("OPENBLAS_MAIN_FREE", "1")
os.environ.setdefault("GOTOBLAS_MAIN_FREE", "1")
