"""Prints what the dbt package must know of the attribute types, since Jinja cannot import them."""

import json

from onefold.attributes import TYPES

FACTS = "options", "has_edges", "compared_as", "keeps"


def type_macro() -> str:
    rows = (
        f'        "{name}": {json.dumps({fact: getattr(kind, fact) for fact in FACTS})},\n'
        for name, kind in sorted(TYPES.items())
    )
    return (
        "{#- Written by `make attribute-types` from src/onefold/attributes. -#}\n"
        "{% macro attribute_types() %}\n"
        "    {{ return({\n" + "".join(rows) + "    }) }}\n"
        "{% endmacro %}\n"
    )


if __name__ == "__main__":
    print(type_macro(), end="")
