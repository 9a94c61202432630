"""The comparison for an attribute of any type that is `unique`."""

from onefold.comparing.comparison import Comparison, Level, Meaning
from onefold.primitives.arrays import Floats, Ints


class UniqueKeys(Comparison):
    levels = (
        Level("exact_key", 1, 1e-9, Meaning.PROVES),
        Level("key_differs", 1e-9, 1, Meaning.CONTRADICTS),
    )

    def compare(self, left: Ints, right: Ints) -> Floats:
        return self.first_of(exact_key=self.same(left, right))
