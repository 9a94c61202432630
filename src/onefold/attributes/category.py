"""Labels from a list, such as a country or an occupation."""

from onefold.attributes.base import PLACEHOLDERS, AttributeType


class Category(AttributeType):
    # NA is Namibia and North America, and "none" is often a real answer.
    placeholders = PLACEHOLDERS - {"na", "none"}
