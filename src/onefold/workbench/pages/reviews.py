"""Two entities side by side: from the queue, or because someone wants to merge them."""

from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from onefold.inspection.assist.store import RELATIONS, read_suggestions
from onefold.inspection.errors import NotBuiltError, NotFoundError
from onefold.inspection.reading.links import read_links
from onefold.inspection.reading.members import read_member_ids
from onefold.inspection.reading.records import locate, read_records
from onefold.inspection.reading.reviews import read_reviews
from onefold.workbench.answering import failed_distinction, group_obstacle
from onefold.workbench.endpoints import Visit, page
from onefold.workbench.queries.evidence import read_waterfall
from onefold.workbench.queries.queue import next_open, reviews_around
from onefold.workbench.queries.summaries import Summary
from onefold.workbench.rendering import Context, url

MOST_A_SIDE = 25


@page("queue_done.html")
def queue(visit: Visit) -> Context | Response:
    entity_type, rank = visit.parameter("type") or None, visit.number("after")
    if found := next_open(visit.warehouse, entity_type, rank, visit.progress.answered):
        return RedirectResponse(url(f"/reviews/{found}", type=entity_type), 303)
    return {"queue_type": entity_type}


@page("review.html")
def review(visit: Visit, review_id: str) -> Context:
    found = read_reviews(visit.warehouse, review_ids=[review_id])
    if not found:
        raise NotFoundError("This review is not open. A build has probably closed it.")
    [current] = found
    queue_type = current.entity_type if visit.parameter("type") else None
    around = reviews_around(visit.warehouse, queue_type, current.review_rank)
    summaries = visit.summaries(
        *(each.left_entity_id for each in around),
        *(each.right_entity_id for each in around),
    )
    sides = summaries[current.left_entity_id], summaries[current.right_entity_id]
    pair = [place.record_id for place in locate(visit.warehouse, current.pair).values()]
    return _comparison(visit, *sides, pair) | {
        "review": current,
        "queue": around,
        "queue_type": queue_type,
        "summaries": summaries,
        "suggestions": read_suggestions(
            visit.warehouse, [each.review_id for each in around]
        ),
        "next": url("/reviews", type=queue_type, after=current.review_rank),
    }


@page("merge.html")
def merge(visit: Visit, left_id: str, right_id: str) -> Context:
    sides = visit.summaries(left_id, right_id)
    live = [each for each in sides.values() if each.record_count]
    if len(live) < 2 or live[0].entity_type != live[1].entity_type:
        raise NotFoundError("Only two live entities of one type can be compared.")
    return _comparison(visit, sides[left_id], sides[right_id], []) | {
        "next": f"/entities/{left_id}"
    }


def _comparison(
    visit: Visit, left: Summary, right: Summary, pair: list[str]
) -> Context:
    """Each side is shown by its record in `pair`, or else in the strongest link."""
    warehouse, entity_type = visit.warehouse, visit.entity_type(left.entity_type)
    ids = [
        record_id
        for side in (left, right)
        for record_id in read_member_ids(
            warehouse, entity_type, side.entity_id, MOST_A_SIDE
        )
    ]
    records = read_records(warehouse, entity_type, {*pair, *ids})
    across = [
        link
        for link in read_links(warehouse, entity_type, records)
        if records[link.left_id].entity_id != records[link.right_id].entity_id
    ]
    pair = pair or [
        each for link in across[:1] for each in (link.left_id, link.right_id)
    ]
    ordered = [
        records[each] for each in dict.fromkeys([*pair, *ids]) if each in records
    ]
    lefts, rights = (
        [record for record in ordered if record.entity_id == side.entity_id]
        for side in (left, right)
    )
    if not lefts or not rights:
        raise NotBuiltError("the last build stopped after the records had changed")
    shown = {lefts[0].record_id, rights[0].record_id}
    return {
        "entity_type": entity_type,
        "left": left,
        "right": right,
        "lefts": lefts,
        "rights": rights,
        "waterfalls": [
            read_waterfall(warehouse, entity_type, link)
            for link in across
            if {link.left_id, link.right_id} == shown
        ],
        "between": [
            each
            for each in visit.progress.about(left.entity_id)
            if right.entity_id in (each.left_entity_id, each.right_entity_id)
        ],
        "obstacle": group_obstacle(entity_type, ordered),
        "distinction": failed_distinction(visit.project, entity_type, ordered),
        "relations": sorted(
            {*RELATIONS, *(s.judgement.relation for s in visit.progress.standings)}
            - {""}
        ),
    }


ROUTES = [
    Route("/reviews", queue),
    Route("/reviews/{review_id}", review),
    Route("/merge/{left_id}/{right_id}", merge),
]
