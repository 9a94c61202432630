"""What a run tells its user."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from onefold.inspection.assist.session import Outcome, Session
from onefold.inspection.assist.store import Suggestion
from onefold.inspection.phrases import counted
from onefold.inspection.reading.reviews import Review

ENDINGS = {
    "max_calls": "Stopped at --max-calls. Run it again to go on.",
    "failures": "Stopped, because calls keep failing. Run it again to go on.",
    "interrupt": "Interrupted. Run it again to go on.",
}


@dataclass(frozen=True)
class Preview:
    """A dry run: the body of each request, by review id."""

    endpoint: str | None
    requests: dict[str, dict[str, Any]]
    already_answered: int
    stopped_by: str | None

    @classmethod
    def of(cls, session: Session, reviews: Sequence[Review]) -> "Preview":
        model, outcome = session.model, session.outcome
        requests = {
            q.review.review_id: model.request(q) for q in session.preview(reviews)
        }
        return cls(
            model.endpoint or None,
            requests,
            outcome.already_answered,
            outcome.stopped_by,
        )

    def lines(self) -> Iterator[str]:
        size = 0
        for review_id, request in self.requests.items():
            instructions, records = (each["content"] for each in request["messages"])
            if not size:
                yield from ("Every request starts with these instructions:", "")
                yield from (f"  {line}".rstrip() for line in instructions.splitlines())
            size += len(instructions) + len(records)
            yield from ("", f"Review {review_id}:", f"  {records}")
        if size:
            yield ""
            yield (
                f"Nothing was sent. A run would send {counted(len(self.requests), 'request')} "
                f"of {size:,} characters in all to {self.endpoint or 'the --endpoint'}."
            )
        else:
            yield "No review is left to ask about."
        if self.already_answered:
            yield f"The model has already answered {counted(self.already_answered, 'review')}."
        if self.stopped_by:
            yield "More reviews are open than --max-calls allows."


def suggestion_lines(review: Review, suggestion: Suggestion) -> Iterator[str]:
    seen = suggestion.seen_from(review.left_entity_id)
    verdict = seen.verdict or "unreadable"
    notes = [
        seen.relation,
        None if seen.confidence is None else f"{seen.confidence:.0%}",
    ]
    pair = f"{review.left_source}:{review.left_key} and {review.right_source}:{review.right_key}"
    yield f"{pair}: {', '.join([verdict, *filter(None, notes)])}"
    yield f"  {seen.reason}"


def outcome_lines(outcome: Outcome, review_count: int) -> Iterator[str]:
    stored = outcome.suggestions
    readable = [each for each in stored if each.verdict]
    yield (
        f"{counted(review_count, 'open review')}: {len(readable):,} newly suggested, "
        f"{outcome.already_answered:,} answered before, {len(outcome.failures):,} failed."
    )
    if outcome.calls:
        tokens = sum(
            (each.input_tokens or 0) + (each.output_tokens or 0) for each in stored
        )
        spent = f"{counted(outcome.calls, 'call')}, {counted(tokens, 'token')}"
        costs = [each.cost for each in stored if each.cost is not None]
        is_known = stored and len(costs) == len(stored)
        yield f"{spent}, costing {sum(costs):.4f}." if is_known else f"{spent}."
    if len(readable) < len(stored):
        yield "Unreadable answers are stored too. --retry-unreadable asks for them again."
    if outcome.stopped_by:
        yield ENDINGS[outcome.stopped_by]
    if readable:
        yield "To accept or override the suggestions, run: onefold workbench"
