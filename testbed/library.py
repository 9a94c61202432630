"""The default matcher and resolver on one table, without dbt. It is for quick trials."""

from dataclasses import dataclass

import duckdb
import pyarrow as pa

from onefold.attributes import TYPES
from onefold.engines import Table
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.model.storage import read_fit
from onefold.settings import (
    Attribute,
    EntityType,
    LearnedMatcher,
    Resolver,
    Settings,
    Source,
)
from onefold.stages.clean import clean_records
from onefold.stages.cluster import cluster_records
from onefold.stages.earlier import Earlier
from onefold.stages.inputs import Inputs
from onefold.stages.match import match_records
from testbed.labelled import Labelled

MATCHER = "auto"
EMPTY_TABLES = """
    create table filtered (entity_type text, identifier_type text, identifier_value text);
    create table external (entity_type text);
    create table judgements (
        entity_type text, left_id text, right_id text, verdict text, description text
    )
"""

Verdicts = dict[tuple[str, str], bool]
"""For some pairs of record keys, whether they are the same."""


@dataclass(frozen=True)
class Resolved:
    fit: Fit
    fit_rows: pa.Table
    scores: pa.Table
    clusters: pa.Table


def resolve_in_process(
    table: Labelled, earlier: Resolved | None = None, verdicts: Verdicts | None = None
) -> Resolved:
    """`verdicts` only teach the fit. They bind no records, as judgements would."""
    session, settings = duckdb.connect(), Settings({"thing": _entity_type(table)})
    session.execute(EMPTY_TABLES)
    if earlier:
        session.register("stored_fit", earlier.fit_rows)

    def inputs() -> Inputs:
        names = [
            name
            for (name,) in session.execute(
                "select table_name from duckdb_tables()"
            ).fetchall()
        ]
        relations = {name: session.table(name) for name in names}
        return Inputs(
            settings,
            session,
            relations,
            Earlier(fits="stored_fit" if earlier else None),
        )

    def store(name: str, rows: Table) -> Table:
        session.execute(f"create table {name} as from {rows.source}")
        return Table(rows.engine, name)

    session.register("given", table.records.drop_columns("true_entity"))
    session.execute(
        """
        create table observations as select
            * exclude (record_id), 'thing' as entity_type, source as source_name,
            given.record_id as record_key, md5(given.record_id) as record_id,
            '' as observation_id, null::text[] as reported_by
        from given
        """
    )
    for (left, right), is_same in (verdicts or {}).items():
        session.execute(
            "insert into judgements values ('thing', md5(?), md5(?), ?, '')",
            [left, right, "same" if is_same else "different"],
        )
    records = store("records", clean_records(inputs()))
    matching = store("matching", match_records(inputs()))
    fit_rows = matching.where("format_version is not null")
    scores = store("scores", matching.where("score is not null"))
    session.execute("delete from judgements")
    return Resolved(
        read_fit(fit_rows, MATCHER),
        fit_rows.to_arrow(),
        scores.query(
            """
            select this.*, lefts.record_key as left_key, rights.record_key as right_key from this
            join records as lefts on left_id = lefts.record_id
            join records as rights on right_id = rights.record_id
            """,
            records=records,
        ).to_arrow(),
        cluster_records(inputs())
        .query(
            "select record_key as record_id, cluster_id from this join records using (record_id)",
            records=records,
        )
        .to_arrow(),
    )


def _entity_type(table: Labelled) -> EntityType:
    attributes = {}
    for name, given in table.attributes.items():
        options = {"type": given} if isinstance(given, str) else given
        defaults = {"unique": False, "match": True, "exclude": (), "allow": ()}
        has_edges = TYPES[options["type"]].has_edges
        attributes[name] = Attribute(name, has_edges=has_edges, **defaults | options)
    sources = tuple(table.sources)
    matcher = LearnedMatcher(
        MATCHER, sources, sources, 0.5, "learned", tuple(attributes), ()
    )
    return EntityType(
        "thing",
        attributes,
        {name: Source(name, name in table.duplicate_free, False) for name in sources},
        {MATCHER: matcher},
        {"final": Resolver("final", "consensus", {MATCHER: None}, {MATCHER: None})},
        "final",
        None,
    )
