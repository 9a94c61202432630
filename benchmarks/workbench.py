"""How long the workbench's pages take on generated people, with 1,000 answers waiting."""

import argparse
import statistics
from collections.abc import Callable
from functools import partial

from benchmarks.harness import people_project, timed
from onefold.workbench.judgements.judgement import COLUMNS
from testbed.project import Project
from testbed.workbench_site import Reply, question, running

RUNS = 5
ANSWERS = 1000


def measure(name: str, request: Callable[[], Reply]) -> None:
    replies, seconds = zip(*(timed(request) for _ in range(RUNS)), strict=True)
    if any(reply.status >= 400 for reply in replies):
        raise RuntimeError(f"{name}: {replies[0].text}")
    median = statistics.median(seconds)
    print(f"{name:<28} median {median:.2f} s, slowest {max(seconds):.2f} s", flush=True)


def measure_pages(project: Project) -> None:
    answered = project.rows(
        """
        select concat_ws(',', entity_type, left_source, left_key, right_source, right_key, 'different,,,')
        from onefold__reviews order by review_rank desc limit ?
        """,
        ANSWERS,
    )
    lines = [",".join(COLUMNS), *(line for (line,) in answered)]
    project.write("seeds/onefold_judgements.csv", "\n".join(lines))
    (largest, surname), (second, _) = project.rows(
        """
        select entity_id, surname from onefold__entities
        inner join onefold__golden_records using (entity_id)
        order by record_count desc, entity_id limit 2
        """
    )
    with running(project) as site:
        _, seconds = timed(lambda: site.get("/"))
        print(f"The first overview took {seconds:.2f} s")
        while "data-pending" in site.get("/").body:
            pass
        pages = {
            "Overview": "/",
            "Largest entities": "/search",
            "Search for a surname": f"/search?q={surname}",
            "Search for one letter": "/search?q=e",
            "Search that finds nothing": "/search?q=no+such+words",
            "The largest entity": f"/entities/{largest}",
            "Split": f"/entities/{largest}/split",
            "Merge": f"/merge/{largest}/{second}",
            "The first review": "/reviews",
            "Answers": "/answers",
        }
        for name, path in pages.items():
            measure(name, partial(site.get, path))
        answer = {"verdict": "different", "question": question("person", "1", "2")}
        measure(
            "Saving an answer", partial(site.post, "/answers", author="a", **answer)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    with people_project(parser.parse_args().records) as project:
        project.build()
        measure_pages(project)


if __name__ == "__main__":
    main()
