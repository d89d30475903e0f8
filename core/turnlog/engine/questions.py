"""Asking a ruleset a question."""

from collections.abc import Mapping
from typing import Any

import attrs

from turnlog.engine.core.roster import Sheet
from turnlog.engine.errors import InputError, TurnlogError
from turnlog.engine.fields.data import Question, plain
from turnlog.engine.fields.text import write
from turnlog.engine.look import Look, Refused
from turnlog.engine.refusal import Refusal, to_json
from turnlog.engine.specs import QuestionSpec
from turnlog.engine.templates import render


@attrs.frozen
class Reply:
    """An answer with its working. `reply["yards"]` is one of its fields."""

    question: str
    asked: str
    """The question as it would be typed after `ask`."""
    fields: Mapping[str, Any]
    rule: str
    text: str
    working: tuple[str, ...] = ()
    refused: Refusal | None = None

    def __getitem__(self, field: str) -> Any:
        return self.fields[field.replace("_", "-")]

    def to_json(self) -> dict[str, Any]:
        if self.refused:
            return {"ask": self.question, "answer": None, "refused": self.refused.to_json()}
        return {"ask": self.question, "answer": to_json(self.fields)}


def answer(look: Look, question: Question) -> Reply:
    stack = look.stack
    spec = stack.question_of.get(type(question))
    if spec is None:
        raise InputError(f"{type(question).__name__} is not a question of the rulesets in use")
    how, look.notes = stack.answers[type(question)], []
    try:
        question = spec.shape.rename(spec.shape.coerce(question), look.resolve)
        result = how.handler(look, question)
    except Refused as refused:
        refusal = Refusal.of(refused)
        return Reply(spec.name, _typed(spec, question), {}, refused.rule.id, refusal.text, refused=refusal)
    except TurnlogError:
        raise
    except Exception as error:
        raise stack.blame(error, f"answering {spec.name}") from error
    fields = plain(result)
    if look.viewer is not None:
        fields = {name: value for name, value in fields.items() if not how.shape.by_name[name].secret}
    values = plain(question) | fields
    amended = [render(stack.event_of[type(event)].text, plain(event)) + f" [{rule.id}]" for event, rule in look.notes]
    working = (*filter(None, (render(line, values) for line in how.working)), *amended)
    shown = fields["values"] if isinstance(result, Sheet) else fields
    return Reply(spec.name, _typed(spec, question), shown, how.rule.id, render(how.text, values), working)


def _typed(spec: QuestionSpec, question: Question) -> str:
    given = {name: value for name, value in plain(question).items() if value != spec.shape.by_name[name].default}
    bare = [write(given.pop(name)) for name in spec.positional if name in given]
    return " ".join([spec.name, *bare, *(f"{name}={write(value)}" for name, value in given.items())])
