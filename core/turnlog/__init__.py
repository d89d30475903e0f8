"""A referee engine for tabletop games.

This module, `turnlog.abilities`, `turnlog.toolkit` and `turnlog.testing` are the whole public API.
Everything deeper may change.
"""

from typing import TYPE_CHECKING, Any

from turnlog.bots.choices import Bot, Legal, View, random_bot
from turnlog.bots.driver import wishes_of
from turnlog.bots.lookahead import Lookahead
from turnlog.bots.planner import Planner, default_bot
from turnlog.caching import cached
from turnlog.dice.expressions import most_of, typical_roll, with_dice_doubled
from turnlog.dice.matters import Matters
from turnlog.encounter import Encounter, WhatIf
from turnlog.errors import (
    DamagedLogError,
    FailedScriptError,
    IllegalPostsError,
    InputError,
    NotAllowedError,
    PluginError,
    RulesetError,
    ScriptError,
    StalePostError,
    TurnlogError,
    TurnlogWarning,
)
from turnlog.kernel.look import Look, RefusedAction
from turnlog.kernel.questions import Reply, Sheet
from turnlog.kernel.refusal import Refusal
from turnlog.kernel.trying import After
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import (
    ActorDown,
    ActorOut,
    ActorReturned,
    ActorUp,
    EncounterEnded,
    Outside,
    Pass,
    TurnEnded,
    TurnStarted,
)
from turnlog.limits import DICE as MOST_DICE
from turnlog.log.log import Log
from turnlog.log.record import Fact, Record, Roll
from turnlog.registry.cards import Card, Gauge, Pick
from turnlog.registry.drawing import Area, Backdrop, Drawing, Label, Line, Mark, Panel, Picture, Region, Row, Token
from turnlog.registry.readers import Character, Chat, ChatPost, PostedRoll, hookimpl
from turnlog.registry.ruleset import API_VERSION, Ruleset
from turnlog.registry.specs import Checked, Deployment, Meeting, Next, Rule, Sum
from turnlog.rules.arms import GiveArm
from turnlog.rules.corrections import Corrected, Set, change_sheet
from turnlog.rules.counters import HoursPassed, Recover, RestTaken, SetCounter, Spend, spend_counter, take_rest
from turnlog.rules.effects import (
    EffectEnded,
    EffectStarted,
    EndEffect,
    StartEffect,
    end_effect,
    retime_effect,
    start_effect,
)
from turnlog.rules.fights import Foes, open_fight
from turnlog.rules.health import Heal, Hurt, restore_health
from turnlog.rules.moments import AboutToHit, AboutToHurt, WasHurt, about_to_hit, about_to_hurt, was_hurt
from turnlog.rules.requests import only_once
from turnlog.rules.roster import ActorAdded, ActorRemoved, Add, PartyRemoved, Remove, Unhidden, Unhide
from turnlog.rules.rulings import DiceExpression, Do, Rewind, RollDice
from turnlog.rules.scenes import EndScene, JoinScene, OpenScene, SceneClosed, SceneOpened
from turnlog.rules.templates import MakeTemplate
from turnlog.rules.windows import change_window
from turnlog.schema.data import (
    Action,
    Answer,
    Component,
    Data,
    Event,
    Fields,
    GmAction,
    Options,
    Question,
    Window,
)
from turnlog.schema.literals import decode, read_number
from turnlog.schema.markers import (
    Between,
    Count,
    Derived,
    Dictated,
    FreeText,
    FromSheet,
    Loaded,
    Name,
    NewName,
    OtherFields,
    Reads,
    Refers,
    Secret,
    Sparse,
    TemplateName,
    Terms,
    Unlisted,
    Words,
)
from turnlog.schema.names import fold, keyword, row_key, unknown
from turnlog.schema.sentences import sum_in_words
from turnlog.script.locating import locate
from turnlog.script.reader import Script
from turnlog.session.seats import Seat
from turnlog.state.characters import Arm, Effect
from turnlog.state.memos import remembered
from turnlog.state.world import ANY_ROWS, Index, World
from turnlog.text.narration import Remark

