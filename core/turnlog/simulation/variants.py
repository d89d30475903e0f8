"""A script with some options or stats changed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from turnlog.engine.core.roster import Add, Set
from turnlog.engine.core.vocabulary import Standing
from turnlog.engine.errors import InputError
from turnlog.engine.extras import Extras
from turnlog.engine.names import fold, keyword, unknown
from turnlog.script.reader import Script, Step


def varied(parse: Callable[[Mapping[str, Any]], Script], changes: Sequence[tuple[str, Any]]) -> Script:
    """`parse` reads the script with the options that it is given."""
    script = parse({})
    offered, rulesets = script.stack.option_values(), [each.name for each in script.stack.games]
    options = {name: value for name, value in changes if keyword(name) in offered}
    script = parse(options) if options else script
    for name, value in changes:
        if name not in options:
            actor, _, stat = name.rpartition(".")
            if not actor or keyword(actor) in rulesets:
                raise InputError(f"{unknown('option', name, offered)} (a stat is varied as ACTOR.STAT)")
            script = attrs.evolve(script, steps=_with_stat(script, actor, stat, value))
    return script


def _with_stat(script: Script, actor: str, typed: str, value: Any) -> tuple[Step, ...]:
    """The stat goes on the actor's `add` line, so that what derives from it follows."""
    fields = {
        name: line.field
        for name, line in script.stack.sheets["actor"].items()
        if line.component not in (None, Standing)
    }
    if keyword(typed) not in fields:
        raise InputError(f"{actor}.{typed} cannot be varied: an actor has an {unknown('stat', typed, fields)}")
    stat, names = {keyword(typed): fields[keyword(typed)].coerce(value)}, []
    for place, step in enumerate(script.steps):
        if isinstance(add := step.what, Add):
            members = [f"{add.name}{number}" for number in range(1, (add.count or 0) + 1)]
            names += [add.name, *members]
            if fold(actor) == fold(add.name):
                changed = [attrs.evolve(step, what=add.but(stats={**add.stats, **stat}))]
            elif fold(actor) in map(fold, members):
                changed = [step, Step(step.line, Set(actor, stat), Extras(reason="varied"))]
            else:
                continue
            return (
                *script.steps[:place],
                *changed,
                *(_restated(later, actor, stat) for later in script.steps[place + 1 :]),
            )
    problem = unknown("actor or ruleset", actor, names)
    raise InputError(f"{script.name} has an {problem} (only options and actors' stats can be varied)")


def _restated(step: Step, actor: str, stat: Mapping[str, Any]) -> Step:
    """A later `set` of the same stat would undo the change."""
    if isinstance(fix := step.what, Set) and fold(fix.name) == fold(actor) and stat.keys() <= fix.values.keys():
        return attrs.evolve(step, what=fix.but(values={**fix.values, **stat}))
    return step
