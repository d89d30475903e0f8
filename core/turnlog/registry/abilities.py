"""The decorators by which a ruleset says what abilities can modify, respond to, do and ask about."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import attrs

from turnlog.registry import checks as check
from turnlog.registry.hooks import H, Registrar
from turnlog.registry.specs import Handler
from turnlog.schema import data
from turnlog.schema.markers import UNLISTED
from turnlog.schema.shape import shape_of

if TYPE_CHECKING:
    from turnlog.rules.abilities.game import AbilityRules

T = TypeVar("T", bound=type)


@attrs.frozen(eq=False)
class Topic:
    """Something that an ability can modify or respond to: a calculation, a roll, a moment or an event."""

    name: str
    facts: tuple[str, ...]
    """The names that an ability's expressions can read there."""
    roles: tuple[str, ...]
    """Those of the facts that name an actor. An ability is for the first, unless it says `as`."""
    help: str = ""
    options: Mapping[str, str] = attrs.field(factory=dict)
    """What a modifier can switch on, or a trigger can change, each with its meaning."""
    is_rolled: bool = False
    """Dice can be added to it."""
    text: str = ""
    """For a moment: the sentence that says what is at stake."""

    @classmethod
    def of(cls, name: str, facts: type[data.Data], about: str = "") -> "Topic":
        fields = [each for each in shape_of(facts, False).fields if UNLISTED not in each.markers]
        roles = [each.attribute for each in fields if each.kind.refers]
        roles.sort(key=lambda role: role != about)
        return cls(name, tuple(each.attribute for each in fields), tuple(roles), check.summary(facts))


@attrs.define
class AbilityHooks:
    tasks: dict[str, tuple[type[data.Task], Handler]] = attrs.Factory(dict)
    moments: dict[type, Topic] = attrs.Factory(dict)
    modifiable: dict[str, Topic] = attrs.Factory(dict)
    steps: dict[str, tuple[type[data.AbilityStep], Handler]] = attrs.Factory(dict)
    words: dict[str, Handler] = attrs.Factory(dict)
    library: list[Path] = attrs.Factory(list)
    rules: "AbilityRules | None" = None


def _nothing_follows(turn: object, moment: object) -> None:
    """For a moment that has no task of its name."""


class AbilityRegistrar(Registrar):
    def __init__(self) -> None:
        super().__init__()
        self.for_abilities = AbilityHooks()
        self.files: list[Path] = []

    def task(self, name: str) -> Callable[[H], H]:
        """`handler(turn, task)` does a Task, or goes on from a Moment. One that is waiting is stored by this name.

        A moment's task has the moment's own name.
        """

        def register(handler: H) -> H:
            (cls,) = check.subjects(self._checked(handler, "task"), data.Task)
            self.for_abilities.tasks[check.checked_name(name, "a task")] = cls, handler
            return handler

        return register

    def moment(
        self, name: str, text: str, *, about: str = "", changes: Mapping[str, str] | None = None
    ) -> Callable[[T], T]:
        """Lets abilities respond to a Moment. `text` says what is at stake, to someone who is asked.

        `about` is the field that names whose moment it is. `changes` has a sentence for each field that an ability
        may change, which can print {before} and {after}.
        """

        def register(cls: T) -> T:
            check.check_templates(cls.__name__, [text], shape_of(cls, False).names)
            topic = Topic.of(check.checked_name(name, "a moment"), cls, about)
            self.for_abilities.tasks[name] = cls, _nothing_follows
            self.for_abilities.moments[cls] = attrs.evolve(topic, text=text, options=changes or {})
            return cls

        return register

    def modifiable(
        self,
        name: str,
        facts: type[data.Data],
        help: str,
        *,
        about: str = "",
        options: Mapping[str, str] | None = None,
        rolled: bool = False,
    ) -> Topic:
        """Something that the game asks `modifiers` about itself. Any other calculation is modified for it."""
        topic = Topic.of(check.checked_name(name, "something to modify"), facts, about)
        topic = attrs.evolve(topic, help=help, options=options or {}, is_rolled=rolled)
        self.for_abilities.modifiable[name] = topic
        return topic

    def step(self, name: str) -> Callable[[H], H]:
        """`handler(turn, step, frame)` does an AbilityStep, whose first field is the key that marks it."""

        def register(handler: H) -> H:
            (cls,) = check.subjects(self._checked(handler, "step"), data.AbilityStep)
            self.for_abilities.steps[check.checked_name(name, "a step")] = cls, handler
            return handler

        return register

    def word(self, handler: H) -> H:
        """`handler(look, ...)`: a function for abilities' expressions. One of a single actor also reads as `A.name`."""
        self.for_abilities.words[handler.__name__.rstrip("_")] = self._checked(handler, "word")
        return handler

    def library(self, *paths: str | PathLike[str]) -> None:
        """TOML files of abilities, which `give` can take from. They are read when they are first needed."""
        self.for_abilities.library += map(Path, paths)
        self.files += map(Path, paths)

    def uses_abilities(self, rules: "AbilityRules") -> None:
        """Says how this game aims and pays for an ability, if the plain way will not do."""
        self.for_abilities.rules = rules
