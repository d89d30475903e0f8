"""Finding a secret that is copied into the open: change it, and see whether something that a player reads follows."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from turnlog.errors import TurnlogError
from turnlog.kernel.look import Look
from turnlog.kernel.routing import spec_of
from turnlog.log.record import Record
from turnlog.registry.namespace import qualified
from turnlog.registry.ruleset import Ruleset
from turnlog.rules.roster import Add
from turnlog.schema.data import AnyAction
from turnlog.schema.literals import write
from turnlog.schema.sentences import prose
from turnlog.schema.shape import Field
from turnlog.session.game import Game
from turnlog.state.world import World
from turnlog.testing.trial import Found, Trial, with_field
from turnlog.visibility.audience import Viewer
from turnlog.visibility.views import state_of

DISTINCT_VALUES = 3

Place = tuple[int, str, str]
"""A record, the player who reads it, and where in it."""


class Secret(NamedTuple):
    name: str
    field: Field
    given: Callable[[Trial, Any], Trial]
    """The same game, with this value for the secret."""


def secrets_of(ruleset: Ruleset, setup: Trial) -> Iterator[Secret]:
    """The Secret lines of its sheets, and the Secret fields of those of its verbs that the setup uses."""
    script = setup.script()
    steps = [step for step in script.steps if step.is_action and not step.file]
    adds = [step.line for step in steps if isinstance(step.what, Add)]
    for line in (each for each in ruleset.sheet if each.component and each.secret and each.of):
        if line.of == "actor":
            yield Secret(line.name, line.field, _on_lines(adds, line.name))
        elif names := setup.play().world.names(line.of):
            yield Secret(line.name, line.field, _set_after(len(setup.lines), names, qualified(line)))
    for spec in ruleset.actions:
        uses = [
            each.line for each in steps if isinstance(each.what, AnyAction) and spec_of(script.stack, each.what) is spec
        ]
        for field in (each for each in spec.shape.secrets if uses and each.name not in spec.positional):
            yield Secret(f"{spec.name}'s {field.name}", field, _on_lines(uses, field.name))


def with_open_sheets(trial: Trial) -> Trial:
    """A private sheet masks the numbers of an event, and would hide a leak that shows once a GM opens it."""
    adds = [step.line for step in trial.script().steps if isinstance(step.what, Add) and not step.file]
    return _on_lines(adds, "private")(trial, False)


def _on_lines(numbers: Sequence[int], field: str) -> Callable[[Trial, Any], Trial]:
    def given(trial: Trial, value: Any) -> Trial:
        lines = enumerate(trial.lines, 1)
        return trial.with_lines([with_field(line, field, write(value)) if n in numbers else line for n, line in lines])

    return given


def _set_after(setup_lines: int, names: Sequence[str], field: str) -> Callable[[Trial, Any], Trial]:
    def given(trial: Trial, value: Any) -> Trial:
        corrections = [f"core.set {write(name)} {field}={write(value)}" for name in names]
        return trial.with_lines([*trial.lines[:setup_lines], *corrections, *trial.lines[setup_lines:]])

    return given


def copied_secret(secret: Secret, trial: Trial) -> tuple[Trial, Found] | None:
    """`trial` goes on from the setup that the secret was found in. The script is cut after the first record to tell."""
    values = _values_for(secret.field)
    if len(values) < DISTINCT_VALUES:
        return None
    with suppress(TurnlogError):
        variants = [secret.given(trial, value) for value in values]
        readings = [_read_by_players(each.play(), secret, value) for each, value in zip(variants, values, strict=True)]
        for place in readings[0]:
            if all(place in each for each in readings) and _follows([each[place] for each in readings], values):
                n, player, where = place
                told = f"{secret.name} is Secret, but whatever it is, {player} can read it off {where}"
                return variants[0].up_to(n), ("secrets", told)
    return None


def _values_for(field: Field) -> list[Any]:
    choices = [field.kind.read(each) for each in field.kind.choices]
    for candidates in (choices, (2, 3, 5, 7, 11, 13, 1, 4), ("zyxa", "zyxb", "zyxc")):
        accepted = []
        for value in candidates:
            with suppress(TurnlogError):
                if value is not None and value != field.default and field.coerce(value) == value:
                    accepted.append(value)
        if len(accepted) >= DISTINCT_VALUES:
            return accepted[:DISTINCT_VALUES]
    return []


def _follows(shown: Sequence[Any], values: Sequence[Any]) -> bool:
    """Whether each game shows its own value and not the others', or a number that is always as far from it."""
    if all(type(each) is int for each in (*shown, *values)):
        return len({each - value for each, value in zip(shown, values, strict=True)}) == 1
    return all(
        [other for other in values if has_word(prose(text), prose(other))] == [value]
        for text, value in zip(shown, values, strict=True)
    )


def has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w,.]){re.escape(word)}(?![\w]|[,.]\d)", text) is not None


def _read_by_players(game: Game, secret: Secret, value: Any) -> dict[Place, Any]:
    """It stops once play has changed the secret, as when a trap is sprung, because then it may be told."""
    read: dict[Place, Any] = {}
    world, holders = World(), 0
    for record in game.log.records():
        world = game.replayer.step(world, record)
        if (now := _rows_with(world, secret.field.attribute, value)) < holders:
            break
        holders = now
        for viewer in one_of_each_side(Look(game.stack, world)):
            seen = Record(record.n, record.payload, record.schema, viewer)
            # A total gives a bonus away only to someone who sees the dice.
            sees_dice = len(seen.rolls) == len(record.rolls)
            if seen.refused:
                read[record.n, viewer.name, "a refusal"] = seen.refused.text
            for fact in seen.events:
                fields = {f"{fact.name}.{name}": each for name, each in fact.fields.items()}
                fields |= {f"the sentence of {fact.name}": " ".join((fact.text, *fact.working))}
                for where, each in fields.items():
                    read.setdefault((record.n, viewer.name, where), each if sees_dice else prose(each))
            for where, each in leaves(state_of(game.stack, world, viewer), "the state:"):
                read[record.n, viewer.name, where] = prose(each)
    return read


def _rows_with(world: World, attribute: str, value: Any) -> int:
    return sum(vars(row).get(attribute) == value for rows in world.tables.values() for row in rows.values())


def one_of_each_side(look: Look) -> list[Viewer]:
    sides = {look.side(actor): actor for actor in reversed(look.world.names("actor"))}
    return [Viewer(actor, side) for side, actor in reversed(sides.items())]


def leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{path} {key}")
    else:
        yield path, value
