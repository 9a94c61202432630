"""Asking for suggestions so that nothing paid for is lost or paid for again."""

import hashlib
import json
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

from onefold.inspection.assist.answers import Usage, read_answer, read_usage
from onefold.inspection.assist.questions import Question, read_questions
from onefold.inspection.assist.store import Suggestion, add_suggestion, read_responses
from onefold.inspection.errors import BusyError
from onefold.inspection.project import Project
from onefold.inspection.reading.reviews import Review
from onefold.inspection.warehouse import Warehouse
from onefold.progress import log

REVIEWS_PER_READ = 100
FAILURES_IN_A_ROW = 3
RATE_LIMIT_WAITS = (2, 8, 30)
LONGEST_WAIT = 120

Result = TypeVar("Result")


class CallError(Exception):
    """This call got no response. The next one may."""


class RefusedError(CallError):
    """No call will get a response until the user changes something."""


class RateLimitError(CallError):
    def __init__(self, message: str, seconds: float | None) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(frozen=True)
class Model:
    """A language model at an endpoint, with its prices for a million tokens."""

    endpoint: str
    name: str
    prices: tuple[float, float] | None = None

    def request(self, question: Question) -> dict[str, Any]:
        return {"model": self.name, "messages": question.messages}

    def digest(self, question: Question) -> str:
        asked = json.dumps([self.endpoint, self.request(question)])
        return hashlib.sha256(asked.encode()).hexdigest()

    def cost(self, usage: Usage) -> float | None:
        sent, received = usage.prompt_tokens, usage.completion_tokens
        if self.prices is None or sent is None or received is None:
            return usage.cost
        return (sent * self.prices[0] + received * self.prices[1]) / 1e6


@dataclass
class Outcome:
    """`stopped_by` is None if every review was reached."""

    calls: int = 0
    already_answered: int = 0
    suggestions: list[Suggestion] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    stopped_by: str | None = None


