"""What a model hands to its stage."""

from collections.abc import Collection, Iterator
from functools import cached_property, reduce
from typing import Any

import pyarrow as pa

from onefold.engines import engine_of
from onefold.engines.parcels import Parcels
from onefold.engines.seam import Rows
from onefold.records import Records
from onefold.settings import EntityType, Matcher, Settings
from onefold.shards import ONE_SHARD, Shards
from onefold.shards.together import Cargo
from onefold.stages.load import RecordReader
from onefold.stages.tables import scores_with


class Inputs:
    """The settings, the session, and by name the models that the stage reads."""

    def __init__(self, settings: Settings, session: Any, **relations: Any) -> None:
        self.settings, self.engine = settings, engine_of(session, settings.shard_size)
        self._relations = relations

    def rows(self, name: str) -> Rows:
        return self.engine.rows(self._relations[name])

    def workloads(self) -> Iterator["Workload"]:
        return (Workload(self, each) for each in self.settings.entity_types.values())


class Workload:
    """One entity type's part of the inputs."""

    def __init__(self, inputs: Inputs, entity_type: EntityType) -> None:
        self.entity_type, self.engine, self._inputs = entity_type, inputs.engine, inputs

    @cached_property
    def shards(self) -> Shards:
        size = self.engine.shard_size
        return Shards.holding(self.rows("records").count(), size) if size else ONE_SHARD

    def rows(self, name: str) -> Rows:
        return self._inputs.rows(name).where(entity_type=self.entity_type.name)

    def parts(self, rows: Rows) -> Parcels[pa.Table]:
        return rows.parts(self.engine.shard_size)

    def cargo(self, rows: Rows, schema: pa.Schema) -> Cargo:
        return Cargo(schema, self.parts(rows.select(*schema.names)))

    def reader(self, attributes: Collection[str]) -> RecordReader:
        return RecordReader(self.entity_type, attributes, self._filtered)

    def records(self, attributes: Collection[str]) -> Parcels[Records]:
        reader = self.reader(attributes)
        return self.cargo(self.rows("records"), reader.schema).tables.map(reader.load)

    def given_pairs(self, matcher: Matcher) -> Cargo:
        """An external matcher's scores, for the pairs whose records exist."""
        schema, pairs = (
            scores_with("score"),
            self.rows("external").where(matcher=matcher.name),
        )
        return self.cargo(reduce(Rows.where_present, schema.names, pairs), schema)

    @cached_property
    def _filtered(self) -> pa.Table:
        return self.rows("filtered").read(["identifier_type", "identifier_value"])
