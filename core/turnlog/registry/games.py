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
"""The field that the core adds to any game's `attack`."""


class GameNames:
    """The names of the core, one game and its add-ons. `clashes` lists each that two of them claim.

    `yielded` holds what gave way to a later claim, and is still reached as RULESET.NAME.
    """

    def __init__(self, rulesets: Sequence[Ruleset]) -> None:
        self.rulesets = tuple(rulesets)
        self.name = rulesets[1].name if len(rulesets) > 1 else ""
        self.clashes: list[str] = []
        self.yielded: list[object] = []
        self._yielding = {(each.name, name) for each in rulesets for name in each.yielding}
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

    def require_no_clash(self) -> None:
        if self.clashes:
            can_replace = any("the verb" in clash or "the question" in clash for clash in self.clashes)
            advice = ", so they cannot be used together (an add-on's author can say replaces=True)" * can_replace
            raise RulesetError(f"the rulesets {'; '.join(self.clashes)}{advice}")

    def _merged(self, what: str, declared: Iterable[Named]) -> dict[str, Named]:
        merged: dict[str, Named] = {}
        for spec in declared:
            other = merged.get(spec.name)
            if other is None or getattr(spec, "replaces", False) or is_same(other, spec):
                pass
            elif (other.owner, other.name) in self._yielding and other.owner != spec.owner:
                self.yielded.append(other)
            else:
                self.clashes.append(f'{other.owner} and {spec.owner} both claim the {what} "{spec.name}"')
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
                    base = self.verbs[verb]
                    in_verb = field.name in base.shape.by_name and (base.owner, field.name) not in self._yielding
                    if other := owners.get((verb, field.name), base.owner if in_verb else None):
                        self.clashes.append(f'{other} and {each.name} both claim the field "{field.name}" of {verb}')
                    added[verb][field.name], owners[verb, field.name] = field, each.name
        for spec in self.verbs.values():
            shapes = [shape for each in self.rulesets for shape in each.check_fields if spec.checks]
            extra = [field for shape in shapes for field in shape.fields] + [USING] * (spec.name == "attack")
            for field in (field for field in extra if field.name not in spec.shape.by_name):
                added[spec.name].setdefault(field.name, field)
        return dict(added)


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
        has_turns = "routine" in each.handlers or "spends_action" in each.handlers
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
        return any("spends_action" in each.handlers for each in game)
    borrowed = set(_borrowed_names(ruleset))
    return any(spec.name in borrowed for each in game for spec in _words(each))


def _borrowed_names(ruleset: Ruleset) -> Iterator[str]:
    """The verbs, events and questions of other rulesets that it extends, handles or replaces."""
    own = {spec.name for spec in _words(ruleset)}
    subjects = (subject for handlers in ruleset.handlers.values() for subject, _ in handlers)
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
    if ruleset.needs_turns and not any("spends_action" in other.handlers for other in earlier):
        raise RulesetError(f"the ruleset {ruleset.name} is an add-on: use a ruleset that has turns before it")
