"""One game with its add-ons, merged once into dispatch tables. Each scene is decided by one stack."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from turnlog.errors import InputError, RulesetError
from turnlog.registry.games import USING, GameNames, Named, is_same
from turnlog.registry.hooks import Subscriptions
from turnlog.registry.namespace import Namespace, qualified
from turnlog.registry.rulebook import Rulebook
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import ActionSpec, EventSpec, QuestionSpec, SheetField
from turnlog.schema.literals import write
from turnlog.schema.markers import OtherFields
from turnlog.schema.names import keyword, unknown

T = TypeVar("T")

DIRECTIVES = ("use", "seed", "ask", "expect")


class Stack:
    """It knows the words of the log's other games too, and runs the handlers of its own."""

    def __init__(self, book: Rulebook, names: GameNames, games: dict[str, "Stack"]) -> None:
        self.book, self.games, self.name, self.rulesets = book, games, names.name, names.rulesets
        self.owners = frozenset(each.name for each in self.rulesets)
        self._foreign = [each for each in book.rulesets if each.name not in self.owners]
        others = [game for game in book.games if game.name not in self.owners]
        self.verbs = _namespace(names.verbs, names.shadowed, ActionSpec, [game.verbs for game in others])
        self.events = _namespace(names.events, names.shadowed, EventSpec, [game.events for game in others])
        self.questions = _namespace(names.questions, names.shadowed, QuestionSpec, [game.questions for game in others])
        self.sheets = {
            kind: _namespace(
                names.sheets.get(kind, {}),
                [line for line in names.shadowed if isinstance(line, SheetField) and line.of == kind],
                SheetField,
                [game.sheets.get(kind, {}) for game in others if kind],
            )
            for kind in dict.fromkeys(kind for game in (names, *others) for kind in game.sheets)
        }
        self.windows, self.added_fields = names.windows, names.added_fields
        at_home = (spec for spec in self.verbs.values() if spec.owner in self.owners or spec.anywhere)
        self.action_of = {spec.shape.cls: spec for spec in at_home}
        self.question_of = {spec.shape.cls: spec for spec in self.questions.values() if spec.owner in self.owners}
        self.window_of = {spec.shape.cls: spec for spec in self.windows.values()}
        self.event_of = book.event_of
        self.rolls = {name: sides for each in (*self._foreign, *self.rulesets) for name, sides in each.rolls.items()}
        hooks = [each.hooks for each in self.rulesets]
        deciders = _by_class(each.hooks.decide for each in (*self._foreign, *self.rulesets))
        self.deciders = {cls: handlers[-1] for cls, handlers in deciders.items()}
        self.guards = _by_class(self._guards_of(each) for each in self.rulesets)
        self.standing_orders = _by_class(each.standing_order for each in hooks)
        self.closers = _by_class(each.closes for each in hooks)
        self.chapters = _by_class(each.chapter for each in hooks)
        self.at = _by_class(each.at for each in hooks)
        self.listeners = _by_class(self._listeners())
        self.evolvers = _by_class(self._evolvers())
        self.settlers = [handler for each in hooks for handler in each.settle]
        self.offers = [handler for each in hooks for handler in each.legal]
        self.suppliers = [handler for each in hooks for handler in each.supplies]
        self.figures = [handler for each in hooks for handler in each.figures]
        self.painters = [handler for each in hooks for handler in each.scene]
        self.routine = _latest(each.routine for each in hooks)
        self.spends_action = _latest(each.spends_action for each in hooks)
        self.makes_check = _latest(each.makes_check for each in hooks)
        self.makes_save = _latest(each.makes_save for each in hooks) or self.makes_check
        self.spreads = _latest(each.spreads for each in hooks)
        self.deploys = _latest(each.deploys for each in hooks)
        self.in_sight = _latest(each.in_sight for each in hooks)
        self.bot = _latest(each.bot for each in hooks)
        self.rates = _latest(each.rates for each in hooks)
        self.standing = {stat: handler for each in self.rulesets for stat, handler in each.standing.items()}
        self.ability_rules = [each.for_abilities.rules for each in self.rulesets if each.for_abilities.rules][-1]
        self.acting_kinds = tuple(dict.fromkeys(spec.by for spec in self.action_of.values() if spec.by))
        self.contest = all(each.contest for each in self.rulesets)
        self.health = _latest(each.health_spec for each in self.rulesets)
        self.arm_shape = _latest(each.arm_shape for each in self.rulesets)
        self.armed_verb = _latest(spec for spec in names.verbs.values() if self._takes_using(spec))
        """The verb to which the core lends `using=`, in a game that does not read arms for itself."""
        self._check_complete()

    @classmethod
    def of(cls, book: Rulebook) -> "Stack":
        """The stack of the first game, which rules outside scenes. `games` leads to the others."""
        games: dict[str, Stack] = {}
        games.update({names.name: cls(book, names, games) for names in book.games})
        return games[book.games[0].name]

    @property
    def first(self) -> "Stack":
        return next(iter(self.games.values()))

    def game_of(self, ruleset: str) -> "Stack | None":
        """The stack that a ruleset is in: this one if it can be."""
        return next((game for game in (self, *self.games.values()) if ruleset in game.owners), None)

    def sheet(self, kind: str) -> Namespace[SheetField]:
        """The lines of a kind of entity's sheet, which may be none."""
        return self.sheets.get(kind) or Namespace({}, ())

    def is_shadowed(self, spec: ActionSpec, field: str) -> bool:
        """Whether a later ruleset's stat or added field has the name of this field of a verb's."""
        if field in self.added_fields.get(spec.name, {}):
            return True
        line = self.sheet("actor").get(field) if any(each.marker(OtherFields) for each in spec.shape.fields) else None
        return line is not None and line.component is not None and spec.owner == "core" != line.owner

    def stored_name(self, line: SheetField) -> str:
        """A sheet's field as this game's events name it: bare only if it is the game's own."""
        is_own = line.owner in self.owners and self.sheets[line.of].get(line.name) is line
        return line.name if is_own else qualified(line)

    def _takes_using(self, spec: ActionSpec) -> bool:
        return self.added_fields.get(spec.name, {}).get(USING.name) is USING

    def _guards_of(self, owner: Ruleset) -> Subscriptions:
        """A guard on a base class, such as Action, guards each verb under it that is a part of play."""
        in_play = [cls for cls in self.action_of if not hasattr(cls, "is_aside")]
        return _spelt_out(owner, owner.hooks.before, "verb", self.verbs, self.action_of, in_play)

    def _listeners(self) -> Iterator[Subscriptions]:
        told = [cls for cls, spec in self.event_of.items() if not spec.quiet]
        for each in (*self.rulesets, *self._foreign):
            own = each.hooks.listen if each.name in self.owners else self._for_foreign_events(each, each.hooks.listen)
            for handlers, roaming in ((each.hooks.listen_in_every_game, True), (own, False)):
                found = _spelt_out(each, handlers, "event", self.events, self.event_of, told)
                yield self._with_special_cases(each, found, roaming)

    def _evolvers(self) -> Iterator[Subscriptions]:
        for each in self.rulesets:
            yield [(cls, partial(handler, stack=self)) for cls, handler in each.hooks.evolve_sheet]
            yield self._with_special_cases(each, each.hooks.evolve)
        for each in self._foreign:
            yield self._for_foreign_events(each, each.hooks.evolve)
        yield list(dict.fromkeys(pair for each in self.book.used for pair in each.hooks.evolve_in_every_game))

    def _for_foreign_events(self, owner: Ruleset, handlers: Subscriptions) -> Subscriptions:
        """Another game's own events can happen here too, as when someone is hurt on the road."""
        here = {spec.shape.cls for each in self.rulesets for spec in each.events}
        theirs = {spec.shape.cls for spec in owner.events} - here
        return [(cls, handler) for cls, handler in handlers if cls in theirs]

    def _with_special_cases(self, owner: Ruleset, handlers: Subscriptions, roaming: bool = False) -> Subscriptions:
        if owner.name == "core":
            return handlers
        cases = [
            (spec.parent, cls) for cls, spec in self.event_of.items() if spec.parent and (spec.roams or not roaming)
        ]
        return handlers + [(case, handler) for cls, handler in handlers for parent, case in cases if cls is parent]

    def _check_complete(self) -> None:
        for action in self.action_of.values():
            if action.name in DIRECTIVES and not action.by:
                raise RulesetError(f'the ruleset {action.owner} cannot have the verb "{action.name}": scripts use it')
            if action.shape.cls not in self.deciders:
                raise RulesetError(f'the ruleset {action.owner} has no decide handler for its verb "{action.name}"')
        for question in self.question_of.values():
            if question.shape.cls not in self.book.answers:
                raise RulesetError(f'the ruleset {question.owner} has no answer to its question "{question.name}"')
        for window in self.windows.values():
            for verb in set(window.answers) - self.verbs.keys():
                raise RulesetError(f"{window.owner}'s window {window.name} has an {unknown('verb', verb, self.verbs)}")


