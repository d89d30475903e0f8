"""Everything that the rulesets of one log declare, whichever game it belongs to."""

import traceback
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from turnlog.errors import InputError, PluginError, RulesetError
from turnlog.registry.checks import takes
from turnlog.registry.games import GameNames, into_games
from turnlog.registry.procedure import Procedure
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import ActionSpec, EventSpec, Handler, Rule, Stored
from turnlog.schema.names import keyword, unknown
from turnlog.schema.shape import Field, Shape


class Rulebook:
    """`rulesets` starts with the engine's own. `options` maps RULESET.OPTION to a value or its text."""

    def __init__(self, rulesets: Sequence[Ruleset], options: Mapping[str, Any], procedure: Procedure) -> None:
        self.rulesets, self.procedure = tuple(rulesets), procedure
        self.used = self.rulesets[1:]
        """The rulesets that `use` lines named."""
        self.games = [GameNames([rulesets[0], *game]) for game in into_games(self.used) or [[]]]
        self.rules = {rule.id: rule for each in rulesets for rule in each.rules.values()}
        self.verbs = list(dict.fromkeys(spec for each in rulesets for spec in each.actions if self._stands(spec)))
        self.event_of: dict[type, EventSpec] = {spec.shape.cls: spec for each in rulesets for spec in each.events}
        self.answers = {cls: spec for each in rulesets for cls, spec in each.answers.items()}
        self.secret_rolls = frozenset(name for each in rulesets for name in each.secret_rolls)
        self.calculations = {found.id: found for each in rulesets for found in each.calculations}
        self.tasks = {
            cls: (f"{each.name}.{name}", handler)
            for each in rulesets
            for name, (cls, handler) in each.for_abilities.tasks.items()
        }
        self.moments = {cls: topic for each in rulesets for cls, topic in each.for_abilities.moments.items()}
        self.amendments = self._amendments()
        self.options = self._options(options)
        self._check_complete()

    def event(self, name: str, owner: str) -> EventSpec | None:
        return next(
            (spec for each in self.rulesets if each.name == owner for spec in each.events if spec.name == name), None
        )

    def added_fields(self, spec: ActionSpec) -> dict[str, Field]:
        """The fields that any game adds to a verb."""
        games = [game for game in self.games if game.verbs.get(spec.name) is spec]
        return {name: field for game in games for name, field in game.added_fields.get(spec.name, {}).items()}

    def _stands(self, spec: ActionSpec) -> bool:
        """False for a verb that another has replaced."""
        return any(game.verbs.get(spec.name) is spec or spec in game.shadowed for game in self.games)

    def _check_complete(self) -> None:
        for each in self.rulesets:
            for upgrade in each.upgrades:
                known = self._names_of(upgrade.of)
                known |= {later.name for later in each.upgrades if later.since > upgrade.since}
                if upgrade.new_name and upgrade.new_name not in known:
                    raise RulesetError(
                        f"the ruleset {each.name} upgrades an {unknown(upgrade.of, upgrade.new_name, known)}"
                    )
        options = self.option_values()
        for rule in self.rules.values():
            for option in set(rule.options) - options.keys():
                raise RulesetError(f"the rule {rule.id} has an {unknown('option', option, options)}")

    def _names_of(self, kind: Stored) -> set[str]:
        names: set[str] = set()
        for each in self.rulesets:
            options = each.option_shape.fields if each.option_shape else ()
            declared: dict[Stored, Sequence[Any]] = {
                "event": each.events,
                "verb": each.actions,
                "window": each.windows,
                "stat": each.sheet,
                "option": options,
            }
            names.update(spec.name for spec in declared[kind])
        return names

    def option_values(self) -> dict[str, Any]:
        return {
            f"{each.name}.{name}": value
            for each in self.rulesets
            if (shape := each.option_shape)
            for name, value in zip(shape.names, shape.store(self.options[shape.cls]), strict=True)
        }

    def blame(self, error: BaseException, doing: str, suspect: str = "") -> PluginError:
        """Names the ruleset whose handler raised, and where."""
        owners = {getattr(handler, "__code__", None): each.name for each in self.used for handler in each.code}
        frames = list(traceback.walk_tb(error.__traceback__))
        culprits = [owners[frame.f_code] for frame, _ in frames if frame.f_code in owners]
        outside = [each for each in frames if not each[0].f_globals.get("__name__", "").startswith("turnlog.")]
        frame, line = (outside or frames)[-1]
        who = (
            f"the ruleset {culprits[-1]}"
            if culprits
            else suspect or " or ".join(each.name for each in self.used) or "turnlog"
        )
        where = f"{Path(frame.f_code.co_filename).name}:{line}, in {frame.f_code.co_name}"
        return PluginError(f"{who} raised {type(error).__name__} while {doing}: {error} ({where})")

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
