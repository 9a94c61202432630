"""The identifiers matcher in shards, each of which has some of the values."""

from onefold.engines.parcels import Addressed, Parcels, exchange
from onefold.links import Links
from onefold.matchers.identifiers import IdentifierLinks
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import distinct, join_ints
from onefold.records import Records
from onefold.settings import IdentifiersMatcher
from onefold.shards import Shards


def match(
    records: Parcels[Records], matcher: IdentifiersMatcher, shards: Shards
) -> Parcels[tuple[Records, Links]]:
    def by_value(_: int, part: Records) -> Addressed[Records]:
        columns = [part.cleaned[name].hashed() for name in matcher.attributes]
        owners = join_ints(each.owners for each in columns)
        for shard, entries in shards.split(join_ints(each.codes for each in columns)):
            yield shard, part.take(distinct(owners[entries]))

    def on_own_values(
        shard: int, parts: list[Records]
    ) -> Addressed[tuple[Records, Links]]:
        merged = Records.merge(parts)
        columns = [
            column.keep(column.hashed().codes % shards.count == shard)
            for column in map(merged.cleaned.__getitem__, matcher.attributes)
        ]
        links = IdentifierLinks.of(columns, Scope.of(merged, matcher))
        yield shard, (merged.with_only([]), links)

    return exchange(on_own_values, records.send(by_value))
