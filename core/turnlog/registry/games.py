"""Sorting rulesets into games, and merging the names that one game's rulesets claim."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from turnlog.errors import RulesetError
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import ActionSpec, EventSpec, QuestionSpec, SheetField, WindowSpec
from turnlog.schema.kinds import Text
from turnlog.schema.names import unknown
from turnlog.schema.shape import Field

Named = TypeVar("Named", ActionSpec, EventSpec, QuestionSpec, WindowSpec, SheetField)


USING = Field("using", "using", Text(), False, None, ("the arm whose values stand in",))
"""The field that the core adds to a game's armed verb."""

_NEVER_SHADOWED = ("side", "out")
"""The fields of a sheet that the core's own rules rest on."""


class GameNames:
    """The names that the core, one game and its add-ons declare.

    A later ruleset's name shadows an earlier one's. `shadowed` holds those, which RULESET.NAME still reaches.
    """

    def __init__(self, rulesets: Sequence[Ruleset]) -> None:
        self.rulesets = tuple(rulesets)
        self.name = rulesets[1].name if len(rulesets) > 1 else ""
        self.shadowed: list[object] = []
        self.verbs = self._merged("verb", (spec for each in rulesets for spec in each.actions))
        self.events = self._merged("event", (spec for each in rulesets for spec in each.events))
        self.questions = self._merged("question", (spec for each in rulesets for spec in each.questions))
        self.windows = self._merged("window", (spec for each in rulesets for spec in each.windows))
        lines = [line for each in rulesets for line in each.sheet]
        self.sheets = {
            kind: self._merged(f"{kind or 'world'} field", (line for line in lines if line.of == kind))
            for kind in dict.fromkeys(line.of for line in lines)
        }
        self.added_fields = self._added_fields()

    def _merged(self, what: str, declared: Iterable[Named]) -> dict[str, Named]:
        merged: dict[str, Named] = {}
        for spec in declared:
            earlier = merged.get(spec.name)
            if earlier and not getattr(spec, "replaces", False) and not is_same(earlier, spec):
                if not _can_shadow(spec, earlier):
                    raise _clash(earlier.owner, spec.owner, f'the {what} "{spec.name}"')
                self.shadowed.append(earlier)
            merged[spec.name] = spec
        return merged

    def _added_fields(self) -> dict[str, dict[str, Field]]:
        added: dict[str, dict[str, Field]] = defaultdict(dict)
        owners: dict[tuple[str, str], str] = {}
        for each in self.rulesets:
            for verb, shape in each.extensions:
                if verb not in self.verbs:
                    raise RulesetError(f"the ruleset {each.name} extends an {unknown('verb', verb, self.verbs)}")
                for field in shape.fields:
                    if other := owners.get((verb, field.name)):
                        raise _clash(other, each.name, f'the field "{field.name}" of {verb}')
                    added[verb][field.name], owners[verb, field.name] = field, each.name
        check_fields = [field for each in self.rulesets for shape in each.check_fields for field in shape.fields]
        for spec in self.verbs.values():
            for field in (*(check_fields if spec.checks else ()), *((USING,) if spec.armed else ())):
                if field.name not in spec.shape.by_name:
                    added[spec.name].setdefault(field.name, field)
        return dict(added)


def _can_shadow(later: Named, earlier: Named) -> bool:
    """Two windows of one name could not be told apart in a log, nor two kinds of entity in the world."""
    is_fixed = (
        isinstance(earlier, SheetField)
        and earlier.of != ""
        and (earlier.of != "actor" or earlier.name in _NEVER_SHADOWED)
    )
    return later.owner != earlier.owner and not is_fixed and not isinstance(earlier, WindowSpec)


def _clash(first: str, second: str, what: str) -> RulesetError:
    if first == second:
        return RulesetError(f"the ruleset {first} declares {what} twice")
    return RulesetError(f"the rulesets {first} and {second} both claim {what}")


def is_same(first: object, second: object) -> bool:
    """Whether two rulesets declare one thing, as both do an event or a component of the toolkit's."""
    if isinstance(first, SheetField) and isinstance(second, SheetField):
        return first.component is not None and first.component is second.component
    return isinstance(first, EventSpec) and isinstance(second, EventSpec) and first.shape is second.shape


def into_games(rulesets: Sequence[Ruleset]) -> list[list[Ruleset]]:
    """Each game, followed by its add-ons. An add-on goes with the latest game that has what it needs."""
    games: list[list[Ruleset]] = []
    for place, each in enumerate(rulesets):
        _check_order(each, rulesets[:place])
        bases = [game for game in games if _builds_on(each, game)]
        has_turns = each.hooks.routine or each.hooks.spends_action
        if bases:
            bases[-1].append(each)
        elif has_turns or not games:
            games.append([each])
        else:
            games[-1].append(each)
    return games


def _builds_on(ruleset: Ruleset, game: Sequence[Ruleset]) -> bool:
    if named := {*ruleset.needs, *(name.partition(".")[0] for name, _, _ in ruleset.amendments)} - {ruleset.name}:
        return any(each.name in named for each in game)
    if ruleset.needs_turns:
        return any(each.hooks.spends_action for each in game)
    borrowed = set(_borrowed_names(ruleset))
    return any(spec.name in borrowed for each in game for spec in _words(each))


def _borrowed_names(ruleset: Ruleset) -> Iterator[str]:
    """The verbs, events and questions of other rulesets that it extends, handles or replaces."""
    own = {spec.name for spec in _words(ruleset)}
    subjects = (subject for subject, _ in (*ruleset.hooks.before, *ruleset.hooks.listen))
    named = [*(verb for verb, _ in ruleset.extensions), *(each for each in subjects if isinstance(each, str))]
    yield from (name for name in named if name not in own)
    yield from (spec.name for spec in _words(ruleset) if getattr(spec, "replaces", False))


def _words(ruleset: Ruleset) -> list[ActionSpec | EventSpec | QuestionSpec]:
    return [*ruleset.actions, *ruleset.events, *ruleset.questions]


def _check_order(ruleset: Ruleset, earlier: Sequence[Ruleset]) -> None:
    names = ["core", *(other.name for other in earlier)]
    if ruleset.name in names:
        raise RulesetError(f"the ruleset {ruleset.name} is used twice")
    for base in ruleset.needs:
        if base not in names:
            raise RulesetError(f'the ruleset {ruleset.name} needs {base}: put "use {base}" before it')
    if ruleset.needs_turns and not any(other.hooks.spends_action for other in earlier):
        raise RulesetError(f"the ruleset {ruleset.name} is an add-on: use a ruleset that has turns before it")
