"""How a game aims and pays for abilities. This is the plain way, which a ruleset may subclass."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ABILITY, rules
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.expressions import Values
from turnlog.rules.abilities.frames import Frame, frame_for
from turnlog.rules.abilities.holding import Held
from turnlog.rules.abilities.model import Ability
from turnlog.rules.abilities.reading import ability_from, source_of
from turnlog.rules.abilities.vocabulary import vocabulary
from turnlog.rules.effects import repeat_save, start_effect
from turnlog.schema.data import Data, Event, Moment, Window
from turnlog.schema.markers import FreeText, Name, Unlisted
from turnlog.schema.names import fold
from turnlog.state.characters import Effect, Inventory, Zone


class Details(Data):
    """The keys that a game adds to an ability. Here there are none."""


class Usage(NamedTuple):
    """One use of an ability, as it was declared."""

    held: Held
    on: tuple[str, ...] = ()
    at: tuple[int, int] | None = None
    level: int | None = None
    choice: str | None = None
    amount: int | None = None
    facts: Values = MappingProxyType({})
    """Those of the moment that it answers."""
    is_free: bool = False
    """Another ability's step uses it, so it takes no action."""
    is_aimed: bool = False
    """A trigger chose its targets, so they need no checking."""
    line: Values = MappingProxyType({})
    """Any other fields of a game's own verb."""


class StockCreature(NamedTuple):
    """A sheet that comes with a game, for `like=`. Its stats are keyed RULESET.FIELD."""

    side: str | None
    stats: Mapping[str, Any]
    kit: Inventory
    text: str = ""
    """As it is written."""


@rules.window("choice", "{about}", answers=["use"])
class Choice(Window):
    """Someone may use an ability at a moment, which is kept here meanwhile."""

    is_discreet: ClassVar[bool] = True
    chooser: Name
    about: FreeText
    concerns: tuple[Name, ...]
    moment: Unlisted[tuple[Any, ...]]
    done: Unlisted[tuple[str, ...]] = ()
    """The triggers that have had their chance at it."""


@rules.event("ability-used", "{actor} uses {name}{targets? on {targets:list}}.")
class AbilityUsed(Event):
    actor: Name
    name: str
    targets: tuple[Name, ...]


