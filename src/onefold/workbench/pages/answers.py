"""The list of answers, and every request that changes the judgements file.

A form names records and not entities, so it can be saved while dbt holds the warehouse.
"""

from starlette.routing import Route

from onefold.inspection.phrases import counted
from onefold.workbench.answering import Answer, accepting, require_one_group
from onefold.workbench.desk import Desk, Receipt
from onefold.workbench.endpoints import Form, Visit, action, page
from onefold.workbench.judgements.file import Change
from onefold.workbench.rendering import Context

PAGE_SIZE = 100


@page("answers.html")
def answers(visit: Visit) -> Context:
    query, number = visit.parameter("q"), visit.number("page") or 1
    standings = [
        each
        for each in visit.progress.standings[::-1]
        for text in [" ".join(each.judgement.cells.values()).casefold()]
        if all(word in text for word in query.casefold().split())
    ]
    standings.sort(key=lambda each: each.status == "built")
    shown = standings[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    return {
        "query": query,
        "standings": shown,
        "summaries": visit.summaries(
            *(each.left_entity_id for each in shown),
            *(each.right_entity_id for each in shown),
        ),
        "number": number,
        "has_more": len(standings) > number * PAGE_SIZE,
    }


@action
def answer(desk: Desk, form: Form) -> str:
    pair, records = form.records("pair"), form.records("record")
    verdict = form.text("verdict")
    given = Answer(
        verdict,
        pair[::-1] if verdict == "related" and form.text("reversed") else pair,
        {name: form.text(f"group{number}") for number, name in enumerate(records)},
        form.text("relation").strip(),
        form.text("reason"),
        form.text("author").strip(),
    )
    if verdict == "suggested":
        given = accepting(
            desk.project, given, form.text("review"), form.text("suggestion")
        )
    judgements = given.judgements()
    require_one_group(desk.project, judgements)
    made = _apply(desk, form, Change(judgements))

    outcome = "regrouped" if given.verdict == "regroup" else given.verdict
    desk.notice = f"Saved as {outcome}."
    if made.removed:
        desk.notice += (
            f" It replaced {counted(len(made.removed), 'earlier judgement')}."
        )
    if properties := desk.require_seed().describe():
        desk.notice += f" {properties} now tells dbt how to load the seed."
    return form.page("next")


@action
def withdraw(desk: Desk, form: Form) -> str:
    rows = desk.require_seed().file.read().judgements
    chosen = [each for each in rows if each.digest in form.texts("judgement")]
    made = _apply(desk, form, Change(removed=chosen))
    desk.notice = f"Withdrew {counted(len(made.removed), 'judgement')}."
    return form.page("back")


@action
def undo(desk: Desk, form: Form) -> str:
    wanted = form.text("receipt")
    receipt = next((each for each in desk.receipts if each.receipt_id == wanted), None)
    if receipt is None:
        desk.notice = "That cannot be undone any more. Withdraw it under Answers."
        return form.page("back")
    desk.require_seed().file.apply(receipt.change.inverse, form.texts("replacing"))
    desk.receipts = [each for each in desk.receipts if each is not receipt]
    desk.notice = "Undone."
    return receipt.page


@action
def tidy(desk: Desk, form: Form) -> str:
    seed = desk.require_seed()
    seed.file.apply(Change())
    desk.notice = f"Rewrote {seed.shown_path} as dbt reads it."
    return form.page("back")


def _apply(desk: Desk, form: Form, change: Change) -> Change:
    made = desk.require_seed().file.apply(change, form.texts("replacing"))
    if made.added or made.removed:
        desk.receipts.append(Receipt(made, form.page("back")))
    return made


ROUTES = [
    Route("/answers", answers),
    Route("/answers", answer, methods=["POST"]),
    Route("/answers/withdraw", withdraw, methods=["POST"]),
    Route("/answers/undo", undo, methods=["POST"]),
    Route("/answers/tidy", tidy, methods=["POST"]),
]
