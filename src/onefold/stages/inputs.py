"""What a model hands to its stage."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

import pyarrow as pa

from onefold.engines import Table, engine_of
from onefold.matchers.scores import scores_with
from onefold.primitives.digests import code_digest, digest
from onefold.records.tables import matchable
from onefold.settings import EntityType, Matcher, Settings
from onefold.stages.earlier import Earlier

USER_ROWS = "observations", "records", "lookups", "external"
DIGESTED = pa.schema({"inputs_digest": pa.string()})


class Inputs:
    """The settings, the engine, and by name the models that the stage reads."""

    def __init__(
        self,
        settings: Settings,
        session: Any,
        relations: Mapping[str, Any],
        earlier: Earlier | None = None,
        scratch: str = "",
    ) -> None:
        self.settings, self.earlier = settings, earlier or Earlier()
        sized = [relations[name] for name in USER_ROWS if name in relations]
        self.engine = engine_of(session, settings.shard_size, scratch, sized)
        self._relations = relations
        self._tables: dict[str, Table] = {}

    def table(self, name: str) -> Table:
        """A relation may also be given by its name in the warehouse."""
        if name not in self._tables:
            relation, engine = self._relations[name], self.engine
            is_name = isinstance(relation, str)
            self._tables[name] = (
                engine.named(relation) if is_name else engine.from_relation(relation)
            )
        return self._tables[name]

    def last_result(self, schema: pa.Schema, inputs_digest: str = "") -> Table | None:
        """The model's own last table, if it has these columns and any digest that is given."""
        table = self.engine.named(self.earlier.result) if self.earlier.result else None
        if not table or table.columns != schema.names:
            return None
        is_stale = (
            inputs_digest and not table.where(inputs_digest=inputs_digest).count()
        )
        return None if is_stale else table

    def digest(self, *more: Table) -> str:
        """Of the code, the settings, all that a matcher reads, and any more tables."""
        tables = (
            self.table("records").select("cleaning_digest"),
            self.table("filtered"),
            self.table("external"),
            *more,
        )
        return digest(
            code_digest(), self.settings, [each.checksum() for each in tables]
        )

    def by_entity_type(self) -> Iterator["TypeInputs"]:
        return (TypeInputs(self, each) for each in self.settings.entity_types.values())


class TypeInputs:
    """One entity type's part of the inputs."""

    def __init__(self, inputs: Inputs, entity_type: EntityType) -> None:
        self.entity_type, self.engine, self.all = entity_type, inputs.engine, inputs

    def table(self, name: str) -> Table:
        return self.all.table(name).where(entity_type=self.entity_type.name)

    def records(self, attributes: Collection[str], ids: Table | None = None) -> Table:
        """All that may be matched, or those with the ids."""
        records = self.table("records")
        records = records.among("record_id", ids) if ids else records
        return matchable(records, self.entity_type, attributes, self.filtered)

    def given_pairs(self, matcher: Matcher) -> Table:
        """An external matcher's scores, for the pairs whose records exist."""
        names = scores_with("score").names
        present = (f"{name} is not null" for name in names)
        return (
            self.table("external").where(*present, matcher=matcher.name).select(*names)
        )

    def judgements(self) -> Table:
        """Those whose two records exist. The others do no harm."""
        present = self.table("judgements").where(
            "left_id is not null", "right_id is not null"
        )
        return present.select("left_id", "right_id", "verdict", "description")

    def named(self, rows: Table, **names: str) -> Table:
        """With the entity type, and any other names, in columns of their own."""
        names = {"entity_type": self.entity_type.name} | names
        columns = (
            f"{self.engine.literal(text)} as {name}" for name, text in names.items()
        )
        return rows.query(f"select {', '.join(columns)}, * from this")

    @cached_property
    def filtered(self) -> pa.Table:
        return (
            self.table("filtered")
            .select("identifier_type", "identifier_value")
            .to_arrow()
        )
