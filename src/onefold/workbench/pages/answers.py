"""The list of answers, and the requests that give and withdraw them."""

from collections.abc import Collection
from dataclasses import replace

from starlette.routing import Route

from onefold.errors import OnefoldError
from onefold.inspection.assist.store import read_suggestions
from onefold.inspection.phrases import counted
from onefold.inspection.reading.records import RecordName
from onefold.workbench.endpoints import Form, Outcome, PageRequest, action, page, parsed
from onefold.workbench.judgements.file import Change
from onefold.workbench.judgements.obstacles import require_one_group
from onefold.workbench.judgements.question import (
    MOST_REASON_CHARACTERS,
    Question,
    Reply,
)
from onefold.workbench.rendering import Context
from onefold.workbench.state import Workbench

PAGE_SIZE = 100
GROUP_FIELD = "group of "


@page("answers.html")
def answers(request: PageRequest) -> Context:
    query, number = request.parameter("q"), request.number("page") or 1
    words = query.casefold().split()
    found = [
        status
        for status in request.progress.answers[::-1]
        if any(
            all(word in " ".join(each.cells.values()).casefold() for word in words)
            for each in status.answer.judgements
        )
    ]
    found.sort(key=lambda each: each.state == "built")
    shown = found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    return {
        "query": query,
        "statuses": shown,
        "summaries": request.summaries(
            *(id_ for s in shown for id_ in s.entity_ids[0])
        ),
        "number": number,
        "has_more": len(found) > number * PAGE_SIZE,
    }


@action
def answer(workbench: Workbench, form: Form) -> Outcome:
    question = parsed(Question, form.text("question"))
    given = question.answer(_reply(workbench, form))
    entity_types = workbench.project.settings.entity_types
    entity_type = entity_types.get(given.first.left.entity_type)
    if entity_type and entity_type.group_key:
        with workbench.connect() as warehouse:
            require_one_group(warehouse, entity_type, given)

    superseded = [
        each
        for each in workbench.judgements.read()
        if each.answer_id in form.texts("supersedes")
    ]
    description = f"the answer “{given.verdict}” on {given.first.left}"
    change = Change([given], superseded, question.entities)
    made = _apply(workbench, form, change, description)

    notice = f"Saved as {given.verdict}."
    if made.removed:
        notice += f" It replaced {counted(len(made.removed), 'earlier answer')}."
    if properties := workbench.require_seed("judgements").describe():
        notice += f" {properties} now tells dbt how to load the seed."
    return Outcome(form.page("next"), notice)


@action
def withdraw(workbench: Workbench, form: Form) -> Outcome:
    ids = form.texts("answer")
    chosen = [each for each in workbench.judgements.read() if each.answer_id in ids]
    if not chosen:
        return Outcome(form.page("back"), "That answer was already withdrawn.")
    count = counted(len(chosen), "answer")
    _apply(workbench, form, Change(removed=chosen), f"the withdrawal of {count}")
    return Outcome(form.page("back"), f"Withdrew {count}.")


def _reply(workbench: Workbench, form: Form) -> Reply:
    reply = Reply(
        form.text("verdict"),
        form.author,
        form.text("reason"),
        form.text("relation").strip(),
        bool(form.text("reversed")),
        {
            parsed(RecordName, name.removeprefix(GROUP_FIELD)): form.text(name)
            for name in form.fields
            if name.startswith(GROUP_FIELD)
        },
    )
    return _accepting(workbench, form, reply) if reply.verdict == "suggested" else reply


def _accepting(workbench: Workbench, form: Form, reply: Reply) -> Reply:
    """The reply that a suggestion gives, credited to its model and to the person."""
    review_id = form.text("review")
    with workbench.connect() as warehouse:
        suggestion = read_suggestions(warehouse, [review_id]).get(review_id)
    if suggestion is None or suggestion.suggestion_id != form.text("suggestion"):
        raise OnefoldError("The suggestion has changed. Open the review again.")
    return replace(
        reply,
        verdict=str(suggestion.verdict),
        relation=suggestion.relation or "",
        is_reversed=False,
        reason=reply.reason or suggestion.reason[:MOST_REASON_CHARACTERS],
        author=reply.author and suggestion.credit(reply.author),
    )


def _apply(
    workbench: Workbench, form: Form, change: Change, description: str
) -> Change:
    file = workbench.judgements
    made = file.apply(change, form.texts("consent"))

    def revert(consents: Collection[str]) -> bool:
        present = {each.answer_id for each in file.read()}
        if any(each.answer_id not in present for each in made.added):
            return False
        undone = file.apply(made.inverse, consents)
        return bool(undone.added or undone.removed)

    if made.added or made.removed:
        form.allow_undo(description, revert)
    return made


ROUTES = [
    Route("/answers", answers),
    Route("/answers", answer, methods=["POST"]),
    Route("/answers/withdraw", withdraw, methods=["POST"]),
]
