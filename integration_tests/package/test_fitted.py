import duckdb
import pytest

from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.scoring import Accuracy, merged_share, one_per_entity

PEOPLE = generate_people(3000, seed=11)


def load(project, people):
    labels = duckdb.sql(
        """
        select 'person' as entity_type, 'main' as source_name, record_id as record_key, true_entity
        from people
        """
    )
    tables = {"person": people, "single": one_per_entity(PEOPLE)}
    entity_types = {
        name: {
            "attributes": PEOPLE_ATTRIBUTES,
            "sources": {
                "main": {
                    "relation": project.load(name, table.drop_columns("true_entity")),
                    "key": "record_id",
                }
            },
        }
        for name, table in tables.items()
    }
    entity_types["person"]["resolvers"] = {
        "final": "consensus",
        "strict": {"kind": "components", "matchers": {"auto": 0.999}},
    }
    project.configure(
        {
            "entity_types": entity_types,
            "labels": project.load("labels", labels.to_arrow_table()),
        }
    )


def clusters(project, name):
    return project.table(
        """
        select record_key as record_id, entity_id as cluster_id
        from onefold__crosswalk where entity_type = ?
        """,
        name,
    )


@pytest.fixture(scope="module")
def built(shared_project):
    load(shared_project, PEOPLE)
    shared_project.build(PYTHONHASHSEED="1", TZ="UTC")
    return shared_project


def test_people_in_households_are_resolved_with_no_tuning(built):
    accuracy = Accuracy.of(clusters(built, "person"), PEOPLE)
    assert accuracy.precision > 0.98
    assert accuracy.recall > 0.97
    assert built.rows("select distinct basis from onefold__weights") == [("fitted",)]


def test_data_with_no_duplicates_stays_unmerged(built):
    assert merged_share(clusters(built, "single")) < 0.005


def test_the_evaluation_agrees_with_an_independent_count(built):
    accuracy = Accuracy.of(clusters(built, "person"), PEOPLE)
    (b_cubed_precision,) = built.rows(
        """
        select avg(agreeing / size) from (
            select
                count(*) over (partition by entity_id, true_entity) as agreeing,
                count(*) over (partition by entity_id) as size
            from onefold__crosswalk join raw.labels using (entity_type, record_key)
        )
        """
    )[0]
    (reported,) = built.rows(
        """
        select pairwise_precision, pairwise_recall, pairwise_f1, b_cubed_precision
        from onefold__evaluation where resolver = 'final' and threshold is null
        """
    )
    assert reported == pytest.approx(
        (accuracy.precision, accuracy.recall, accuracy.f1, b_cubed_precision)
    )


def test_the_sweep_trades_recall_for_a_higher_threshold(built):
    query = """
        select threshold, pairwise_recall
        from onefold__evaluation where resolver = 'strict' order by threshold nulls last
    """
    *swept, (_, as_set) = built.rows(query)
    recalls = [recall for _, recall in swept]
    assert recalls == sorted(recalls, reverse=True)
    assert recalls[0] > recalls[-1] == as_set


def test_results_do_not_depend_on_order_threads_hash_seed_or_time_zone(built, project):
    load(project, PEOPLE[::-1])
    project.build(
        "--threads",
        "1",
        PYTHONHASHSEED="2",
        TZ="Asia/Kolkata",
        OMP_NUM_THREADS="1",
        DUCKDB_THREADS="4",
    )
    for model in ("onefold__scores", "onefold__clusters", "onefold__weights"):
        query = f"from {model} order by all"
        assert project.rows(query) == built.rows(query)