def _namespace(
    own: Mapping[str, Named], shadowed: Iterable[object], cls: type[Named], others: Iterable[Mapping[str, Named]]
) -> Namespace[Named]:
    distinct, twins = list(own.values()), list[tuple[Named, Named]]()
    rest: list[Any] = [*(spec for each in others for spec in each.values()), *shadowed]
    for spec in (each for each in rest if isinstance(each, cls)):
        original = next((known for known in distinct if known.name == spec.name and is_same(known, spec)), None)
        if original:
            twins.append((spec, original))
        else:
            distinct.append(spec)
    return Namespace(own, distinct, twins)


def _spelt_out(
    owner: Ruleset,
    handlers: Subscriptions,
    what: str,
    by_name: Mapping[str, ActionSpec | EventSpec],
    exact: Container[type],
    classes: Sequence[type],
) -> Subscriptions:
    """Each handler under the classes that it is for, whether it gave a name, one of those classes or a base of many."""
    found: Subscriptions = []
    for subject, handler in handlers:
        if isinstance(subject, str):
            if subject not in by_name:
                raise RulesetError(f"{owner.name} has a handler for an {unknown(what, subject, by_name)}")
            found.append((by_name[subject].shape.cls, handler))
        elif subject in exact:
            found.append((subject, handler))
        else:
            found += [(cls, handler) for cls in classes if issubclass(cls, subject)]
    return found


def _by_class(subscriptions: Iterable[list[tuple[type | str, T]]]) -> dict[Any, tuple[T, ...]]:
    found: dict[Any, tuple[T, ...]] = {}
    for cls, handler in chain.from_iterable(subscriptions):
        found[cls] = (*found.get(cls, ()), handler)
    return found


def _latest(offered: Iterable[T | None]) -> T | None:
    """Where a game can have only one of a thing, the latest ruleset to offer it decides."""
    return next(filter(None, reversed(list(offered))), None)


def checked_shift(stack: Stack, typed: str, change: Fraction, word: str) -> str:
    """The calculation that `adjust.NAME=` or `shift.NAME=` means."""
    name = keyword(typed)
    numeric = [each for each in stack.book.calculations.values() if each.adjustable]
    matches = [each for each in numeric if name in (each.name, each.id)]
    if not matches:
        raise InputError(f"{word}.NAME has an {unknown('calculation', typed, {each.name for each in numeric})}")
    if change.denominator != 1 and any(each.returns is int for each in matches):
        raise InputError(f"{word}.{name}: {write(change)} is not a whole number")
    return name
