"""How well clusters agree with the truth."""

from dataclasses import dataclass

import duckdb
import pyarrow as pa

from testbed.project import Project

SCORE_BOUNDS = 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999


@dataclass(frozen=True)
class Accuracy:
    precision: float
    recall: float

    @classmethod
    def of(cls, clusters: pa.Table, truth: pa.Table) -> "Accuracy":
        """Pairwise accuracy of (record_id, cluster_id) by (record_id, true_entity).

        Where only some entities are labelled, it is seen from their records' side.
        """
        ((right, found, true),) = duckdb.sql(
            """
            select sum(agreeing - 1), sum(clustered - 1), sum(alike - 1) from (
                select
                    true_entity,
                    count(*) over (partition by cluster_id, true_entity) as agreeing,
                    count(*) over (partition by cluster_id) as clustered,
                    count(*) over (partition by true_entity) as alike
                from clusters join truth using (record_id)
            )
            where true_entity is not null
            """
        ).fetchall()
        return cls(right / max(found, 1), right / max(true, 1))

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0


def clusters_of(project: Project) -> pa.Table:
    return project.table(
        "select record_key as record_id, entity_id as cluster_id from onefold__crosswalk"
    )


def one_per_entity(records: pa.Table) -> pa.Table:
    return duckdb.sql(
        "select distinct on (true_entity) * from records order by true_entity, record_id"
    ).to_arrow_table()


def merged_share(clusters: pa.Table) -> float:
    """The share of records that are in an entity with another."""
    sizes = clusters["cluster_id"].value_counts().field("counts").to_numpy()
    return float(sizes[sizes > 1].sum() / len(clusters))


def calibration(
    records: pa.Table, pairs: pa.Table
) -> dict[float, tuple[int, float, float]]:
    """From each bound up to the next: the labelled pairs, their mean score and true share."""
    truth = records.select(["record_id", "true_entity"])  # noqa: F841
    rows = duckdb.sql(
        f"""
        select
            list_max(list_filter({list(SCORE_BOUNDS)}, lambda bound: bound <= score))::double as bound,
            count(*),
            avg(score),
            avg((ours.true_entity is not distinct from theirs.true_entity)::int)
        from pairs
        join truth as ours on left_key = ours.record_id
        join truth as theirs on right_key = theirs.record_id
        where coalesce(ours.true_entity, theirs.true_entity) is not null and bound is not null
        group by bound
        """
    ).fetchall()
    return {bound: tuple(figures) for bound, *figures in rows}