class AbilityRules:
    details: type[Data] = Details
    variables: tuple[str, ...] = ()
    """Those that this game gives to any ability's expressions."""
    kept_by_any_effect: frozenset[str] = frozenset()
    """If an ability has one of these values, its effects remember them all, even those that do nothing themselves."""
    has_own_verbs = False
    """The game offers abilities through verbs of its own, and may read some from the sheet."""

    def check(self, ability: Ability) -> None:
        """Raises InputError for a definition that this game could make no sense of."""
        if isinstance(ability.basics.takes, str) and ability.basics.takes not in ("action", "nothing"):
            raise InputError('takes is "action", "nothing", or a cost in the game\'s own units')

    def takes_time(self, ability: Ability) -> bool:
        takes = ability.basics.takes
        return not ability.is_a_reaction if takes is None else takes not in ("nothing", 0)

    def costs_something(self, ability: Ability) -> bool:
        """Beside its counters."""
        return self.takes_time(ability)

    def can_pay(self, look: Look, held: Held) -> bool:
        """Whether they have what it costs now, beside its counters."""
        return not look.is_down(held.bearer)

    def pay(self, turn: Turn, usage: Usage, frame: Frame) -> Frame:
        """Spends that, or refuses. It returns the frame, with any values that depend on what was paid."""
        ability = usage.held.ability
        if usage.level is not None:
            turn.refuse(ABILITY, "{name} has no levels", name=ability.name)
        if not usage.is_free and self.takes_time(ability):
            takes = ability.basics.takes
            turn.spend_action(frame.actor, takes if isinstance(takes, int) else None)
        return frame

    def begin(self, turn: Turn, usage: Usage, frame: Frame) -> None:
        """Checks whom it is aimed at, says that it is used, and asks for its steps."""
        ability, values = usage.held.ability, frame.variables(turn)
        basics, details = ability.basics, {"name": ability.name, "actor": frame.actor}
        if not usage.is_aimed:
            most = basics.targets.whole(turn, values) if basics.targets else int(bool(basics.range))
            if basics.area:
                turn.require_of_players(len(usage.on) <= 1, ABILITY, "the GM says whom {name} catches", **details)
            else:
                template = "{name} {most?can have {most:target/targets} at most|takes no target}"
                turn.require(
                    len(usage.on) <= most or usage.on == (frame.actor,), ABILITY, template, most=most, **details
                )
            for target in usage.on if basics.range else ():
                self._require_in_range(turn, frame, target)
        turn.emit(AbilityUsed(frame.actor, ability.name, usage.on), ABILITY)
        turn.then(frame.but(targets=usage.on or (frame.actor,)))

    def _require_in_range(self, turn: Turn, frame: Frame, target: str) -> None:
        ability = frame.ability(turn)
        assert ability.basics.range is not None
        limit, gap = (
            ability.basics.range.whole(turn, frame.variables(turn)),
            distance(turn, ability.game, frame.actor, target),
        )
        template = "{target} is {gap} from {actor}, and {name} reaches {limit}"
        turn.require(
            gap <= limit, ABILITY, template, target=target, gap=gap, actor=frame.actor, name=ability.name, limit=limit
        )

    def window(self, look: Look, moment: Moment, offered: Sequence[Ability]) -> type[Choice]:
        return Choice

    def holds(self, look: Look, bearer: str, zone: Zone, actor: str) -> bool:
        """Whether an actor is in an area."""
        return bool(distance(look, look.stack, bearer, actor) <= max(zone.shape.values()))

    def affect(self, turn: Turn, frame: Frame, target: str, effect: Effect) -> bool:
        """Starts an effect, and says whether it took."""
        start_effect(turn, target, effect, ABILITY)
        return True

    def after(self, turn: Turn, bearer: str, effect: Effect) -> None:
        """Asks for the steps that follow the end of an effect."""
        ability = ability_from(turn.stack, effect.does)
        if ability.basics.after and ability.game is turn.stack:
            frame = frame_for(Held(ability, bearer, effect), ability.basics.after, (bearer,), {})
            turn.then(frame.but(values={**frame.values, "concentration": ""}))

    def repeat_save(self, turn: Turn, bearer: str, effect: Effect) -> None:
        repeat_save(turn, bearer, effect)

    def offers(self, look: Look, held: Held) -> Iterable[tuple[str, ...]]:
        """The lists of targets that are worth trying it on."""
        basics = held.ability.basics
        return [(each,) for each in look.actors()] if basics.targets or basics.range else [()]

    def built_in(self, look: Look, game: Stack, actor: str) -> tuple[tuple[str, str], ...]:
        """The abilities that follow from an actor's sheet, each as its name and its definition."""
        return ()

    def condition(self, game: Stack, name: str) -> str:
        """The definition of the library's condition of this name, if there is one."""
        table = vocabulary(game).library.table(name)
        return source_of(game, fold(name), table) if table and table.get("kind") == "condition" else ""

    def names(self, game: Stack) -> Iterable[str]:
        """Of all the abilities and counters that the game may give, so that a script can mention them."""
        return vocabulary(game).library.names()

    def commanded_by(self, look: Look, actor: str) -> Iterable[str]:
        """Those whom an actor's player plays too, such as creatures that they have summoned."""
        return ()

    def conditions(self) -> Collection[str]:
        """The effects that a GM is offered by name."""
        return ()

    def creatures(self) -> Collection[str]:
        return ()

    def creature(self, game: Stack, name: str) -> StockCreature:
        raise LookupError(name)

    def usual_side(self, stats: Mapping[str, Any]) -> str | None:
        """That of someone who is added with these stats and no side."""
        return None


def distance(look: Look, game: Stack, first: str, second: str) -> Any:
    """By the game's word for it. In a game that has none, everyone is in range."""
    measure = vocabulary(game).words.get("distance")
    return measure(look, first, second) if measure else 0


rules.uses_abilities(AbilityRules())
