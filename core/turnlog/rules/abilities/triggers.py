"""What abilities do at a moment or after an event: at once if it costs nothing, and otherwise after asking."""

from collections.abc import Container, Mapping
from typing import Any, NamedTuple, TypeVar, cast

import attrs

from turnlog.kernel.look import Look
from turnlog.kernel.turn import QueuedTask, Turn
from turnlog.kernel.vocabulary import ABILITY, rules
from turnlog.registry.abilities import Topic
from turnlog.rules.abilities.expressions import Values
from turnlog.rules.abilities.frames import actors_in, frame_for
from turnlog.rules.abilities.game import Choice, Usage
from turnlog.rules.abilities.holding import Held, bearing_on, subject_of
from turnlog.rules.abilities.model import ANYONE, INSIDE, Trigger
from turnlog.rules.abilities.using import can_use, is_spent, mark_spent, use
from turnlog.rules.abilities.vocabulary import vocabulary
from turnlog.rules.tasks import restored_task, stored_task, work_through
from turnlog.rules.windows import close_window
from turnlog.schema.data import Component, Event, Moment, Task, plain
from turnlog.schema.markers import Name
from turnlog.schema.names import fold
from turnlog.schema.sentences import render
from turnlog.state.secrets import entities_in

_AFTER = {"turn-ended": "{actor}'s turn has ended.", "turn-started": "{actor}'s turn has begun."}
M = TypeVar("M", bound=Moment)


@rules.carry
class StandingAnswers(Component):
    personal = True
    answers: Mapping[str, bool] = attrs.field(factory=dict)
    """By the ability's name as `fold` spells it."""


@rules.event("triggered", "{actor}'s {name} takes effect.")
class Triggered(Event):
    actor: Name
    name: str


@rules.event("may-use", "{actor} may use {names:list}.", private="")
class MayUse(Event):
    actor: Name
    names: tuple[str, ...]


@rules.event(
    "not-asked",
    '{actor} could have used {name}, but this game cannot stop to ask at that moment. "auto" gives a standing answer.',
    private="",
)
class NotAsked(Event):
    actor: Name
    name: str


class Happened(Moment):
    """An event, as a moment to respond to."""

    event: str
    fields: Mapping[str, Any]


class Consult(Task):
    """Gives each trigger its chance at the moment that waits next."""

    done: tuple[str, ...] = ()
    can_ask: bool = True


class Response(NamedTuple):
    held: Held
    trigger: Trigger
    key: str
    facts: Values

    @property
    def asks(self) -> bool:
        ability, trigger = self.held.ability, self.trigger
        if trigger.ask is not None or trigger.do:
            return bool(trigger.ask)
        return bool(ability.basics.costs or ability.basics.uses or ability.game.ability_rules.costs_something(ability))

    @property
    def needs_aiming(self) -> bool:
        basics = self.held.ability.basics
        is_aimed = basics.targets or basics.range or basics.area
        return not self.trigger.do and bool((is_aimed and not self.trigger.target) or len(basics.choices) > 1)

    def mark(self, look: Look) -> str:
        """What `once-a-turn` counts by. In an area, that is once for each creature."""
        each = subject_of(look, self.trigger.topic, self.facts) if self.trigger.role == INSIDE else ""
        return f"{self.held.ability.name}\n{each}"

    def targets(self, look: Look) -> tuple[str, ...]:
        """Those that the trigger names, or else the moment's target, or else whoever the moment is about."""
        if self.trigger.target:
            return actors_in(look, self.trigger.target(look, {**self.facts, **self.held.values(look)}))
        if not self.trigger.do:
            return ()
        return actors_in(look, self.facts.get("target") or subject_of(look, self.trigger.topic, self.facts))


def reach(turn: Turn, moment: Moment) -> None:
    if bearing_on(turn, *topic_and_facts(turn, moment)):
        turn.then(Consult(), moment)
    else:
        turn.then(moment)


def can_change(look: Look, moment: Moment) -> bool:
    """Whether anyone has an ability that might respond to it."""
    return bool(bearing_on(look, *topic_and_facts(look, moment)))


def pass_through(turn: Turn, moment: M) -> M:
    """The moment as abilities leave it, for code that cannot wait. No one is asked, so only standing answers count."""
    if not turn.has_abilities or not can_change(turn, moment):
        return moment
    asked = len(turn.upcoming)
    turn.then(Consult(can_ask=False), moment)
    queued = turn.upcoming[-1]
    work_through(turn, asked, len(turn.pauses))
    return cast(M, queued.task)


def topic_and_facts(look: Look, moment: Moment) -> tuple[Topic, Values]:
    if isinstance(moment, Happened):
        return vocabulary(look.stack).moments[moment.event], moment.fields
    return look.stack.book.moments[type(moment)], vars(moment)


def responses(look: Look, moment: Moment, done: Container[str]) -> list[Response]:
    """Those that hold now, and have not had their chance."""
    topic, facts = topic_and_facts(look, moment)
    facts, found = {name: plain(facts[name]) for name in topic.facts}, []
    for held, trigger in bearing_on(look, topic, facts) if not moment.is_over(look) else ():
        ability, actor = held.ability, held.bearer
        place = next(n for n, each in enumerate(ability.triggers) if each is trigger)
        giver = held.effect and held.effect.by
        response = Response(held, trigger, f"{actor}\n{ability.name}\n{ability.roll}\n{place}\n{giver}", facts)
        # Someone who is out still responds to what has just put them out.
        is_there = look.in_play(actor) or (trigger.do and trigger.role != ANYONE)
        if response.key in done or not is_there or (trigger.once_a_turn and is_spent(look, actor, response.mark(look))):
            continue
        if not moment.is_for(actor, ability.name):
            continue
        is_due = trigger.when is None or trigger.when(look, {**facts, **held.values(look)})
        if is_due and (trigger.do or can_use(look, held, facts)):
            found.append(response)
    return found


