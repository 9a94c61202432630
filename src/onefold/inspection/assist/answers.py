"""Reading a response, which may be anything."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    OnErrorOmit,
    TypeAdapter,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from onefold.inspection.assist.store import RELATIONS, Verdict

CUT_SHORT = {
    "length": "The answer was cut short by the endpoint's limit on tokens.",
    "content_filter": "The endpoint's content filter held the answer back.",
}


def _plain(word: object) -> object:
    return word.strip().lower() if isinstance(word, str) else word


class _Given(BaseModel):
    reason: str
    verdict: Annotated[Verdict, BeforeValidator(_plain)]
    relation: Annotated[str | None, BeforeValidator(_plain)] = None
    confidence: float | None = Field(None, ge=0, le=1)


class _Part(BaseModel):
    type: str = "text"
    text: str = ""
    refusal: str | None = None


class _Message(BaseModel):
    content: str | list[OnErrorOmit[_Part]] | None = None
    refusal: str | None = None

    @property
    def parts(self) -> list[_Part]:
        """A list may also hold the model's thoughts, as parts of other types."""
        if isinstance(self.content, list):
            return [*self.content, _Part(refusal=self.refusal)]
        return [_Part(text=self.content or "", refusal=self.refusal)]


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[OnErrorOmit[_Choice]] = Field(min_length=1)


class Usage(BaseModel):
    """Some endpoints report the `cost` themselves."""

    prompt_tokens: int | None = Field(None, ge=0, lt=2**63)
    completion_tokens: int | None = Field(None, ge=0, lt=2**63)
    cost: float | None = Field(None, allow_inf_nan=False)

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_unknown(cls, given: object, check: ValidatorFunctionWrapHandler) -> object:
        """A figure in another form must not take the others with it."""
        with suppress(ValidationError):
            return check(given)
        return None


@dataclass(frozen=True)
class Answer:
    verdict: Verdict | None
    reason: str
    relation: str | None = None
    confidence: float | None = None


def read_answer(response: str) -> Answer:
    try:
        choice = _Completion.model_validate_json(response).choices[0]
    except ValidationError:
        return Answer(None, "The response is not a chat completion with a message.")
    parts = choice.message.parts
    if refusals := [part.refusal for part in parts if part.refusal]:
        return Answer(None, f"The model refused: {refusals[0]}")
    text = "".join(part.text for part in parts if part.type in ("text", "output_text"))
    # Models put their thoughts, a sentence or a code fence around the object.
    content = text.rpartition("</think>")[2]
    try:
        given = _Given.model_validate_json(
            content[content.find("{") : content.rfind("}") + 1]
        )
    except ValidationError as error:
        if choice.finish_reason in CUT_SHORT:
            return Answer(None, CUT_SHORT[choice.finish_reason])
        first = error.errors()[0]
        cause = (
            f"{first['loc'][0]}: {first['msg']}" if first["loc"] else "no JSON object"
        )
        return Answer(None, f"The answer cannot be read ({cause}).")
    relation = given.relation if given.relation in RELATIONS else "related_to"
    return Answer(
        given.verdict,
        given.reason.strip(),
        relation if given.verdict == "related" else None,
        given.confidence,
    )


def read_usage(response: str) -> Usage:
    """An answer that cannot be read has still been paid for."""
    with suppress(ValidationError):
        body = TypeAdapter(dict[str, Any]).validate_json(response)
        return Usage.model_validate(body.get("usage"))
    return Usage.model_validate({})
