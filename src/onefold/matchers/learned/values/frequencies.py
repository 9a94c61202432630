"""How common an attribute's values and words were when the matcher was fitted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from onefold.attributes import comparison_of
from onefold.comparing.comparison import Comparison
from onefold.comparing.wording import Rarity
from onefold.engines import PARTITION, Table, union
from onefold.matchers.learned import priors
from onefold.matchers.learned.values.profiles import Profiles
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, grouped
from onefold.primitives.column import Column
from onefold.primitives.counts import Counts
from onefold.primitives.tables import table_of
from onefold.records.tables import CLEANED
from onefold.settings import EntityType, LearnedMatcher

FREQUENCIES = pa.schema(
    dict.fromkeys(("attribute_number", "form", "frequency"), pa.int64())
)
"""How many profiles have each form, if more than the fewest do."""
FORMS = pa.schema({"form": pa.int64(), PARTITION: pa.int64()})
# Two records that share a value make it that frequent, even if the fit never saw it.
LEAST_FREQUENCY = 2


@dataclass(frozen=True)
class Statistics:
    """What is known of one attribute, beside the frequency of each form."""

    variety: int
    """The number of distinct forms."""
    filled: int
    """The number of profiles with a value."""
    trigrams: Rarity
    words: Rarity

    @classmethod
    def of(cls, variety: int, filled: int, sample: Comparison) -> "Statistics":
        words = sample.free_words
        counted = Rarity(len(words), words.count_rows().above(1))
        return cls(variety, filled, Rarity.among(sample.worded), counted)

    def other_frequencies(self, comparison: Comparison, frequencies: Counts) -> Floats:
        """For each value, how many other entities are expected to hold it too.

        Few entities hold any one full name or title, so its words tell that better.
        """
        counts = frequencies[comparison.forms].clip(min=LEAST_FREQUENCY)
        if not self.words.text_count:
            return counts - 1.0
        by_words = self.filled * self.chance_by_words(comparison)
        return np.asarray(np.maximum(by_words, counts - LEAST_FREQUENCY))

    def chance_by_words(self, comparison: Comparison) -> Floats:
        """Each value's chance if its words were drawn one by one, or 0 where they are not."""
        known, words = self.words, comparison.free_words
        if not known.text_count:
            return np.zeros(len(comparison.cleaned))
        others = known.counts[hashes.of_strings(words.values)].clip(min=1) - 1
        size = max(known.text_count, priors.FEWEST_PROFILES)
        logs = np.log((others + priors.UNSEEN_WORD_FREQUENCY) / size)
        return np.asarray(
            np.exp(np.bincount(words.owners, logs[words.codes], len(words)))
        )


def forms_of(profiles: Profiles) -> Table:
    """A row for each value of each profile."""
    explode = profiles.members.engine.explode
    return union(
        profiles.examples.query(
            f"""
            select profile, cast({number} as bigint) as attribute_number, {explode}({name}) as form
            from this
            """
        )
        for number, name in enumerate(profiles.form_columns)
    )


def count_forms(profiles: Profiles) -> Table:
    """FREQUENCIES, with those of the rarest forms too."""
    return forms_of(profiles).query(
        "select attribute_number, form, count(*) as frequency from this group by 1, 2"
    )


def varieties_of(counts: Table, attribute_count: int) -> Ints:
    found = counts.query(
        "select attribute_number, count(*) from this group by 1"
    ).to_arrow()
    varieties = np.zeros(attribute_count, np.int64)
    varieties[found[0].to_numpy()] = found[1].to_numpy()
    return varieties


def as_fitted(counts: Table) -> Table:
    return counts.where(f"frequency > {LEAST_FREQUENCY}")


def with_surges(fitted: Table, today: Table) -> Table:
    """The fitted frequencies, raised where a value is now several times as common.

    A new placeholder or office address would otherwise pass for rare until the next
    fit. The coarse steps leave all other values as they were.
    """
    floors = today.query(
        """
        select attribute_number, form,
            cast(power(2, floor(log2(frequency + 0.5)) - 1) as bigint) as frequency
        from this
        """
    )
    return union([fitted, as_fitted(floors)]).query(
        "select attribute_number, form, max(frequency) as frequency from this group by 1, 2"
    )


def frequencies_for(
    frequencies: Table, records: Table, entity_type: EntityType, matcher: LearnedMatcher
) -> Table:
    """In each partition of the records, at least the frequencies of their values."""
    is_partitioned = PARTITION in records.columns
    if not is_partitioned and frequencies.partition_count() == 1:
        return frequencies

    def forms(batch: pa.Table) -> Iterator[pa.Table]:
        for number, rows in grouped(batch["asker"].to_numpy().astype(np.int64)):
            for name in matcher.attributes:
                values = Column.of(batch[CLEANED + name].take(rows)).values
                found = comparison_of(entity_type.attributes[name])(values).forms
                yield table_of(FORMS, len(found), form=found, **{PARTITION: number})

    arrays = ", ".join(records.engine.quoted(CLEANED + n) for n in matcher.attributes)
    asker = PARTITION if is_partitioned else 0
    wanted = records.query(f"select {arrays}, {asker} as asker from this").map(
        forms, FORMS
    )
    return frequencies.needed_by(
        wanted if is_partitioned else wanted.select("form"), form="form"
    )


def counts_of(frequencies: pa.Table, attribute_number: int) -> Counts:
    numbers, forms, counts = (
        frequencies[name].to_numpy() for name in FREQUENCIES.names
    )
    rows = np.flatnonzero(numbers == attribute_number)
    rows = rows[hashes.order(forms[rows])]
    return Counts(forms[rows], counts[rows])
