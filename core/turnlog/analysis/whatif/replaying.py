"""Replaying a log with a change, on the same dice."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from turnlog.analysis.differences import Difference, differences
from turnlog.analysis.known_dice import CarriedDice, throwaway_dice
from turnlog.analysis.whatif.reactions import is_answered, pass_that_is_needed, with_room_for_reactions
from turnlog.catalog import Catalog
from turnlog.dice.pasted import read_post
from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.kernel.routing import spec_of
from turnlog.log.log import Branch
from turnlog.log.record import Record
from turnlog.log.upcast import restore_action
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.stack import Stack
from turnlog.rules.rulings import Rewind
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import Extras
from turnlog.schema.literals import unquote, write
from turnlog.schema.names import fold, keyword
from turnlog.script.actions import read_action
from turnlog.script.steps import Counted, Step
from turnlog.script.words import one_line, split_line
from turnlog.session.game import Game
from turnlog.visibility.views import state_of


@attrs.frozen
class Edits:
    """Record numbers are the original's. An insertion goes before its record."""

    replace: Mapping[int, str] = attrs.Factory(dict)
    insert: Sequence[tuple[int, str]] = ()
    drop: Sequence[int] = ()
    options: Mapping[str, Any] = attrs.Factory(dict)
    use: Sequence[str | Ruleset] = ()

    def told(self) -> tuple[str, ...]:
        return (
            *(f'record {n} is "{line}"' for n, line in self.replace.items()),
            *(f'"{line}" comes before record {n}' for n, line in self.insert),
            *(f"record {n} is dropped" for n in self.drop),
            *(f"{name}={value if isinstance(value, str) else write(value)}" for name, value in self.options.items()),
            *(f"{each if isinstance(each, str) else each.name} is used too" for each in self.use),
        )


@attrs.frozen
class Change:
    """A ruling that differs. `before` is None for an inserted record, and `after` for a dropped one."""

    n: int
    before: Record | None
    after: Record | None
    fields: tuple[Difference, ...] = ()

    @property
    def became_illegal(self) -> bool:
        return bool(self.before and self.after and self.after.refused and not self.before.refused)


class Replayed(NamedTuple):
    n: int
    before: Record | None
    action: AnyAction
    extras: Extras


@attrs.frozen
class Outcome:
    edits: Edits
    game: Game
    changes: tuple[Change, ...]
    ending: tuple[Difference, ...]
    replayed: tuple[Replayed, ...] = ()
    """What each of the last records of `game` was declared as. Those before them are the original's."""
    adopted_at: int | None = None
    """If it is now the real game: the number of the rewind."""
    rules_changed: bool = False
    """The log was written under other rules, so a ruling may differ with no edit."""
    branch: Branch | None = None

    def own_game(self) -> Game:
        """A what-if as a game of its own, whose log says what it is."""
        if self.branch is None:
            return self.game
        keys, game = self.game.log.keys, Game.unkeyed(self.game.stack, self.game.log.as_branch(self.branch))
        game.use_key(keys[-1][1].seed if keys else None)
        return game

    @property
    def first_difference(self) -> int | None:
        return self.changes[0].n if self.changes else None


def what_if(original: Game, edits: Edits, catalog: Catalog, folder: Path) -> Outcome:
    log = original.log
    log.require_whole()
    _check(edits, original)
    is_same_rules = not (edits.options or edits.use)
    stack = original.stack if is_same_rules else _stack(original.stack, edits, catalog)
    # What comes before the first edit stands as it was played, so it costs nothing however long it is.
    edited = (*edits.replace, *edits.drop, *(max(n - 1, 1) for n, _ in edits.insert))
    first = min(edited, default=1) if is_same_rules else 1
    planned = with_room_for_reactions(original, list(_plan(original, stack, edits, folder, first)))
    last_id, game = original.next_id - 1, original.fork(first - 1, stack)
    # An adopted post may roll a die that only the post that it stands for had rolled.
    since = min((first, *(before.id for _, before, _ in planned if before)))
    dice, numbers = CarriedDice(log.records(since), throwaway_dice(log.head)), dict[int, int]()
    changes, replayed = list[Change](), list[Replayed]()

    def pass_new_choices(n: int, next_action: AnyAction | None) -> None:
        nonlocal last_id
        while passing := pass_that_is_needed(game, next_action):
            last_id += 1
            changes.append(Change(n, None, game.declare(passing, Extras(), dice.first_from(None), last_id)))
            replayed.append(Replayed(n, None, passing, Extras()))

    for n, before, step in planned:
        if before:
            numbers[n] = len(game.log) + 1
        if step is None:
            changes.append(Change(n, before, None))
            continue
        try:
            step = step.addressed(stack, game.world)
        except InputError as error:
            raise InputError(f"the line for record {n}: {error}") from None
        assert isinstance(step.what, AnyAction)
        action, extras = step.what, step.extras
        if before and replayed and not replayed[-1].before and is_answered(game, action, replayed[-1].action):
            changes.append(Change(n, before, None))
            continue
        if not (before and before.refused):
            pass_new_choices(n, action)
        if before:
            numbers[n] = len(game.log) + 1
        if before and n in edits.replace:
            extras = _on_the_same_result(stack, before, action, extras)
        same_rewind = isinstance(action, Rewind) and before is not None and before.fields == {"to": action.to}
        if isinstance(action, Rewind) and action.to < n:
            action = Rewind(numbers.get(action.to, action.to))
            if before and action.to > len(game.log):  # All that it would undo was dropped.
                changes.append(Change(n, before, None))
                continue
        elif isinstance(action, Rewind):
            action = Rewind(max(action.to, len(game.log) + 1))
        last_id += before is None
        # A mistyped report that the original refused stays refused: the line after it is usually its correction.
        mistyped = before and before.refused and before.refused.rule == "core.dice" and n not in edits.replace
        newly_pasted = extras.pastes and (before is None or n in edits.replace)
        non_strict = (
            extras.but(non_strict=True) if (extras.dice or extras.pastes) and not (mistyped or newly_pasted) else extras
        )
        try:
            after = game.declare(action, non_strict, dice.first_from(before), before.id if before else last_id)
        except InputError as error:
            raise InputError(f"record {n}: {error}") from None
        replayed.append(Replayed(n, before, action, non_strict))
        fields = tuple(differences(before, after)) if before and not same_rewind else ()
        if fields or before is None:
            changes.append(Change(n, before, after, fields))
    if not Look(original.stack, original.world).open_window_row():
        pass_new_choices(len(log) + 1, None)
    rules_changed = any(each.rulesets != original.encoder.schema.rulesets for _, _, each in log.spans(first, len(log)))
    branch = Branch(log.receipt(), edits.told(), len(game.log), last_id)
    ending = ending_differences(original, game, changes)
    return Outcome(edits, game, tuple(changes), ending, tuple(replayed), None, rules_changed, branch)


