"""What a ruleset needs to give abilities steps, moments and rules of its own."""

from turnlog.registry.abilities import Topic
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.expressions import Dice, Expression
from turnlog.rules.abilities.frames import Frame
from turnlog.rules.abilities.game import AbilityRules, Choice, StockCreature, Usage
from turnlog.rules.abilities.holding import Held, abilities_of, zones
from turnlog.rules.abilities.library import Library
from turnlog.rules.abilities.model import NO_STEPS, Ability, Block, roll_name
from turnlog.rules.abilities.modifying import Modifiers, modifiers, roll_for
from turnlog.rules.abilities.reading import ability_from, source_of
from turnlog.rules.abilities.steps import CheckStep, EffectStep, HealStep, UseStep, use_step
from turnlog.rules.abilities.triggers import can_change, choices, open_choice
from turnlog.rules.abilities.using import ability_named, can_use, use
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
    "CheckStep",
    "Choice",
    "CounterRow",
    "Dice",
    "EffectStep",
    "Expression",
    "Frame",
    "Give",
    "HealStep",
    "Held",
    "Inventory",
    "Library",
    "Modifiers",
    "Moment",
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
    "can_change",
    "can_use",
    "choices",
    "declare_usage",
    "definition",
    "give_abilities",
    "modifiers",
    "open_choice",
    "roll_for",
    "roll_name",
    "size_counter",
    "source_of",
    "take_abilities",
    "use",
    "use_step",
    "zones",
]
