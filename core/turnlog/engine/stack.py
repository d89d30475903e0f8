"""The rulesets of one game, merged once into dispatch tables."""

import traceback
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from turnlog.engine import specs
from turnlog.engine.declarations import takes
from turnlog.engine.errors import InputError, PluginError, RulesetError
from turnlog.engine.fields.shape import Field, Shape
from turnlog.engine.names import keyword, unknown
from turnlog.engine.ruleset import Ruleset
from turnlog.engine.specs import Handler, Rule

Named = TypeVar("Named", specs.ActionSpec, specs.EventSpec, specs.QuestionSpec, specs.WindowSpec)

DIRECTIVES = ("use", "seed", "ask", "expect")


class Stack:
    """`rulesets` starts with the engine's own. `options` maps RULESET.OPTION to a value or its text."""

    def __init__(self, rulesets: Sequence[Ruleset], options: Mapping[str, Any]) -> None:
        self.rulesets = tuple(rulesets)
        self._check_order()
        self.rules = {rule.id: rule for each in rulesets for rule in each.rules.values()}
        self.verbs = _by_name("verb", (spec for each in rulesets for spec in each.actions))
        self.events = _by_name("event", (spec for each in rulesets for spec in each.events))
        self.questions = _by_name("question", (spec for each in rulesets for spec in each.questions))
        self.windows = _by_name("window", (spec for each in rulesets for spec in each.windows))
        self.action_of = {spec.shape.cls: spec for spec in self.verbs.values()}
        self.event_of = {spec.shape.cls: spec for spec in self.events.values()}
        self.question_of = {spec.shape.cls: spec for spec in self.questions.values()}
        self.window_of = {spec.shape.cls: spec for spec in self.windows.values()}
        self.answers = {cls: spec for each in rulesets for cls, spec in each.answers.items()}
        self.rolls = {name: sides for each in rulesets for name, sides in each.rolls.items()}
        self.secret_rolls = frozenset(name for each in rulesets for name in each.secret_rolls)
        self.calculations = {found.id: found for each in rulesets for found in each.calculations}
        self.deciders = {cls: handlers[-1] for cls, handlers in self._by_subject("decide").items()}
        self.guards = self._by_subject("before")
        self.listeners = self._by_subject("listen")
        self.standing_orders = self._by_subject("standing_order")
        self.closers = self._by_subject("closes")
        self.evolvers = {cls: tuple(map(self._bound, found)) for cls, found in self._by_subject("evolve").items()}
        self.roles = {role: self._all(role) for each in rulesets for role in each.handlers}
        self.settlers = self.roles.get("settle", ())
        self.acting_kinds = tuple(dict.fromkeys(spec.by for spec in self.verbs.values() if spec.by))
        self.contest = all(each.contest for each in rulesets)
        self.sheets = self._sheets()
        self.added_fields = self._added_fields()
        self.amendments = self._amendments()
        self.options = self._options(options)
        self._check_complete()

    @property
    def games(self) -> tuple[Ruleset, ...]:
        """The rulesets that `use` lines named."""
        return self.rulesets[1:]

    def last(self, role: str) -> Handler | None:
        """The handler for a role that only one ruleset can fill: the latest to offer one."""
        handlers = self.roles.get(role)
        return handlers[-1] if handlers else None

    def option_values(self) -> dict[str, Any]:
        return {
            f"{each.name}.{name}": value
            for each in self.rulesets
            if (shape := each.option_shape)
            for name, value in zip(shape.names, shape.store(self.options[shape.cls]), strict=True)
        }

    def blame(self, error: BaseException, doing: str, suspect: str = "") -> PluginError:
        """Names the ruleset whose handler raised, and where."""
        owners = {
            handler.__code__: each.name
            for each in self.games
            for handlers in each.handlers.values()
            for _, handler in handlers
            if hasattr(handler, "__code__")
        }
        frames = list(traceback.walk_tb(error.__traceback__))
        culprits = [owners[frame.f_code] for frame, _ in frames if frame.f_code in owners]
        outside = [each for each in frames if not each[0].f_globals.get("__name__", "").startswith("turnlog.")]
        frame, line = (outside or frames)[-1]
        who = (
            f"the ruleset {culprits[-1]}"
            if culprits
            else suspect or " or ".join(each.name for each in self.games) or "turnlog"
        )
        where = f"{Path(frame.f_code.co_filename).name}:{line}, in {frame.f_code.co_name}"
        return PluginError(f"{who} raised {type(error).__name__} while {doing}: {error} ({where})")

    def _all(self, role: str) -> tuple[Handler, ...]:
        return tuple(handler for each in self.rulesets for _, handler in each.handlers.get(role, ()))

    def _by_subject(self, role: str) -> dict[type, tuple[Handler, ...]]:
        found: dict[type, tuple[Handler, ...]] = {}
        for each in self.rulesets:
            for subject, handler in each.handlers.get(role, ()):
                for cls in self._classes(each, role, subject):
                    found[cls] = (*found.get(cls, ()), handler)
        return found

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
        return [cls for cls in (*self.action_of, *narrated) if issubclass(cls, subject)]

    def _bound(self, evolver: Handler) -> Handler:
        """The engine's own evolvers fill in components that only the stack knows."""
        return partial(evolver, stack=self) if "stack" in evolver.__annotations__ else evolver

    def _check_order(self) -> None:
        earlier: list[Ruleset] = []
        for each in self.rulesets:
            names = [other.name for other in earlier]
            if each.name in names:
                raise RulesetError(f"the ruleset {each.name} is used twice")
            for base in each.needs:
                if base not in names:
                    raise RulesetError(f'the ruleset {each.name} needs {base}: put "use {base}" before it')
            if each.needs_turns and not any("spends_action" in other.handlers for other in earlier):
                raise RulesetError(f"the ruleset {each.name} is an add-on: use a ruleset that has turns before it")
            earlier.append(each)

    def _check_complete(self) -> None:
        for action in self.verbs.values():
            if action.name in DIRECTIVES:
                raise RulesetError(f'the ruleset {action.owner} cannot have the verb "{action.name}": scripts use it')
            if action.shape.cls not in self.deciders:
                raise RulesetError(f'the ruleset {action.owner} has no decide handler for its verb "{action.name}"')
        for question in self.questions.values():
            if question.shape.cls not in self.answers:
                raise RulesetError(f'the ruleset {question.owner} has no answer to its question "{question.name}"')
        for window in self.windows.values():
            for verb in set(window.answers) - self.verbs.keys():
                raise RulesetError(f"{window.owner}'s window {window.name} has an {unknown('verb', verb, self.verbs)}")
        for each in self.rulesets:
            for event in {event for event, _, _ in each.upgrades} - self.events.keys():
                raise RulesetError(f"the ruleset {each.name} upgrades an {unknown('event', event, self.events)}")
        options = self.option_values()
        for rule in self.rules.values():
            for option in set(rule.options) - options.keys():
                raise RulesetError(f"the rule {rule.id} has an {unknown('option', option, options)}")

    def _sheets(self) -> dict[str, dict[str, specs.SheetField]]:
        sheets: dict[str, dict[str, specs.SheetField]] = defaultdict(dict)
        for line in (line for each in self.rulesets for line in each.sheet):
            other = sheets[line.of].setdefault(line.field.name, line)
            if other is not line and (other.component is None or other.component is not line.component):
                what = f"{line.of or 'world'} field"
                raise RulesetError(f'{other.owner} and {line.owner} both claim the {what} "{line.field.name}"')
        return dict(sheets)

    def _added_fields(self) -> dict[str, dict[str, Field]]:
        added: dict[str, dict[str, Field]] = defaultdict(dict)
        owners: dict[tuple[str, str], str] = {}
        for each in self.rulesets:
            for verb, shape in each.extensions:
                if verb not in self.verbs:
                    raise RulesetError(f"the ruleset {each.name} extends an {unknown('verb', verb, self.verbs)}")
                for field in shape.fields:
                    base = self.verbs[verb]
                    other = base.owner if field.name in base.shape.by_name else owners.get((verb, field.name))
                    if other:
                        raise RulesetError(f'{other} and {each.name} both claim the field "{field.name}" of {verb}')
                    added[verb][field.name], owners[verb, field.name] = field, each.name
        return dict(added)

    def _amendments(self) -> dict[str, list[tuple[Rule, Handler]]]:
        amendments: dict[str, list[tuple[Rule, Handler]]] = defaultdict(list)
        for each in self.rulesets:
            for name, rule, handler in each.amendments:
                base = name.partition(".")[0]
                if "." in name and all(other.name != base for other in self.rulesets):
                    raise RulesetError(f'the ruleset {each.name} amends {name}: put "use {base}" before it')
                if name not in self.calculations:
                    raise RulesetError(f"{each.name} amends an {unknown('calculation', name, self.calculations)}")
                parameters = ("look", "value", *self.calculations[name].parameters)
                if not takes(handler, parameters):
                    raise RulesetError(f"{each.name} amends {name}, so its handler takes ({', '.join(parameters)})")
                amendments[name].append((rule, handler))
        return dict(amendments)

    def _options(self, chosen: Mapping[str, Any]) -> dict[type, Any]:
        shapes: dict[str, Shape] = {each.name: each.option_shape for each in self.rulesets if each.option_shape}
        fields = {f"{name}.{field.name}": field for name, shape in shapes.items() for field in shape.fields}
        values: dict[str, dict[str, Any]] = defaultdict(dict)
        for typed, value in chosen.items():
            name = keyword(typed)
            if name not in fields:
                raise InputError(unknown("option", typed, fields))
            field = fields[name]
            values[name.partition(".")[0]][field.attribute] = field.kind.restore(field.coerce(value))
        return {shape.cls: shape.cls(**values[name]) for name, shape in shapes.items()}


def _by_name(what: str, declared: Iterable[Named]) -> dict[str, Named]:
    merged: dict[str, Named] = {}
    for spec in declared:
        other = merged.get(spec.name)
        shared = other is not None and what == "event" and other.shape is spec.shape
        if other and not shared and not getattr(spec, "replaces", False):
            advice = (
                ", so they cannot be used together (an add-on's author can say replaces=True)"
                if hasattr(spec, "replaces")
                else ""
            )
            raise RulesetError(
                f'the rulesets {other.owner} and {spec.owner} both claim the {what} "{spec.name}"{advice}'
            )
        merged[spec.name] = spec
    return merged
