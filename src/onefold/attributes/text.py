"""Free text, such as titles and product names."""

from onefold.attributes.base import AttributeType


class Text(AttributeType):
    """Punctuation is kept, since it can be all that tells "C++" from "C#"."""
