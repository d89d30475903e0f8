"""Refusing a log that holds what its rulesets no longer know, and showing the upgrade that would carry it."""

from collections.abc import Sequence

from turnlog.errors import DamagedLogError, RulesetError
from turnlog.log.schema import Schema
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Stored


def name_is_gone(schema: Schema, suspects: Sequence[Ruleset], of: Stored, name: str) -> RulesetError:
    """`suspects` are the rulesets that it may have belonged to."""
    ruleset, since = _author(schema, suspects)
    upgrade = f'rules.rename("{name}", "NEW-NAME", since={since}, of="{of}")'
    other_way = "" if of == "window" else ", or the same with None for the new name to leave it out"
    return _refusal(f'the log holds the {of} "{name}", which is gone', ruleset, since, upgrade + other_way)


def fields_differ(
    schema: Schema, suspects: Sequence[Ruleset], of: Stored, name: str, stored: Sequence[str], now: Sequence[str]
) -> RulesetError:
    ruleset, since = _author(schema, suspects)
    gone, new = [each for each in stored if each not in now], [each for each in now if each not in stored]
    sources = [*(f'old["{each}"]' for each in gone), *["..."] * len(new)]
    fields = ", ".join(["**old", *(f'"{each}": {source}' for each, source in zip(new, sources, strict=False))])
    upgrade = f'rules.upgrade("{name}", since={since}, of="{of}")(lambda old: {{{fields}}})'
    held = f"with {', '.join(gone)}, and " if gone else ""
    return _refusal(f'the log holds the {of} "{name}" {held}without {", ".join(new)}', ruleset, since, upgrade)


def _author(schema: Schema, suspects: Sequence[Ruleset]) -> tuple[Ruleset, int]:
    """The ruleset that most likely changed, and the version in which to declare the change."""
    written = {each.name: each for each in schema.rulesets}
    known = [each for each in suspects if each.name in written]
    if not known:
        raise DamagedLogError("the log is damaged: it holds something of a ruleset that it does not name")
    ruleset = max(reversed(known), key=lambda each: (each.name != "core", written[each.name].differs_from(each)))
    return ruleset, max(ruleset.version, written[ruleset.name].version + 1)


def _refusal(problem: str, ruleset: Ruleset, since: int, upgrade: str) -> RulesetError:
    version = f"version={since}, and " if since > ruleset.version else ""
    return RulesetError(f"{problem}. To play on, the ruleset {ruleset.name} needs {version}{upgrade}")
