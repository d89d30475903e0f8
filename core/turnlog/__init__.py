"""A referee engine for tabletop games.

This module, `turnlog.toolkit` and `turnlog.testing` are the whole public API. Everything deeper may change.
"""

from typing import TYPE_CHECKING, Any

from turnlog.encounter import Encounter, WhatIf
from turnlog.engine.catalog import hookimpl
from turnlog.engine.core.roster import (
    ActorAdded,
    ActorRemoved,
    ActorReturned,
    Add,
    Corrected,
    Remove,
    Set,
    Sheet,
    Unhide,
)
from turnlog.engine.core.rulings import DiceExpression, Do, Rewind, RollDice
from turnlog.engine.core.vocabulary import ActorOut, EncounterEnded, TurnEnded, TurnStarted
from turnlog.engine.errors import (
    DamagedLogError,
    FailedScriptError,
    InputError,
    PluginError,
    RulesetError,
    ScriptError,
    StalePostError,
    TurnlogError,
)
from turnlog.engine.fields.data import (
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
from turnlog.engine.fields.markers import (
    Between,
    Count,
    Derived,
    Loaded,
    Name,
    NewName,
    OtherFields,
    Reads,
    Refers,
    Secret,
    Terms,
    Unlisted,
    Words,
)
from turnlog.engine.fields.text import read_number
from turnlog.engine.limits import DICE as MOST_DICE
from turnlog.engine.look import Look
from turnlog.engine.names import fold, keyword, unknown
from turnlog.engine.play import Bot, Legal, View
from turnlog.engine.questions import Reply
from turnlog.engine.refusal import Refusal
from turnlog.engine.ruleset import API_VERSION, Ruleset
from turnlog.engine.scene import Area, Backdrop, Drawing, Label, Line, Mark, Token
from turnlog.engine.specs import Checked, Next, Rule
from turnlog.engine.turn import Turn
from turnlog.engine.windows import Pass
from turnlog.engine.world import Index, World
from turnlog.log.log import Log
from turnlog.log.record import Fact, Record, Roll
from turnlog.script.reader import Script

if TYPE_CHECKING:
    from turnlog.simulation import Run, Scenario, Study, simulate

__all__ = [
    "API_VERSION",
    "MOST_DICE",
    "Action",
    "ActorAdded",
    "ActorOut",
    "ActorRemoved",
    "ActorReturned",
    "Add",
    "Answer",
    "Area",
    "Backdrop",
    "Between",
    "Bot",
    "Checked",
    "Component",
    "Corrected",
    "Count",
    "DamagedLogError",
    "Data",
    "Derived",
    "DiceExpression",
    "Do",
    "Drawing",
    "Encounter",
    "EncounterEnded",
    "Event",
    "Fact",
    "FailedScriptError",
    "Fields",
    "GmAction",
    "Index",
    "InputError",
    "Label",
    "Legal",
    "Line",
    "Loaded",
    "Log",
    "Look",
    "Mark",
    "Name",
    "NewName",
    "Next",
    "Options",
    "OtherFields",
    "Pass",
    "PluginError",
    "Question",
    "Reads",
    "Record",
    "Refers",
    "Refusal",
    "Remove",
    "Reply",
    "Rewind",
    "Roll",
    "RollDice",
    "Rule",
    "Ruleset",
    "RulesetError",
    "Run",
    "Scenario",
    "Script",
    "ScriptError",
    "Secret",
    "Set",
    "Sheet",
    "StalePostError",
    "Study",
    "Terms",
    "Token",
    "Turn",
    "TurnEnded",
    "TurnStarted",
    "TurnlogError",
    "Unhide",
    "Unlisted",
    "View",
    "WhatIf",
    "Window",
    "Words",
    "World",
    "fold",
    "hookimpl",
    "keyword",
    "read_number",
    "simulate",
    "unknown",
]


def __getattr__(name: str) -> Any:
    # Simulation is imported on first use, so that the other commands start quickly.
    if name in ("Run", "Scenario", "Study", "simulate"):
        from turnlog import simulation

        return getattr(simulation, name)
    raise AttributeError(f"module 'turnlog' has no attribute {name!r}")
