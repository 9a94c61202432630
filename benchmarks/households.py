"""Accuracy on generated people who live in households, beside a tuned Splink."""

import argparse

from benchmarks.harness import PEOPLE, SEED, resolve, timed
from benchmarks.splink_peer import resolve_with_splink
from testbed.people import generate_people
from testbed.scoring import Accuracy, merged_share, one_per_entity

THRESHOLDS = (0.5, 0.9, 0.99, 0.999, 0.9995, 0.9998, 0.9999, 0.99999)


def describe(accuracy: Accuracy) -> str:
    return f"precision {accuracy.precision:.4f}, recall {accuracy.recall:.4f}, F1 {accuracy.f1:.4f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    people = generate_people(arguments.records, arguments.seed)

    (clusters, run), seconds = timed(lambda: resolve(people, PEOPLE))
    ours = Accuracy.of(clusters, people)
    print(
        f"Onefold: {describe(ours)}, {seconds:.0f} s, {run.cost.gigabytes:.1f} GB",
        flush=True,
    )

    by_threshold = resolve_with_splink(people.drop_columns("true_entity"), THRESHOLDS)
    theirs = {cut: Accuracy.of(found, people) for cut, found in by_threshold.items()}
    best = max(theirs, key=lambda cut: theirs[cut].f1)
    print(f"Splink at its best threshold, {best}: {describe(theirs[best])}")
    print(
        f"Onefold has {(1 - ours.f1) / (1 - theirs[best].f1):.0%} of Splink's error.",
        flush=True,
    )

    clusters, _ = resolve(one_per_entity(people), PEOPLE)
    merged = merged_share(clusters)
    print(f"With one record a person, Onefold merges {merged:.2%} of them.")


if __name__ == "__main__":
    main()
