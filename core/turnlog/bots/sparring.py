"""Trying abilities out on two or three actors, away from the fight.

What is learnt there rests on their forms alone. So it can be kept, and shared by all the runs of a simulation, without
one run having any bearing on another.
"""

from collections.abc import Hashable
from copy import copy
from functools import lru_cache
from typing import Any, TypeVar

from turnlog.caching import cached
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.trying import THROWAWAY_DICE
from turnlog.kernel.turn import Turn
from turnlog.kernel.vitals import health_line
from turnlog.kernel.vocabulary import Pass
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.frames import Frame
from turnlog.rules.abilities.vocabulary import vocabulary
from turnlog.rules.tasks import work_through
from turnlog.schema.data import AbilityStep, Component, Data, Fields
from turnlog.schema.extras import NO_EXTRAS
from turnlog.state.characters import Effect, Effects, Inventory
from turnlog.state.memos import remembered
from turnlog.state.rows import Helpless, Standing
from turnlog.state.world import World

F = TypeVar("F", bound=Fields)
L = TypeVar("L", bound=Look)

_MOST_KEPT = 4096


class Form:
    """An actor's sheet, abilities and effects, apart from where they are, their wounds and what they have spent.

    Equal forms are as a rule one object, so a form is a cheap key.
    """

    def __init__(self, stack: Stack, name: str, rows: tuple[Component, ...]) -> None:
        self.stack, self.name, self.rows = stack, name, rows

    @cached
    def bare(self) -> "Form":
        """On their feet, and without effects."""
        rows = tuple(each for each in self.rows if type(each) not in (Effects, Helpless))
        return self if len(rows) == len(self.rows) else _form(self.stack, self.name, rows)


_forms: dict[Hashable, Form] = {}
_keys: dict[int, tuple[Component, Hashable]] = {}


@remembered
def form_of(look: Look, actor: str) -> Form:
    world = look.world
    rows = [row for component in _on_the_sheet(look.stack) if (row := world.find(component, actor))]
    rows += [world.get(Standing, actor), world.get(Inventory, actor)]
    if effects := look.effects(actor):
        rows.append(Effects(tuple(map(_untimed, effects))))
    return _form(look.stack, actor, tuple(rows))


@lru_cache(maxsize=32)
def _on_the_sheet(stack: Stack) -> list[type[Component]]:
    lasting = (line.component for line in stack.sheet("actor").values() if line.lasts and line.component)
    return [each for each in dict.fromkeys(lasting) if not each.fleeting]


def _untimed(effect: Effect) -> Effect:
    zone = effect.zone and effect.zone.but(at=None, origin=None, holds=effect.zone.holds or ())
    return effect.but(rounds=None, of=None, counted=None, begun=False, zone=zone)


def _form(stack: Stack, name: str, rows: tuple[Component, ...]) -> Form:
    key = (stack, name, *map(_key_of_row, rows))
    if (form := _forms.get(key)) is None:
        if len(_forms) > _MOST_KEPT:
            _forms.clear()
        form = _forms[key] = Form(stack, name, tuple(map(_refreshed, rows)))
    return form


def _refreshed(row: Component) -> Component:
    if not isinstance(row, Inventory):
        return row
    return row.but(counters=tuple([each.but(left=each.most) for each in row.counters]))


def _key_of_row(row: Component) -> Hashable:
    """Most rows are the very ones that the fight began with."""
    if id(row) not in _keys:
        if len(_keys) > _MOST_KEPT:
            _keys.clear()
        _keys[id(row)] = row, _hashable(_refreshed(row))
    return _keys[id(row)][1]


def _hashable(value: Any) -> Any:
    if isinstance(value, Data):
        return type(value), *map(_hashable, vars(value).values())
    if type(value) is dict:
        return tuple([(name, _hashable(each)) for name, each in value.items()])
    return tuple(map(_hashable, value)) if type(value) is tuple else value


class Ring(Look):
    """Some actors, rested and unhurt, with no map and no turns. `stated` are fields that any line is taken to have."""

    def __init__(self, forms: tuple[Form, ...], stated: tuple[Fields, ...] = ()) -> None:
        super().__init__(forms[0].stack, _world_of(forms))
        self._stated = stated

    def fields(self, cls: type[F]) -> F:
        return next((each for each in self._stated if isinstance(each, cls)), None) or super().fields(cls)


@lru_cache(maxsize=256)
def _world_of(forms: tuple[Form, ...]) -> World:
    stack, world = forms[0].stack, World()
    for form in (each for each in forms if not world.kind_of(each.name)):
        world.create(form.name, "actor")
        for row in form.rows:
            world.put(row, form.name)
        if (health := stack.health) and health.full and not health.wounds:
            line, full = health_line(stack, health), health.full(Look(stack, world), form.name)
            assert line.component is not None
            world.update(line.component, form.name, **{line.field.attribute: full})
    return world


def after_step(look: L, step: AbilityStep, frame: Frame) -> L | None:
    """The look that follows one step of an ability, done on a copy. None if the rules refuse it."""
    following, stack = copy(look), look.stack
    world = following.world = look.world.temporary_copy()
    decision = Decision(world, stack.action_of[Pass], Pass(frame.actor), NO_EXTRAS, 0, 0)
    turn, world.shared.journal = Turn(stack, world, decision, THROWAWAY_DICE), decision.journal
    try:
        vocabulary(frame.ability(look).game).handlers[type(step)](turn, step, frame)
        work_through(turn)
    except Refused:
        return None
    return following