def set_off_by(look: Look, moment: str, /, **facts: Any) -> list[Response]:
    """The triggers that would apply themselves at a moment or an event with these facts. Any other fact is 0."""
    topic = vocabulary(look.stack).moments[moment]
    facts = {**dict.fromkeys(topic.facts, 0), **facts}
    found = responses(look, Happened(moment, facts), ()) if bearing_on(look, topic, facts) else []
    return [each for each in found if each.trigger.do and not each.asks]


def standing_answer(look: Look, held: Held) -> bool | None:
    return look.world.get(StandingAnswers, held.bearer).answers.get(fold(held.ability.name))


@rules.task("consult")
def consult(turn: Turn, task: Consult) -> None:
    moment = turn.next_task(Moment)
    assert moment is not None
    willing = [each for each in responses(turn, moment, task.done) if standing_answer(turn, each.held) is not False]
    at_once = [each for each in willing if not each.asks]
    at_once += [each for each in willing if standing_answer(turn, each.held) and not each.needs_aiming]
    if at_once:
        turn.attempt(at_once[0].held.bearer, respond, at_once[0], Usage(at_once[0].held))
        turn.then(task.but(done=(*task.done, at_once[0].key)))
    elif willing and task.can_ask:
        _ask(turn, moment, task.done, willing)
    else:
        for each in willing:
            with turn.coming_from(turn.origin._replace(actor=each.held.bearer)):
                turn.emit(NotAsked(each.held.bearer, each.held.ability.name), ABILITY)


def _ask(turn: Turn, moment: Moment, done: tuple[str, ...], willing: list[Response]) -> None:
    chooser, game = willing[0].held.bearer, willing[0].held.ability.game
    topic, facts = topic_and_facts(turn, moment)
    offered = [each.held.ability for each in willing if each.held.bearer == chooser]
    if isinstance(moment, Happened):
        about = render(_AFTER.get(topic.name, "{chooser} may respond to that."), {**facts, "chooser": chooser})
    else:
        about = render(topic.text, plain(moment))
    concerns = tuple(entities_in(turn.world, tuple(facts[role] for role in topic.roles)))
    window = game.ability_rules.window(turn, moment, offered)(
        chooser, about, concerns, stored_task(turn.stack, moment), done
    )
    cast(list[QueuedTask], turn.waiting).pop()  # The window keeps the moment.
    with turn.coming_from(turn.origin._replace(actor=chooser, secret_of=None)):
        turn.emit(MayUse(chooser, tuple(dict.fromkeys(each.name for each in offered))), ABILITY)
    turn.open_window(window, ABILITY, [chooser])


def respond(turn: Turn, response: Response, usage: Usage) -> None:
    held, trigger = response.held, response.trigger
    if trigger.once_a_turn:
        mark_spent(turn, held.bearer, response.mark(turn))
    if trigger.do:
        if not all(step.is_bookkeeping for step in trigger.do.steps()):
            turn.emit(Triggered(held.bearer, held.ability.name), ABILITY)
        turn.then(frame_for(held, trigger.do, response.targets(turn), response.facts))
    elif response.needs_aiming and not trigger.target:
        use(turn, usage._replace(facts=response.facts))
    else:
        use(turn, usage._replace(on=response.targets(turn), facts=response.facts, is_aimed=True))


def open_choice(look: Look) -> Choice | None:
    """The innermost window, if it asks about an ability."""
    row = look.open_window_row()
    shape = look.stack.windows[row.kind].shape if row else None
    return cast(Choice, shape.build(row.values)) if row and shape and issubclass(shape.cls, Choice) else None


def choices(look: Look, window: Choice) -> list[Response]:
    """What the one who is asked may use."""
    found = responses(look, restored_task(look.stack, *window.moment), window.done)
    return [each for each in found if each.held.bearer == window.chooser]


def answer(turn: Turn, window: Choice, usage: Usage) -> None:
    """The answer is played first, and then the moment goes on."""
    offered = choices(turn, window)
    response = next((each for each in offered if each.held.ability.name == usage.held.ability.name), None)
    if response is None:
        names = tuple(dict.fromkeys(each.held.ability.name for each in offered))
        template = "{name} is no answer to this; {actor} may {names?use {names:list}, or }pass"
        turn.refuse(ABILITY, template, name=usage.held.ability.name, actor=window.chooser, names=names)
    respond(turn, response, usage._replace(held=response.held))
    go_on_asking(turn, (*window.done, response.key))


def go_on_asking(turn: Turn, done: tuple[str, ...]) -> None:
    """Closes the window otherwise than by a pass, so that all but these triggers still have their chance."""
    asked = len(turn.upcoming)
    close_window(turn)
    turn.upcoming[asked].task = Consult(done)


@rules.closes
def go_on(turn: Turn, window: Choice, answers: Mapping[str, str]) -> None:
    """Whoever passes has had their chance with all that they were offered."""
    passed = (each.key for each in choices(turn, window))
    turn.then(Consult((*window.done, *passed)), restored_task(turn.stack, *window.moment))


@rules.task("happened")
def nothing_follows(turn: Turn, task: Happened) -> None:
    pass


@rules.listen
def respond_to_events(turn: Turn, event: Event) -> None:
    if turn.has_abilities and (topic := vocabulary(turn.stack).events.get(type(event))):
        fields = vars(event)
        if bearing_on(turn, topic, fields):
            turn.then(Consult(), Happened(topic.name, {name: plain(fields[name]) for name in topic.facts}))