@dataclass
class Session:
    project: Project
    model: Model
    max_calls: int
    retry_unreadable: bool = False
    outcome: Outcome = field(default_factory=Outcome)
    _responses: dict[str, str] = field(default_factory=dict)

    def stop(self) -> None:
        """End after the call under way has been stored."""
        self.outcome.stopped_by = "interrupt"

    def preview(self, reviews: Sequence[Review]) -> list[Question]:
        """The questions that `ask` would send."""
        unsent: dict[str, Question] = {}
        for question in self._open_questions(reviews):
            digest = self.model.digest(question)
            if digest in self._responses or digest in unsent:
                continue
            if len(unsent) == self.max_calls:
                self.outcome.stopped_by = "max_calls"
                break
            unsent[digest] = question
        return list(unsent.values())

    def ask(
        self, reviews: Sequence[Review], call: Callable[[dict[str, Any]], str]
    ) -> Iterator[tuple[Review, Suggestion]]:
        """Yield each new suggestion once it is stored."""
        # A file that cannot be written must fail before anything is paid.
        self._when_free(lambda _: None, writes=True)
        outcome, failures_in_a_row = self.outcome, 0
        for question in self._open_questions(reviews):
            review_id = question.review.review_id
            try:
                suggestion = self._suggestion(question, call)
            except CallError as error:
                log.info("Review %s: %s", review_id, error)
                outcome.failures[review_id] = str(error)
                if isinstance(error, RefusedError | RateLimitError):
                    outcome.stopped_by = outcome.stopped_by or "failures"
            else:
                if suggestion and self._store(suggestion):
                    yield question.review, suggestion
            has_failed = review_id in outcome.failures
            failures_in_a_row = failures_in_a_row + 1 if has_failed else 0
            if failures_in_a_row == FAILURES_IN_A_ROW:
                outcome.stopped_by = outcome.stopped_by or "failures"
            if outcome.stopped_by:
                return

    def _open_questions(self, reviews: Sequence[Review]) -> Iterator[Question]:
        """Those that this model has not answered for their review."""
        for start in range(0, len(reviews), REVIEWS_PER_READ):
            page = reviews[start : start + REVIEWS_PER_READ]
            questions, earlier = self._when_free(partial(self._read, reviews=page))
            earlier = [e for e in earlier if e.verdict or not self.retry_unreadable]
            self._responses |= {e.question_digest: e.response for e in earlier}
            answered = {(e.review_id, e.question_digest) for e in earlier}
            for question in questions:
                if (question.review.review_id, self.model.digest(question)) in answered:
                    self.outcome.already_answered += 1
                else:
                    yield question

    def _read(
        self, warehouse: Warehouse, reviews: Sequence[Review]
    ) -> tuple[list[Question], list[Suggestion]]:
        questions = read_questions(self.project, warehouse, reviews)
        digests = [self.model.digest(question) for question in questions]
        return questions, read_responses(warehouse, digests)

    def _suggestion(
        self, question: Question, call: Callable[[dict[str, Any]], str]
    ) -> Suggestion | None:
        """None if the run has to stop first. A response to an equal question is free."""
        review, request = question.review, self.model.request(question)
        digest = self.model.digest(question)
        if digest in self._responses:
            response = self._responses[digest]
            usage = Usage(prompt_tokens=0, completion_tokens=0, cost=0)
        elif (received := self._call(request, call)) is not None:
            response = self._responses[digest] = received
            usage = read_usage(response)
        else:
            return None
        return Suggestion(
            suggestion_id=uuid.uuid4().hex,
            entity_type=review.entity_type,
            review_id=review.review_id,
            left_entity_id=question.left_entity_id,
            right_entity_id=question.right_entity_id,
            **vars(read_answer(response)),
            endpoint=self.model.endpoint,
            model=self.model.name,
            request=json.dumps(request, ensure_ascii=False),
            response=response,
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
            cost=self.model.cost(usage),
            suggested_at=datetime.now(UTC).replace(tzinfo=None),
            question_digest=digest,
            observation_ids=" ".join(question.observation_ids),
        )

    def _call(
        self, request: dict[str, Any], call: Callable[[dict[str, Any]], str]
    ) -> str | None:
        """Only a rate limit is tried again, since any other failure may have been billed."""
        outcome, waits = self.outcome, iter(RATE_LIMIT_WAITS)
        while not outcome.stopped_by:
            if outcome.calls == self.max_calls:
                outcome.stopped_by = "max_calls"
                break
            outcome.calls += 1
            try:
                return call(request)
            except RateLimitError as limit:
                usual = next(waits, None)
                if usual is None or outcome.calls == self.max_calls:
                    raise
                seconds = usual if limit.seconds is None else limit.seconds
                if seconds > LONGEST_WAIT:
                    raise
                log.info("The endpoint limits the rate. Waiting %g seconds.", seconds)
                end = time.monotonic() + seconds
                while time.monotonic() < end and not outcome.stopped_by:
                    time.sleep(0.1)
        return None

    def _store(self, suggestion: Suggestion) -> bool:
        add = partial(add_suggestion, suggestion=suggestion)
        if not self._when_free(add, writes=True, holds_answer=True):
            log.info("Review %s: a build removed its records.", suggestion.review_id)
            return False
        self.outcome.suggestions.append(suggestion)
        if suggestion.verdict is None:
            self.outcome.failures[suggestion.review_id] = suggestion.reason
        return True

    def _when_free(
        self,
        work: Callable[[Warehouse], Result],
        writes: bool = False,
        holds_answer: bool = False,
    ) -> Result:
        """Outwait a build. With an answer in hand, even after a request to stop."""
        has_told = False
        while True:
            try:
                with self.project.connect(writes=writes) as warehouse:
                    return work(warehouse)
            except BusyError:
                if self.outcome.stopped_by and not holds_answer:
                    raise KeyboardInterrupt from None
                if not has_told:
                    log.info("The warehouse is busy. Waiting until it is free.")
                has_told = True
                time.sleep(0.5)
