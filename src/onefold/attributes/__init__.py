"""The attribute types. Each module holds all that is known about its types."""

import importlib
import pkgutil

from onefold.attributes.base import AttributeType
from onefold.comparing.comparison import Comparison
from onefold.comparing.keys import UniqueKeys
from onefold.settings import Attribute

TYPES: dict[str, type[AttributeType]] = {
    member.name: member
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for member in vars(importlib.import_module(module.name)).values()
    if isinstance(member, type)
    and issubclass(member, AttributeType)
    and "name" in vars(member)
}


def type_of(attribute: Attribute) -> AttributeType:
    return TYPES[attribute.type](attribute)


def comparison_of(attribute: Attribute) -> type[Comparison]:
    comparison = UniqueKeys if attribute.unique else type_of(attribute).comparison
    return comparison.strictly() if attribute.must_agree else comparison
