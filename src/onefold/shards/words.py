"""How rare words are among all records, for the composite fields that weigh them."""

from collections import Counter
from dataclasses import dataclass

from onefold.comparing.wording import Rarity
from onefold.engines.parcels import Parcels
from onefold.matchers.composite.fuzzy import spellings, word_rarity
from onefold.primitives.arrays import Ints
from onefold.records import Records
from onefold.shards import Shards, tallies
from onefold.shards.tallies import Tallies, Texts


def look_up_rarities(
    everyone: Parcels[Records],
    askers: Parcels[Records],
    names: list[str],
    shards: Shards,
) -> Parcels["WordCounts"]:
    """In each asker's shard, parts that `rarities_of` puts together."""
    if not names:
        return Parcels(askers.carrier)

    def texts_of(records: Records) -> Texts:
        return {
            name: spellings(records.written[name].values).unique() for name in names
        }

    def holders_in(texts: Texts) -> Tallies:
        return {name: word_rarity(each).holders for name, each in texts.items()}

    def words_of(records: Records) -> dict[str, Ints]:
        return {
            name: each.hashes for name, each in holders_in(texts_of(records)).items()
        }

    texts = tallies.distinct_texts(everyone.map(texts_of), shards)
    text_counts = tallies.count_texts(texts)
    found = tallies.look_up(texts.map(holders_in), askers.map(words_of), shards)
    return found.map(lambda holders: WordCounts(text_counts, holders))


@dataclass(frozen=True)
class WordCounts:
    text_counts: Counter[str]
    holders: Tallies


def rarities_of(parts: list[WordCounts]) -> dict[str, Rarity]:
    holders = tallies.added(part.holders for part in parts)
    return {
        name: Rarity(parts[0].text_counts[name], each) for name, each in holders.items()
    }
