"""The composite matcher beside `rapidfuzz.process.cdist` over all pairs."""

import argparse

import duckdb
import numpy as np
import pyarrow as pa
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.harness import scratch_project, timed
from testbed.people import generate_people
from testbed.project import Run, configure

FIELDS = ("name", "address", "email")
THRESHOLD = 0.85
ROWS_PER_CALL = 1000

Matches = set[tuple[int, int]]


def varied_records(count: int) -> pa.Table:
    """People who all differ, in text that needs no folding, as cdist does none."""
    people = duckdb.from_arrow(generate_people(3 * count, seed=2))
    return people.query(
        "people",
        f"""
        with complete as (
            select distinct
                lower(first_name || ' ' || surname) as name,
                lower(address) as address,
                lower(email) as email
            from people where columns(*) is not null
        ),
        sample as (
            from complete where regexp_full_match(columns(*), '[!-~]+( [!-~]+)*')
            order by hash(email[:5]), name, address, email limit {count}
        )
        select row_number() over (order by hash(name, address, email)) - 1 as id, *
        from sample order by id
        """,
    ).to_arrow_table()


def match_with_cdist(records: pa.Table) -> Matches:
    """Each pair once, and sorted by length, which is how cdist runs fastest."""
    columns = [records[field].to_pylist() for field in FIELDS]
    order = np.argsort([len(name) for name in columns[0]], kind="stable")
    columns = [[column[row] for row in order] for column in columns]
    matches: Matches = set()
    for start in range(0, len(records), ROWS_PER_CALL):
        total = sum(
            process.cdist(
                column[start : start + ROWS_PER_CALL],
                column[start:],
                scorer=Levenshtein.normalized_similarity,
                dtype=np.float64,
                workers=-1,
            )
            for column in columns
        )
        pairs = order[np.argwhere(total >= len(FIELDS) * THRESHOLD - 1e-9) + start]
        matches |= {
            (min(pair), max(pair)) for pair in pairs.tolist() if pair[0] != pair[1]
        }
    return matches


def match_with_onefold(records: pa.Table) -> tuple[Matches, Run]:
    with scratch_project() as project:
        matcher = {
            "kind": "composite",
            "composite_match_threshold": THRESHOLD,
            "target_fields": list(FIELDS),
        }
        person = {
            "attributes": dict.fromkeys(FIELDS, "text"),
            "sources": {"main": {"key": "id"}},
            "matchers": {"alike": matcher},
            "resolvers": {"final": "components"},
        }
        configure(project, project.load("people", records), person)
        run = project.build()
        pairs = project.rows(
            """
            select ours.record_key::int, theirs.record_key::int
            from onefold__scores
            join onefold__crosswalk as ours on left_id = ours.record_id
            join onefold__crosswalk as theirs on right_id = theirs.record_id
            """
        )
    return {(min(pair), max(pair)) for pair in pairs}, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    records = varied_records(parser.parse_args().records)
    ours, run = match_with_onefold(records)
    our_seconds = run.seconds["int_onefold__matching"]
    print(f"{len(records):,} records, {len(ours):,} matches")
    print(f"Onefold: {our_seconds:.1f} s, {run.cost.gigabytes:.2f} GB", flush=True)
    theirs, their_seconds = timed(lambda: match_with_cdist(records))
    print(
        f"cdist: {their_seconds:.1f} s, {their_seconds / our_seconds:.1f} times as long"
    )
    if ours != theirs:
        raise SystemExit(f"The matches differ in {len(ours ^ theirs):,} pairs.")
    print("The matches are identical.")


if __name__ == "__main__":
    main()
