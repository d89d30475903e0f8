"""What earlier releases of turnlog stored differently. The rulesets declare their own such changes."""

import ast
from typing import Any

from turnlog.registry.specs import Upgrade

FORMAT_1_PLAIN_FIELDS = (
    *("total", "tn", "ac", "dc", "difficulty", "needed", "successes", "rolled", "damage", "levels", "hit"),
    *("to", "from", "at", "spaces", "feet", "yards", "round", "shot", "trouble", "edge"),
    *("target", "attacker", "actor"),
)
"""Format 1 did not store which of an event's fields anyone can tell of a private actor. These were."""


def _as_it_stood(fields: dict[str, Any]) -> dict[str, Any]:
    """An effect used to write into a stat, so a correction was of the stat with the effect in it."""
    return {**fields, "of-base": False}


def _decoys_as_values(fields: dict[str, Any]) -> dict[str, Any]:
    """They were stored as Python prints a list of events."""
    return {**fields, "told": fields["told"] and _literal(ast.parse(fields["told"], mode="eval").body)}


def _private_by_default(fields: dict[str, Any]) -> dict[str, Any]:
    """A template that said nothing of it was stored as not private."""
    return {**fields, "template": {**fields["template"], "private": fields["template"].get("private") or None}}


def _literal(node: ast.expr) -> Any:
    if isinstance(node, ast.Call):
        return tuple(_literal(each.value) for each in node.keywords)
    if isinstance(node, ast.List | ast.Tuple):
        return tuple(map(_literal, node.elts))
    return ast.literal_eval(node)


CORE_UPGRADES = (
    Upgrade("event", "corrected", 2, "corrected", _as_it_stood),
    Upgrade("event", "template-made", 2, "template-made", _private_by_default),
    Upgrade("event", "seemed", 2, "seemed", _decoys_as_values),
    Upgrade("event", "lasting-guessed", 2, None),
    Upgrade("event", "set-not-added", 2, None),
    Upgrade("event", "rewind-announced", 2, None),
)


def kept_refused_dice(verb_owner: str) -> bool:
    """The first release, whose verbs have no owner stored, threw away the dice of an action that it refused."""
    return bool(verb_owner)