if TYPE_CHECKING:
    from turnlog.analysis.odds.report import Odds
    from turnlog.simulation import Run, Scenario, Study, simulate

__all__ = [
    "ANY_ROWS",
    "API_VERSION",
    "MOST_DICE",
    "AboutToHit",
    "AboutToHurt",
    "Action",
    "ActorAdded",
    "ActorDown",
    "ActorOut",
    "ActorRemoved",
    "ActorReturned",
    "ActorUp",
    "Add",
    "After",
    "Answer",
    "Area",
    "Arm",
    "Backdrop",
    "Between",
    "Bot",
    "Card",
    "Character",
    "Chat",
    "ChatPost",
    "Checked",
    "Component",
    "Corrected",
    "Count",
    "DamagedLogError",
    "Data",
    "Deployment",
    "Derived",
    "DiceExpression",
    "Dictated",
    "Do",
    "Drawing",
    "Effect",
    "EffectEnded",
    "EffectStarted",
    "Encounter",
    "EncounterEnded",
    "EndEffect",
    "EndScene",
    "Event",
    "Fact",
    "FailedScriptError",
    "Fields",
    "Foes",
    "FreeText",
    "FromSheet",
    "Gauge",
    "GiveArm",
    "GmAction",
    "Heal",
    "HoursPassed",
    "Hurt",
    "IllegalPostsError",
    "Index",
    "InputError",
    "JoinScene",
    "Label",
    "Legal",
    "Line",
    "Loaded",
    "Log",
    "Look",
    "Lookahead",
    "MakeTemplate",
    "Mark",
    "Matters",
    "Meeting",
    "Name",
    "NewName",
    "Next",
    "NotAllowedError",
    "Odds",
    "OpenScene",
    "Options",
    "OtherFields",
    "Outside",
    "Panel",
    "PartyRemoved",
    "Pass",
    "Pick",
    "Picture",
    "Planner",
    "PluginError",
    "PostedRoll",
    "Question",
    "Reads",
    "Record",
    "Recover",
    "Refers",
    "Refusal",
    "RefusedAction",
    "Region",
    "Remark",
    "Remove",
    "Reply",
    "RestTaken",
    "Rewind",
    "Roll",
    "RollDice",
    "Row",
    "Rule",
    "Ruleset",
    "RulesetError",
    "Run",
    "Scenario",
    "SceneClosed",
    "SceneOpened",
    "Script",
    "ScriptError",
    "Seat",
    "Secret",
    "Set",
    "SetCounter",
    "Sheet",
    "Sparse",
    "Spend",
    "StalePostError",
    "StartEffect",
    "Study",
    "Sum",
    "TemplateName",
    "Terms",
    "Token",
    "Turn",
    "TurnEnded",
    "TurnStarted",
    "TurnlogError",
    "TurnlogWarning",
    "Unhidden",
    "Unhide",
    "Unlisted",
    "View",
    "WasHurt",
    "WhatIf",
    "Window",
    "Words",
    "World",
    "about_to_hit",
    "about_to_hurt",
    "cached",
    "change_sheet",
    "change_window",
    "decode",
    "default_bot",
    "end_effect",
    "fold",
    "hookimpl",
    "keyword",
    "locate",
    "most_of",
    "only_once",
    "open_fight",
    "random_bot",
    "read_number",
    "remembered",
    "restore_health",
    "retime_effect",
    "row_key",
    "simulate",
    "spend_counter",
    "start_effect",
    "sum_in_words",
    "take_rest",
    "typical_roll",
    "unknown",
    "was_hurt",
    "wishes_of",
    "with_dice_doubled",
]


def __getattr__(name: str) -> Any:
    # These are imported on first use, so that the other commands start quickly.
    if name in ("Run", "Scenario", "Study", "simulate"):
        from turnlog import simulation

        return getattr(simulation, name)
    if name == "Odds":
        from turnlog.analysis.odds.report import Odds

        return Odds
    raise AttributeError(f"module 'turnlog' has no attribute {name!r}")
