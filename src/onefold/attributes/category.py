"""Labels from a list, such as a country or an occupation."""

from onefold.attributes.base import PLACEHOLDERS, AttributeType
from onefold.comparing.comparison import Comparison, differs, exact


class Categories(Comparison):
    levels = (exact(0.9, 0.1), differs(0.1))


class Category(AttributeType):
    name = "category"
    is_plain = is_detail = True
    keeps = ("integer", "boolean")
    comparison = Categories
    longest = None
    shared_by_relatives = 0.3

    # NA is Namibia and North America, and "none" is often a real answer.
    placeholders = PLACEHOLDERS - {"na", "none"}
