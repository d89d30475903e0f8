"""The lines that are no record themselves, but make records."""

from collections.abc import Mapping
from typing import Annotated

import attrs

from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import ActionSpec
from turnlog.registry.stack import Stack
from turnlog.schema.data import GmAction
from turnlog.schema.markers import Between, OtherFields
from turnlog.schema.names import keyword
from turnlog.script.words import Words

DEFAULT_CAP = 2_000

directives = Ruleset("core")


class Directive(GmAction):
    """It is read like a GM's verb."""


@directives.action("autoplay", positional=("names",))
class Autoplay(Directive):
    """Let bots play until the scene is won, or someone else is awaited."""

    names: Annotated[tuple[str, ...], "actors, sides or expeditions; by default, all in the latest scene"] = ()
    bot: Annotated[str | None, "default, hold-back, spend-nothing, random, lookahead, or a ruleset's name"] = None
    cap: Annotated[int | None, Between(1, 100_000), f"the most actions; {DEFAULT_CAP:,} if not given"] = None


@directives.action("include")
class Include(Directive):
    """Play another script's lines here."""

    file: str


@directives.action("roster")
class ReadRoster(Directive):
    """Add an actor for each row of a spreadsheet, or from a character's export. COLUMN=FIELD says what a column is."""

    file: str
    sheet: Annotated[str | None, "of a workbook"] = None
    templates: Annotated[bool, "make templates, and not actors"] = False
    columns: Annotated[Mapping[str, str], OtherFields()] = attrs.field(factory=dict)


@directives.action("undo")
class Undo(Directive):
    """Rewind to before the last post. Say why with reason=."""


class Say(Directive):
    """Something that reading a file has to tell the user."""

    text: str


DIRECTIVE_SPECS = {spec.name: spec for spec in directives.actions}


def directive_in(stack: Stack, words: Words) -> ActionSpec | None:
    """A ruleset that has a verb of the same name keeps it, and core.NAME reaches the directive."""
    verb = keyword(words.verb)
    if words.actor is not None or verb in stack.verbs:
        return None
    return DIRECTIVE_SPECS.get(verb.removeprefix("core."))
