"""The Python models on DuckDB, with the least SQL that can stand between them."""

import duckdb
import pyarrow as pa

from onefold.matchers.scores import SCORES
from onefold.stages.clean import clean_records
from onefold.stages.cluster import cluster_records
from onefold.stages.earlier import Earlier
from onefold.stages.inputs import Inputs
from onefold.stages.match import match_records
from onefold.stages.updates import CHANGES

HUB_THRESHOLD = 8
SCORE_COLUMNS = ", ".join(["entity_type", "matcher", *SCORES.names])


class Warehouse:
    """A third of the records are from source "b", and the others from "a"."""

    def __init__(self, settings):
        self.settings, self.session = settings, duckdb.connect()
        self.change_counts = {}
        self.session.execute(
            """
            create table external (
                entity_type text, matcher text, left_id text, right_id text, score double
            );
            create table judgements (
                entity_type text, left_id text, right_id text, verdict text, description text
            )
            """
        )

    def inputs(self, earlier=None):
        names = self.session.sql(
            "select table_name from duckdb_tables() where not temporary"
        ).fetchall()
        relations = {name: self.session.table(name) for (name,) in names}
        return Inputs(self.settings, self.session, relations, earlier)

    def build(self, rows, reuse, fits):
        """The scores, the clusters, and the number of filtered identifiers."""

        def earlier(name):
            return Earlier(name if reuse else None, fits, is_refit_wanted=False)

        self.session.register("given", pa.Table.from_pylist(rows))
        self.store(
            "observations",
            """
            select
                * exclude (record_id),
                'person' as entity_type,
                if(hash(given.record_id) % 3 = 0, 'b', 'a') as source_name,
                given.record_id as record_key,
                md5(given.record_id) as record_id,
                md5(given::text) as observation_id,
                null::text[] as reported_by
            from given
            """,
        )
        self.store("records", clean_records(self.inputs(earlier("records"))))
        self.store(
            "filtered",
            f"""
            select entity_type, 'email' as identifier_type, cleaned__email[1] as identifier_value
            from records where len(cleaned__email) > 0 group by all having count(*) > {HUB_THRESHOLD}
            """,
        )
        self.store("matching", match_records(self.inputs(earlier("matching"))))
        self.store("fits", "from matching where format_version is not null")
        self.store(
            "scores", f"select {SCORE_COLUMNS} from matching where score is not null"
        )
        self.store("clusters", cluster_records(self.inputs(earlier("clusters"))))
        return self.read("scores"), self.read("clusters"), len(self.read("filtered"))

    def store(self, name, rows):
        query = rows if isinstance(rows, str) else f"from {rows.source}"
        if isinstance(rows, str) or CHANGES.names[0] not in rows.columns:
            self.session.execute(f"create or replace table {name} as {query}")
            return
        self.change_counts[name] = rows.count()
        if self.change_counts[name]:
            self.session.execute(
                f"""
                create or replace temp table changes as {query};
                delete from {name} where record_id in (select record_id from changes);
                insert into {name} by name
                select * exclude ({CHANGES.names[0]}) from changes where entity_type is not null
                """
            )

    def read(self, rows):
        return self.session.sql(f"from {rows} order by all").to_arrow_table()
