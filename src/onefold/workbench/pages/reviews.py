"""Two records side by side: from the queue, or because someone wants to merge them."""

from starlette.responses import Response
from starlette.routing import Route

from onefold.inspection.assist.store import RELATIONS, read_suggestions
from onefold.inspection.errors import NotBuiltError, NotFoundError
from onefold.inspection.reading.links import read_links
from onefold.inspection.reading.members import read_member_ids
from onefold.inspection.reading.records import locate, read_records
from onefold.inspection.reading.reviews import read_reviews
from onefold.workbench.endpoints import PageRequest, page
from onefold.workbench.judgements.obstacles import failed_distinction, group_obstacle
from onefold.workbench.queries.evidence import read_bars
from onefold.workbench.queries.progress import AnswerStatus
from onefold.workbench.queries.questions import read_question
from onefold.workbench.queries.queue import next_open, reviews_around
from onefold.workbench.queries.summaries import Summary
from onefold.workbench.rendering import Context, url

MOST_A_SIDE = 25


@page("queue_done.html")
def queue(request: PageRequest) -> Context | Response:
    entity_type, rank = request.parameter("type") or None, request.number("after")
    answered = request.progress.answered
    if found := next_open(request.warehouse, entity_type, rank, answered):
        return request.redirect(url(f"/reviews/{found}", type=entity_type))
    return {"queue_type": entity_type}


@page("review.html")
def review(request: PageRequest, review_id: str) -> Context:
    warehouse = request.warehouse
    found = read_reviews(warehouse, review_ids=[review_id])
    if not found:
        raise NotFoundError("This review is not open. A build has probably closed it.")
    [current] = found
    queue_type = current.entity_type if request.parameter("type") else None
    around = reviews_around(warehouse, queue_type, current.review_rank)
    summaries = request.summaries(
        *(each.left_entity_id for each in around),
        *(each.right_entity_id for each in around),
    )
    sides = summaries[current.left_entity_id], summaries[current.right_entity_id]
    places = locate(warehouse, current.pair)
    pair = [places[name].record_id for name in current.pair if name in places]
    return _comparison(request, *sides, pair) | {
        "review": current,
        "queue": around,
        "queue_type": queue_type,
        "summaries": summaries,
        "suggestions": read_suggestions(warehouse, [each.review_id for each in around]),
        "next": url("/reviews", type=queue_type, after=current.review_rank),
    }


@page("merge.html")
def merge(request: PageRequest, left_id: str, right_id: str) -> Context:
    sides = request.summaries(left_id, right_id)
    live = [each for each in sides.values() if each.record_count]
    if len(live) < 2 or live[0].entity_type != live[1].entity_type:
        raise NotFoundError("Only two live entities of one type can be compared.")
    return _comparison(request, sides[left_id], sides[right_id], []) | {
        "next": f"/entities/{left_id}"
    }


def _comparison(
    request: PageRequest, left: Summary, right: Summary, pair: list[str]
) -> Context:
    """Each side is shown by its record in `pair`, or else in the strongest link.

    Where both sides are one entity, the right one has only the record in doubt.
    """
    warehouse, entity_type = request.warehouse, request.entity_type(left.entity_type)
    entity_ids = list(dict.fromkeys([left.entity_id, right.entity_id]))
    ids = [
        record_id
        for entity_id in entity_ids
        for record_id in read_member_ids(warehouse, entity_type, entity_id, MOST_A_SIDE)
    ]
    records = read_records(warehouse, entity_type, {*pair, *ids})
    links = read_links(warehouse, entity_type, records)
    across = (
        [link.left_id, link.right_id]
        for link in links
        if records[link.left_id].entity_id != records[link.right_id].entity_id
    )
    pair = pair or next(across, [])
    ordered = [
        records[each] for each in dict.fromkeys([*pair, *ids]) if each in records
    ]
    if left == right:
        rights = ordered[1:2]
    else:
        rights = [each for each in ordered if each.entity_id == right.entity_id]
    lefts = [each for each in ordered if each not in rights]
    if not lefts or not rights:
        raise NotBuiltError("the last build stopped after the records had changed")

    ours, theirs = lefts[0], rights[0]
    question = read_question(
        warehouse, entity_type, entity_ids, (ours.name, theirs.name)
    )
    statuses = request.progress.answers
    return {
        "entity_type": entity_type,
        "question": question,
        "left": left,
        "right": right,
        "lefts": lefts,
        "rights": rights,
        "evidence": [
            read_bars(warehouse, entity_type, link)
            for link in links
            if {link.left_id, link.right_id} == {ours.record_id, theirs.record_id}
        ],
        "superseded": [
            each
            for each in request.progress.about(left.entity_id)
            if _is_open_to_change(each) and question.is_answered_by(each.answer)
        ],
        "obstacle": group_obstacle(entity_type, ordered),
        "distinction": failed_distinction(request.project, entity_type, ordered),
        "relations": sorted(
            {*RELATIONS, *(each.answer.first.relation for each in statuses)} - {""}
        ),
    }


def _is_open_to_change(status: AnswerStatus) -> bool:
    """A regrouping that is built has made these entities, and answers nothing about them."""
    is_regrouping = status.answer.verdict == "regrouped"
    return status.state == "waiting" or (status.state == "built" and not is_regrouping)


ROUTES = [
    Route("/reviews", queue),
    Route("/reviews/{review_id}", review),
    Route("/merge/{left_id}/{right_id}", merge),
]