def ending_differences(original: Game, changed: Game, changes: Sequence[Change]) -> tuple[Difference, ...]:
    before, after = (state_of(game.stack, game.world, None) for game in (original, changed))
    found = (*_scene_winners(changes), *_ending(before, after))
    if found:
        return found
    turn = (("status", "the round"), ("next", "who is next"))
    return tuple(Difference(told, before[key], after[key]) for key, told in turn if before[key] != after[key])


def _scene_winners(changes: Sequence[Change]) -> Iterator[Difference]:
    for change in changes:
        was, now = (each and each.event("scene-closed") for each in (change.before, change.after))
        if was and now and was["winner"] != now["winner"]:
            yield Difference(f"{was['name']}: winner", was["winner"], now["winner"])


def _check(edits: Edits, original: Game) -> None:
    for n in (*edits.replace, *edits.drop):
        original.log.check_number(n)
    for n, _ in edits.insert:
        if n != len(original.log) + 1:
            original.log.check_number(n)
    for n in set(edits.replace) & set(edits.drop):
        raise InputError(f"record {n} cannot be both replaced and dropped")


def _stack(stack: Stack, edits: Edits, catalog: Catalog) -> Stack:
    rulesets: list[str | Ruleset] = list(stack.book.used)
    options = stack.book.option_values()
    for each in edits.use:
        words = split_line(f"use {each}") if isinstance(each, str) else None
        if words and len(words.values) == 1:
            rulesets.append(unquote(words.values[0]))
            options |= {keyword(f"{rulesets[-1]}.{name}"): raw for name, raw in words.fields}
        else:
            rulesets.append(each)
    return catalog.stack(rulesets, options | {keyword(name): value for name, value in edits.options.items()})


def _plan(
    original: Game, stack: Stack, edits: Edits, folder: Path, first: int
) -> Iterator[tuple[int, Record | None, Step | None]]:
    def typed(n: int, line: str) -> Step:
        try:
            words = one_line(line)
            return Step.read(stack, n, lambda game: read_action(game, words, folder, Counted(original.world)))
        except InputError as error:
            raise InputError(f"the line for record {n}: {error}") from None

    for record in [*original.log.records(first), None]:
        n = record.n if record else len(original.log) + 1
        yield from ((n, None, typed(n, line)) for at, line in edits.insert if at == n)
        if record and n in edits.drop:
            yield n, record, None
        elif record and n in edits.replace:
            yield n, record, typed(n, edits.replace[n])
        elif record:
            yield n, record, Step(n, restore_action(stack, record)[0], record.extras.but(adopts=None, replays=None))


def _on_the_same_result(stack: Stack, record: Record, action: AnyAction, extras: Extras) -> Extras:
    """A result reported without faces is the original's dice too, unless the new line reports its own."""
    same_actor = fold(action.actor or "") == fold(record.actor or "")
    same_roll = same_actor and spec_of(stack, action).name == record.action
    if same_roll and not extras.reports_dice:
        old = record.extras
        totals_only = tuple(paste for paste in old.pastes if not read_post(paste[-1]).dice)
        extras = extras.but(total=old.total, totals=old.totals, successes=old.successes, pastes=totals_only)
    # It takes the original's place in its actor's queue too, or a line would be left there to be played again.
    return extras.but(queued=True) if same_actor and record.extras.queued else extras


def _ending(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[Difference]:
    yield from (
        Difference(name, before[name], after[name]) for name in ("ended", "winner") if before[name] != after[name]
    )
    for scene in [name for name in before.get("scenes", {}) if name in after.get("scenes", {})]:
        inner = _ending(before["scenes"][scene], after["scenes"][scene])
        yield from (attrs.evolve(each, field=f"{scene}: {each.field}") for each in inner)
    for kind in [kind for kind, value in {**before, **after}.items() if isinstance(value, dict)]:
        old, new = ({"world": each[kind]} if kind == "world" else each.get(kind, {}) for each in (before, after))
        for name in {**old, **new}:
            if name not in old or name not in new:
                yield Difference(name, *("present" if name in each else "absent" for each in (old, new)))
            elif kind != "scenes":
                shared = [field for field in old[name] if field in new[name] and old[name][field] != new[name][field]]
                yield from (Difference(f"{name}.{field}", old[name][field], new[name][field]) for field in shared)
