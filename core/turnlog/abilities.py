"""What a ruleset needs to give abilities steps, moments and rules of its own."""

from turnlog.bots.sparring import Form, Ring, after_step, form_of
from turnlog.registry.abilities import Topic
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.expressions import Dice, Expression
from turnlog.rules.abilities.frames import Frame, actors_in, frame_for
from turnlog.rules.abilities.game import AbilityRules, Choice, StockCreature, Usage
from turnlog.rules.abilities.holding import Held, abilities_of, may_bear_on, zones
from turnlog.rules.abilities.library import Library
from turnlog.rules.abilities.model import NO_STEPS, Ability, Block, roll_name
from turnlog.rules.abilities.modifying import Modifiers, modifiers, roll_for
from turnlog.rules.abilities.reading import ability_from, source_of
from turnlog.rules.abilities.steps import (
    ChangeStep,
    CheckStep,
    EachStep,
    EffectStep,
    HealStep,
    HurtStep,
    IfStep,
    LetStep,
    RequireStep,
    UseStep,
    use_step,
)
from turnlog.rules.abilities.triggers import Response, can_change, choices, open_choice, set_off_by
from turnlog.rules.abilities.using import ability_named, can_use, costs_of, use
from turnlog.rules.abilities.verbs import (
    AbilitiesChanged,
    Auto,
    Give,
    Take,
    Use,
    declare_usage,
    definition,
    give_abilities,
    size_counter,
    take_abilities,
)
from turnlog.schema.data import AbilityStep, Moment, Task
from turnlog.schema.markers import AbilityName
from turnlog.state.characters import CounterRow, Inventory, Zone

__all__ = [
    "NO_STEPS",
    "AbilitiesChanged",
    "Ability",
    "AbilityName",
    "AbilityRules",
    "AbilityStep",
    "Auto",
    "Block",
    "ChangeStep",
    "CheckStep",
    "Choice",
    "CounterRow",
    "Dice",
    "EachStep",
    "EffectStep",
    "Expression",
    "Form",
    "Frame",
    "Give",
    "HealStep",
    "Held",
    "HurtStep",
    "IfStep",
    "Inventory",
    "LetStep",
    "Library",
    "Modifiers",
    "Moment",
    "RequireStep",
    "Response",
    "Ring",
    "Stack",
    "StockCreature",
    "Take",
    "Task",
    "Topic",
    "Usage",
    "Use",
    "UseStep",
    "Zone",
    "abilities_of",
    "ability_from",
    "ability_named",
    "actors_in",
    "after_step",
    "can_change",
    "can_use",
    "choices",
    "costs_of",
    "declare_usage",
    "definition",
    "form_of",
    "frame_for",
    "give_abilities",
    "may_bear_on",
    "modifiers",
    "open_choice",
    "roll_for",
    "roll_name",
    "set_off_by",
    "size_counter",
    "source_of",
    "take_abilities",
    "use",
    "use_step",
    "zones",
]
