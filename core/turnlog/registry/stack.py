"""One game with its add-ons, merged once into dispatch tables. Each scene is decided by one stack."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from turnlog.errors import InputError, RulesetError
from turnlog.registry.games import USING, GameNames, Named, is_same
from turnlog.registry.namespace import Namespace, qualified
from turnlog.registry.rulebook import Rulebook
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import ActionSpec, EventSpec, Handler, QuestionSpec, SheetField
from turnlog.schema.literals import write
from turnlog.schema.markers import OtherFields
from turnlog.schema.names import keyword, unknown

DIRECTIVES = ("use", "seed", "ask", "expect")


class Stack:
    """It knows the words of the log's other games too, and runs the handlers of its own.

    Beside the roles of `Ruleset`, the core and the toolkit fill these:

        evolve_with_stack          an evolver that is also given this stack, to fill in a sheet
        evolve_in_every_game,
        listen_in_every_game       runs whichever game rules the scene
        tries, looks_after,
        wields, reviews,
        opens_window, admits,
        advances_queue,
        settles_windows            what a Look, a Turn or the reducer needs from the layers above it
        leaves_scene               what happens to each actor as their scene ends
    """

    def __init__(self, book: Rulebook, claims: GameNames, games: dict[str, "Stack"]) -> None:
        self.book, self.games, self.name, self.rulesets = book, games, claims.name, claims.rulesets
        self.before_scenes: Stack | None = None
        """On the first game's stack: the one that rules until the log has a scene or a template, if that is another."""
        self.owners = frozenset(each.name for each in self.rulesets)
        self._foreign = [each for each in book.rulesets if each.name not in self.owners]
        others = [game for game in book.games if game.name not in self.owners]
        self.verbs = _spellings(claims.verbs, claims.yielded, ActionSpec, [game.verbs for game in others])
        self.events = _spellings(claims.events, claims.yielded, EventSpec, [game.events for game in others])
        self.questions = _spellings(claims.questions, claims.yielded, QuestionSpec, [game.questions for game in others])
        self.sheets = {
            kind: _spellings(
                claims.sheets.get(kind, {}),
                [line for line in claims.yielded if isinstance(line, SheetField) and line.of == kind],
                SheetField,
                [game.sheets.get(kind, {}) for game in others if kind],
            )
            for kind in dict.fromkeys(kind for game in (claims, *others) for kind in game.sheets)
        }
        self.windows, self.added_fields = claims.windows, claims.added_fields
        self.action_of = {spec.shape.cls: spec for spec in self.verbs.values() if spec.owner in self.owners}
        self.question_of = {spec.shape.cls: spec for spec in self.questions.values() if spec.owner in self.owners}
        self.window_of = {spec.shape.cls: spec for spec in self.windows.values()}
        self.event_of = book.event_of
        self.rolls = {name: sides for each in (*self._foreign, *self.rulesets) for name, sides in each.rolls.items()}
        self.deciders = {cls: handlers[-1] for cls, handlers in self._by_subject("decide").items()}
        self.guards = self._by_subject("before")
        self.standing_orders = self._by_subject("standing_order")
        self.closers = self._by_subject("closes")
        self.chapters = self._by_subject("chapter")
        self.listeners = self._event_handlers("listen")
        self.evolvers = self._event_handlers("evolve")
        self.roles = {role: self._all(role) for each in self.rulesets for role in each.handlers}
        self.settlers = self.roles.get("settle", ())
        self.acting_kinds = tuple(dict.fromkeys(spec.by for spec in self.action_of.values() if spec.by))
        self.contest = all(each.contest for each in self.rulesets)
        self.health = next(filter(None, (each.health_spec for each in reversed(self.rulesets))), None)
        self.arm_shape = next(filter(None, (each.arm_shape for each in reversed(self.rulesets))), None)
        self.lends_using = self.added_fields.get("attack", {}).get("using") is USING
        self._check_complete()

    @classmethod
    def of(cls, rulesets: Sequence[Ruleset], options: Mapping[str, Any]) -> "Stack":
        """The stack of the first game, which rules outside scenes. `games` leads to the others."""
        book, games = Rulebook(rulesets, options), dict[str, Stack]()
        games.update({claims.name: cls(book, claims, games) for claims in book.games})
        first = games[book.games[0].name]
        if len(games) > 1:
            # Games that share no name could always be used as one, and a log without scenes still is one.
            with suppress(RulesetError):
                merged = GameNames(rulesets)
                merged.require_no_clash()
                first.before_scenes = cls(book, merged, games)
        return first

    @property
    def first(self) -> "Stack":
        return next(iter(self.games.values()))

    @property
    def every(self) -> list["Stack"]:
        """Each stack that can rule some moment of the log."""
        return [*self.games.values(), *filter(None, [self.first.before_scenes])]

    def game_of(self, ruleset: str) -> "Stack | None":
        """The stack that a ruleset is in: this one if it can be."""
        return next((game for game in (self, *self.games.values()) if ruleset in game.owners), None)

    def sheet(self, kind: str) -> Namespace[SheetField]:
        """The lines of a kind of entity's sheet, which may be none."""
        return self.sheets.get(kind) or Namespace({}, ())

    def last(self, role: str) -> Handler | None:
        """The handler for a role that only one ruleset can fill: the latest to offer one."""
        handlers = self.roles.get(role)
        return handlers[-1] if handlers else None

    def gives_way(self, spec: ActionSpec, field: str) -> bool:
        """Whether a ruleset has a stat or an added field that keeps this name from a newer field of the verb's."""
        taken = field in self.added_fields.get(spec.name, {}) or (
            any(each.marker(OtherFields) for each in spec.shape.fields) and field in self.sheet("actor")
        )
        return taken and any(field in each.yielding for each in self.rulesets if each.name == spec.owner)

    def stored_name(self, line: SheetField) -> str:
        """A sheet's field as this game's events name it: bare only if it is the game's own."""
        is_own = line.owner in self.owners and self.sheets[line.of].get(line.name) is line
        return line.name if is_own else qualified(line)

    def _all(self, role: str) -> tuple[Handler, ...]:
        return tuple(handler for each in self.rulesets for _, handler in each.handlers.get(role, ()))

    def _by_subject(self, role: str) -> dict[type, tuple[Handler, ...]]:
        return _grouped(pair for each in self.rulesets for pair in self._pairs(each, role))

    def _event_handlers(self, role: str) -> dict[type, tuple[Handler, ...]]:
        stand_ins = [(spec.stands_for, cls) for cls, spec in self.event_of.items() if spec.stands_for]
        pairs: list[tuple[type, Handler]] = []
        for each in self.rulesets:
            own = self._pairs(each, role)
            pairs += [(cls, partial(handler, stack=self)) for cls, handler in self._pairs(each, f"{role}_with_stack")]
            pairs += [*self._pairs(each, f"{role}_in_every_game"), *own]
            if each.name != "core":
                pairs += [(twin, handler) for cls, handler in own for original, twin in stand_ins if cls is original]
        # Another game's own events can happen here too, as when someone is hurt on the road.
        here = {spec.shape.cls for each in self.rulesets for spec in each.events}
        for each in self._foreign:
            theirs = {spec.shape.cls for spec in each.events} - here
            pairs += [
                (cls, handler)
                for cls, handler in each.handlers.get(role, ())
                if isinstance(cls, type) and cls in theirs
            ]
            pairs += [pair for pair in self._pairs(each, f"{role}_in_every_game") if pair not in pairs]
        altered = [(original, twin) for original, twin in stand_ins if self.event_of[twin].name == "altered"]
        roaming = (pair for each in self.book.used for pair in self._pairs(each, f"{role}_in_every_game"))
        pairs += [(twin, handler) for cls, handler in roaming for original, twin in altered if cls is original]
        return _grouped(pairs)

    def _pairs(self, owner: Ruleset, role: str) -> list[tuple[type, Handler]]:
        handlers = owner.handlers.get(role, ())
        return [(cls, handler) for subject, handler in handlers for cls in self._classes(owner, role, subject)]

    def _classes(self, owner: Ruleset, role: str, subject: type | str | None) -> list[type]:
        """What a handler's subject stands for: a name, a class, or a base of many such as Action."""
        assert subject is not None
        if isinstance(subject, str):
            what, declared = ("verb", self.verbs) if role == "before" else ("event", self.events)
            if subject not in declared:
                raise RulesetError(f"{owner.name} has a handler for an {unknown(what, subject, declared)}")
            return [declared[subject].shape.cls]
        if subject in self.action_of or subject in self.event_of or role not in ("before", "listen"):
            return [subject]
        narrated = (cls for cls, spec in self.event_of.items() if not spec.quiet)
        return [
            cls for cls in (*self.action_of, *narrated) if issubclass(cls, subject) and not hasattr(cls, "is_aside")
        ]

    def _check_complete(self) -> None:
        for action in self.action_of.values():
            if action.name in DIRECTIVES:
                raise RulesetError(f'the ruleset {action.owner} cannot have the verb "{action.name}": scripts use it')
            if action.shape.cls not in self.deciders:
                raise RulesetError(f'the ruleset {action.owner} has no decide handler for its verb "{action.name}"')
        for question in self.question_of.values():
            if question.shape.cls not in self.book.answers:
                raise RulesetError(f'the ruleset {question.owner} has no answer to its question "{question.name}"')
        for window in self.windows.values():
            for verb in set(window.answers) - self.verbs.keys():
                raise RulesetError(f"{window.owner}'s window {window.name} has an {unknown('verb', verb, self.verbs)}")


def _spellings(
    own: Mapping[str, Named], yielded: Iterable[object], cls: type[Named], others: Iterable[Mapping[str, Named]]
) -> Namespace[Named]:
    distinct, twins = list(own.values()), list[tuple[Named, Named]]()
    rest: list[Any] = [*(spec for each in others for spec in each.values()), *yielded]
    for spec in (each for each in rest if isinstance(each, cls)):
        original = next((known for known in distinct if known.name == spec.name and is_same(known, spec)), None)
        if original:
            twins.append((spec, original))
        else:
            distinct.append(spec)
    return Namespace(own, distinct, twins)


def _grouped(pairs: Iterable[tuple[type, Handler]]) -> dict[type, tuple[Handler, ...]]:
    found: dict[type, tuple[Handler, ...]] = {}
    for cls, handler in pairs:
        found[cls] = (*found.get(cls, ()), handler)
    return found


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
