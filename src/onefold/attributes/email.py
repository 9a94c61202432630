"""Email addresses."""

from onefold.arrays import Mask
from onefold.attributes.base import AttributeType
from onefold.strings import Strings, fold_case, matches, only_where, replace

PLACEHOLDER = (
    r"^(no[._-]?(reply|e?mail)|do[._-]?not[._-]?reply|none|n/a|unknown|undefined)@"
    r"|^(test@test|email@email|na@na|no@no|null@null)\."
)


class Email(AttributeType):
    """Dots and plus tags are kept: only some hosts ignore them."""

    def read(self, text: Strings) -> Strings:
        bare = replace(fold_case(text), r"^mailto:|^[^<]*<|>$")
        return only_where(bare, matches(bare, r"^[^@ ]+@[^@ ]+$"))

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {"placeholder": matches(cleaned, PLACEHOLDER)}
