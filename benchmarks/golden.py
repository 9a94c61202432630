"""The share of a build that golden records and members take, and their look-ups."""

import argparse
from functools import partial

from benchmarks.harness import people_project, timed
from testbed.project import REPOSITORY

MODELS = sorted(path.stem for path in REPOSITORY.glob("models/golden/*onefold__*"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    with people_project(parser.parse_args().records) as project:
        # With one node at a time, the nodes' seconds add up to the build's.
        seconds = project.build("--threads", "1").seconds
        for name in MODELS:
            print(f"{name}: {seconds[name]:.1f} s")
        ours, total = sum(seconds[name] for name in MODELS), sum(seconds.values())
        print(f"Together: {ours:.1f} of {total:.1f} s, or {ours / total:.0%}")

        ((entity_id,),) = project.rows(
            "select max_by(entity_id, record_count) from onefold__entities"
        )
        for name in filter(lambda name: name.startswith("onefold__"), MODELS):
            query = f"from {name} where entity_id = ?"
            _, taken = timed(partial(project.rows, query, entity_id))
            print(f"One entity in {name}: {taken:.2f} s")


if __name__ == "__main__":
    main()
