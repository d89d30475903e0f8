"""Asking a ruleset a question."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

import attrs

from turnlog.errors import TurnlogError
from turnlog.kernel import vocabulary as core
from turnlog.kernel.guesses import partly_unknown, with_other_numbers
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.refusal import Refusal, to_json
from turnlog.kernel.routing import names_in, require_in_place, route, spec_of
from turnlog.registry.specs import QuestionSpec
from turnlog.registry.stack import Stack
from turnlog.schema.data import Answer, Event, Question, plain
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.literals import write
from turnlog.schema.markers import OtherFields
from turnlog.schema.sentences import render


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
    scene: str = ""

    def __getitem__(self, field: str) -> Any:
        return self.fields[field.replace("_", "-")]

    def to_json(self) -> dict[str, Any]:
        if self.refused:
            return {"ask": self.question, "answer": None, "refused": self.refused.to_json()}
        return {"ask": self.question, "answer": to_json(self.fields)}


class Sheet(Answer):
    """The answer to a question that lists an entity's whole sheet."""

    values: Annotated[Mapping[str, Any], OtherFields("*")]


def answer(look: Look, question: Question, extras: Extras = NO_EXTRAS) -> Reply:
    """Answers in the scene that the question is for."""
    stack, world = route(look.stack, look.world, question, extras)
    spec, look = spec_of(stack, question, extras.ruleset), Look(stack, world, look.viewer)
    how, look.notes = stack.book.answers[type(question)], []
    try:
        require_in_place(stack, world, spec, extras)
        question = spec.shape.rename(spec.shape.coerce(question), look.resolve)
        result = how.handler(look, question)
        for name in () if isinstance(result, Sheet) else partly_unknown(look, ["", *names_in(spec, question)]):
            if any(_outcome(how.handler, other, question) != result for other in with_other_numbers(look, [name])):
                why = "that depends on {name}'s numbers, which are private; ask the GM"
                look.refuse(core.ROSTER, why, name=name or "the GM")
    except Refused as refused:
        refusal = Refusal.of(refused)
        return Reply(spec.name, _typed(spec, question), {}, refused.rule.id, refusal.text, refused=refusal)
    except TurnlogError:
        raise
    except Exception as error:
        raise stack.book.blame(error, f"answering {spec.name}") from error
    fields = plain(result)
    if look.viewer is not None:
        fields = {name: value for name, value in fields.items() if not how.shape.by_name[name].secret}
    values = plain(question) | fields
    amended = [f"{_in_words(stack, event)} [{rule.id}]" for event, rule in look.notes]
    working = (*filter(None, (render(line, values) for line in how.working)), *amended)
    shown = fields["values"] if isinstance(result, Sheet) else fields
    return Reply(
        spec.name, _typed(spec, question), shown, how.rule.id, render(how.text, values), working, None, world.scene
    )


def _outcome(handler: Callable[[Look, Question], Answer], look: Look, question: Question) -> Answer | None:
    try:
        return handler(look, question)
    except Refused:
        return None


def _in_words(stack: Stack, event: Event) -> str:
    spec, fields = stack.event_of[type(event)], plain(event)
    return render(spec.text, fields) or " ".join(render(line, fields) for line in spec.working)


def _typed(spec: QuestionSpec, question: Question) -> str:
    given = {name: value for name, value in plain(question).items() if value != spec.shape.by_name[name].default}
    bare = [write(given.pop(name)) for name in spec.positional if name in given]
    return " ".join([spec.name, *bare, *(f"{name}={write(value)}" for name, value in given.items())])
