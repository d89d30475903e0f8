"""Templates: sheets that are not in play, for `like=` to copy."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

import attrs

from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import Outside, rules
from turnlog.registry.hooks import evolves_sheet
from turnlog.registry.namespace import qualified
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.rules.counters import InventoryGiven, require_free_on_the_sheet
from turnlog.rules.modifiers import base_values
from turnlog.schema.data import Event
from turnlog.schema.markers import Count, NewName, OtherFields, StatValues, TemplateName, Unlisted
from turnlog.schema.names import fold, row_key
from turnlog.state.characters import (
    CounterRow,
    Inventory,
    OpenSheet,
    Private,
    TemplateInventory,
    inventory_key,
    sheet_key,
)
from turnlog.state.rows import Standing, Template, template_named, whereabouts
from turnlog.state.secrets import concealment
from turnlog.state.world import World


@rules.action("template", anytime=True, secret=True)
class MakeTemplate(Outside):
    """Keep a sheet for like= to copy, or replace it. It may share its name with an actor. Players do not see it."""

    name: NewName
    side: Annotated[NewName | None, "who its copies fight for"] = None
    like: Annotated[TemplateName | None, "start from this template or actor"] = None
    hidden: Annotated[bool | None, "its copies are hidden"] = None
    private: Annotated[bool | None, "its copies are private"] = None
    counters: Annotated[Mapping[str, Count], "as NAME:N"] = attrs.field(factory=dict)
    notes: Annotated[Mapping[str, str], "text to keep on the sheet, as NAME:TEXT"] = attrs.field(factory=dict)
    stats: Annotated[StatValues, OtherFields("actor")] = attrs.field(factory=dict)


@rules.event("template-made", "{name} is a template{given? ({given})}.")
class TemplateMade(Event):
    name: str
    given: StatValues
    template: Unlisted[Template]


class Model(NamedTuple):
    """What `like=` copies."""

    side: str | None
    hidden: bool
    stats: sheets.Values
    private: bool | None = None
    kit: Inventory = Inventory()

    def overridden(
        self,
        side: str | None,
        hidden: bool | None,
        private: bool | None,
        stats: sheets.Values,
        counters: Mapping[str, int],
        notes: Mapping[str, str],
    ) -> "Model":
        """With what a line says itself."""
        kept = [each for each in self.kit.counters if sheet_key(each.name) not in map(sheet_key, counters)]
        reserves = (*kept, *(CounterRow(name, amount, amount) for name, amount in counters.items()))
        noted = {**self.kit.notes, **{sheet_key(name): text for name, text in notes.items()}}
        kit = self.kit.but(counters=reserves, notes=noted)
        flags = (self.hidden if hidden is None else hidden), (self.private if private is None else private)
        return Model(side or self.side, flags[0], self.stats | stats, flags[1], kit)


def model_of(look: Look, name: str | None) -> Model:
    """A template gives all that it states. An actor gives stats and kit as new: no wounds, spending or effects."""
    if name is None:
        return Model(None, False, {})
    if template := template_named(look.world, name):
        stats, kit = (
            sheets.by_line(look.stack, "actor", template.stats),
            Inventory(**vars(look.world.home.get(TemplateInventory, inventory_key(name)))),
        )
        return Model(template.side, template.hidden, stats, template.private, kit)
    if not look.world.home.named(name):
        return _stock_model(look, name)
    world = whereabouts(look.world, name)
    travels, kit = world is not look.world, world.get(Inventory, name)
    stated = base_values(world, name, sheets.stated(look.stack, world, name))
    stats = {line: value for line, value in stated.items() if line.is_stat and not (travels and not line.lasts)}
    kit = kit.but(counters=tuple(each.but(left=each.most) for each in kit.counters), changes={})
    hidden = concealment(world, name) is not None
    private = True if world.find(Private, name) else False if world.find(OpenSheet, name) else None
    return Model(world.get(Standing, name).side, hidden, stats, private, kit)


def _stock_model(look: Look, name: str) -> Model:
    """One of the creatures that a game comes with."""
    game = next(game for game in (look.stack, *look.stack.games.values()) if name in game.ability_rules.creatures())
    creature = game.ability_rules.creature(game, name)
    stats = sheets.by_line(look.stack, "actor", creature.stats)
    return Model(
        creature.side, False, {line: line.field.coerce(value) for line, value in stats.items()}, None, creature.kit
    )


@rules.decide
def make_template(turn: Turn, action: MakeTemplate) -> None:
    own = sheets.checked(turn, "actor", action.stats)
    for name in (*action.counters, *action.notes):
        require_free_on_the_sheet(turn, name)
    model = model_of(turn, action.like).overridden(
        action.side, action.hidden, action.private, own, action.counters, action.notes
    )
    stats = {qualified(line): value for line, value in model.stats.items()}
    template = Template(action.name, model.side, model.hidden, stats, model.private)
    turn.emit(TemplateMade(action.name, sheets.by_name(turn.stack, model.stats), template), core.ROSTER)
    turn.emit(InventoryGiven(inventory_key(action.name), model.kit), core.ROSTER)


@evolves_sheet(rules)
def template_made(world: World, event: TemplateMade, stack: Stack) -> None:
    sheets.all_by_line(stack, "actor", event.template.stats)
    world.home.put(event.template, row_key(fold(event.name)))
