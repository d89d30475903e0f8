"""A read-only look at a game: what questions, calculations, bots and scenes are given."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar

from turnlog.errors import InputError, PluginError
from turnlog.kernel import vocabulary as core
from turnlog.kernel.vitals import health_of, is_personal
from turnlog.registry.calculations import Calculation
from turnlog.registry.specs import Rule
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction, Event, Fields, Options, Window, plain
from turnlog.schema.names import NameIndex, fold, nearest, row_key, script_name
from turnlog.state.characters import (
    IN_GROUP,
    NAMED,
    WITH_ABILITIES,
    Arm,
    Effect,
    Effects,
    Given,
    Grouped,
    Inventory,
    Private,
    in_force,
    sheet_key,
)
from turnlog.state.rows import (
    SCENE_ONLY,
    FightState,
    Helpless,
    OpenWindow,
    SideSpelling,
    Standing,
    Template,
    open_scenes,
    stack_for,
    template_named,
    whereabouts,
)
from turnlog.state.secrets import Concealed, LastSeen, concealment, has_unseen_changes, may_be_suggested
from turnlog.state.world import NO_ROWS, Entity, World, defaults_of

if TYPE_CHECKING:
    from turnlog.kernel.trying import After

OptionsT = TypeVar("OptionsT", bound=Options)
F = TypeVar("F", bound=Fields)
W = TypeVar("W", bound=Window)


class Refused(Exception):
    """Raised by `require` and `refuse`, and caught by the reducer."""

    def __init__(self, rule: Rule, template: str | None, details: Mapping[str, Any]) -> None:
        self.rule, self.template = rule, template
        self.details = {script_name(name): plain(value) for name, value in details.items()}


class RefusedAction(NamedTuple):
    """An action, with the Refusal that it met."""

    action: AnyAction
    refusal: Any


class Look:
    """`world` is the state. `viewer` is the player whose view of it this is, or None for the GM."""

    viewer: str | None = None
    refused: RefusedAction | None = None
    """For a scene handler: what the record that is being drawn tried, if it was refused."""
    trials = 0
    """How many actions were tried to reach this look."""
    _adjusting = False
    notes: list[tuple[Event, Rule]] | None = None

    def __init__(self, stack: Stack, world: World, viewer: str | None = None) -> None:
        self.stack, self.world, self.viewer = stack, world, viewer

    @property
    def revises(self) -> bool:
        """Whether anything could change a calculation's result."""
        if self._adjusting or self.stack.book.amendments:
            return True
        tables = self.world.tables
        if Inventory in tables and self.world.filed(WITH_ABILITIES):
            return True
        return Effects in tables and self.world.derived(Effects, _any_that_bear)

    @property
    def has_abilities(self) -> bool:
        """A quick test that anyone here might have one."""
        world = self.world
        if world.tables.get(Effects) or self.stack.ability_rules.has_own_verbs:
            return True
        return Inventory in world.tables and world.buckets(WITH_ABILITIES) > 0

    @property
    def scene(self) -> str | None:
        """The name of the scene that this is a look at, or None outside scenes."""
        return self.world.scene or None

    def scenes(self) -> list[str]:
        """Those that are open, the latest last."""
        return [scene.name for scene in open_scenes(self.world)]

    def scene_of(self, actor: str) -> str | None:
        return whereabouts(self.world, actor).scene or None

    def at(self, scene: str | None) -> "Look":
        """A look at an open scene, or with None at the world outside them, under the rules that hold there."""
        world = self.world.at(scene or "")
        return Look(stack_for(self.stack, world), world, self.viewer)

    def options(self, cls: type[OptionsT]) -> OptionsT:
        chosen: OptionsT = self.stack.book.options[cls]
        return chosen

    def fields(self, cls: type[F]) -> F:
        """The fields that `Ruleset.extend` added to the action being decided. Outside one, their defaults."""
        return defaults_of(cls)

    def actors(self) -> list[str]:
        """Those still in play, in order of adding."""
        return list(self.world.derived(Standing, _in_play))

    def opponents(self, actor: str) -> list[str]:
        """Those in play on other sides, in order of adding."""
        side = self.side(actor)
        return [name for name, other in self.world.derived(Standing, _in_play).items() if other != side]

    def side(self, actor: str) -> str:
        return self.world.get(Standing, actor).side

    def side_named(self, typed: str) -> str:
        """A side's name as it was first typed."""
        spelling = self.world.home.find(SideSpelling, row_key(fold(typed)))
        return spelling.side if spelling else typed

    def in_play(self, actor: str) -> bool:
        """False for an actor who is out or was removed."""
        standings = self.world.tables.get(Standing, NO_ROWS)
        return actor in standings and not standings[actor].out

    def is_down(self, actor: str) -> bool:
        """Whether the actor is alive but helpless. They may be out of the fight, or still have turns."""
        rows = self.world.tables.get(Helpless, NO_ROWS)
        return actor in rows and rows[actor].down

    def effects(self, actor: str) -> tuple[Effect, ...]:
        rows = self.world.tables.get(Effects, NO_ROWS)
        active: tuple[Effect, ...] = rows[actor].active if actor in rows else ()
        return active

    def effect(self, actor: str, name: str) -> Effect | None:
        effects = self.effects(actor)
        return next((each for each in effects if fold(each.name) == fold(name)), None) if effects else None

    def bearers_of(self, name: str) -> list[tuple[str, Effect]]:
        """Everyone here who is under an effect of this name, with the effect: once for each source."""
        bearers = self.world.lookup(NAMED, fold(name))
        return [(bearer, each) for bearer in bearers for each in self.effects(bearer) if fold(each.name) == fold(name)]

    def counter(self, actor: str, name: str) -> int | None:
        """What is left of a counter, or None if the actor has none of that name."""
        counter = self.world.get(Inventory, actor).counter(name)
        return counter.left if counter else None

    def arms(self, actor: str) -> list[Arm]:
        """Those that the actor can pay for now."""
        arms = self.world.get(Inventory, actor).arms
        return [
            arm
            for arm in arms
            if not arm.costs or all((self.counter(actor, name) or 0) >= n for name, n in arm.costs.items())
        ]

    def arm(self, actor: str, name: str) -> Arm:
        """Refuses if the actor has none of that name."""
        kit = self.world.get(Inventory, actor)
        if not (arm := kit.arm(name)):
            template = '{actor} has no arm named "{name}"{arms?; they have {arms:list}}'
            names = tuple(each.name for each in kit.arms)
            self.refuse(core.ARM, template, actor=actor, name=name, arms=names)
        return arm

    def armament(self, arm: Arm) -> Any:
        """An arm as this game's `rules.arms` class."""
        return arm.read_by(self.stack, _as_the_games_class)

    def template(self, name: str) -> dict[str, Any]:
        """What a template states, by the bare name of each field. Empty if there is none of that name."""
        template = template_named(self.world, name)
        return {field.rpartition(".")[2]: value for field, value in template.stats.items()} if template else {}

    def was_given(self, actor: str, field: str) -> bool:
        """Whether `add`, `set` or a template stated this field, as against leaving it at its default."""
        return any(name.rpartition(".")[2] == field for name in self.world.get(Given, actor).stats)

    def health(self, actor: str) -> tuple[int, int] | None:
        """What is left and what is full, if the game says what health is and the viewer may know."""
        withheld = self.is_private(actor)
        return health_of(self, actor, self.stack.health) if self.stack.health and not withheld else None

    def health_in_words(self, actor: str) -> str:
        """Such as "12/30", or the word that this viewer has for a private actor's. Empty if there is no health."""
        if self.is_private(actor):
            return self.world.get(Private, actor).word
        return "{}/{}".format(*health) if (health := self.health(actor)) else ""

    def group_of(self, actor: str) -> list[str]:
        """Those who were added by the same line, or the actor alone."""
        grouped = self.world.find(Grouped, actor)
        return self.world.lookup(IN_GROUP, fold(grouped.group)) if grouped else [actor]

    def is_private(self, actor: str) -> bool:
        """Whether this view has stand-ins for the actor's numbers."""
        private = self.world.find(Private, actor)
        return private is not None and private.withheld

    def is_hidden(self, name: str) -> bool:
        """Whether an entity is hidden from other sides. In a player's view, no one is."""
        return concealment(self.world, name) is not None

    def is_secret_from(self, actor: str, other: str) -> bool:
        """Whether `other` is hidden from the actor, or has done something in secret that they have not seen."""
        tables = self.world.home.tables
        if Concealed not in tables and LastSeen not in tables:
            return False
        hidden = concealment(self.world, other)
        return (hidden is not None and hidden.side != self.side(actor)) or has_unseen_changes(self.world, other, actor)

    def members_of(self, name: str) -> list[str]:
        """The actors whom an entity's sheet names, such as the members of an expedition."""
        found: list[str] = []

        def note(member: str, kinds: tuple[str, ...]) -> str:
            if self.world.kind_of(member) == "actor":
                found.append(member)
            return member

        for line in self.stack.sheet(self.world.kind_of(name) or "").values():
            if line.component and line.field.kind.refers and (row := self.world.find(line.component, name)):
                line.field.kind.rename(getattr(row, line.field.attribute), note)
        return list(dict.fromkeys(found))

    def fight_rules(self) -> list[str]:
        """The games in use that a fight can be played under."""
        return [name for name, game in self.stack.games.items() if game.contest and game.routine]

    @property
    def ended(self) -> bool:
        return self.world.get(FightState).ended

    @property
    def winner(self) -> str | None:
        return self.world.get(FightState).winner

    def window(self, cls: type[W]) -> W | None:
        """The innermost open reaction window, if it is of this class. With `Window`, whichever is open."""
        row = self.open_window_row()
        shape = self.stack.windows[row.kind].shape if row else None
        window: W | None = shape.build(row.values) if row and shape and issubclass(shape.cls, cls) else None
        return window

    def open_window_row(self) -> OpenWindow | None:
        rows = self.world.tables.get(OpenWindow)
        return rows.get(row_key(len(rows))) if rows else None

    def sheet(self, name: str, *, as_stored: bool = False) -> dict[str, Any]:
        """An entity's stats, state and readouts by their script names; for "", the world's own."""
        values = {}
        for field, line in self.stack.sheet(self.world.kind_of(name) or "").items():
            is_own = line.owner in self.stack.owners
            if line.readout and is_own:
                values[field] = plain(line.readout(self, name))
            elif line.component and not (self.viewer is not None and line.secret):
                row = self.world.get(line.component, name) if line.of in ("actor", "") else None
                if row := row or self.world.find(line.component, name):
                    value = getattr(row, line.field.attribute)
                    if value != line.field.default or not (line.optional or (not line.lasts and not is_own)):
                        values[field] = plain(value)
        if self.stack.standing and not as_stored and self.world.kind_of(name) == "actor":
            quiet = Look(self.stack, self.world, self.viewer)
            values |= {stat: stands(quiet, name) for stat, stands in self.stack.standing.items() if stat in values}
        kit = self.world.get(Inventory, name)
        extras: dict[str, Any] = {**{sheet_key(each.name): each.left for each in kit.counters}, **kit.notes}
        extras |= {"arms": tuple(each.name for each in kit.arms), "effects": tuple(e.name for e in self.effects(name))}
        extras["abilities"] = tuple(name for name, _ in kit.abilities)
        values |= {field: value for field, value in extras.items() if value != () and field not in values}
        return self._as_others_see(name, values) if self.is_private(name) else values

    def _as_others_see(self, actor: str, sheet: dict[str, Any]) -> dict[str, Any]:
        lines, health = self.stack.sheet("actor"), self.stack.health
        shown = {
            name: value
            for name, value in sheet.items()
            if name not in lines or not is_personal(self.stack, lines[name])
        }
        return shown | ({health.field: self.world.get(Private, actor).word} if health else {})

    def require(self, holds: object, rule: Rule, template: str | None = None, /, **details: Any) -> None:
        """Refuses unless `holds`. `details` fill the rule's refusal template, or the one given here."""
        if not holds:
            raise Refused(rule, template, details)

    def refuse(self, rule: Rule, template: str | None = None, /, **details: Any) -> NoReturn:
        """Refuses in a way that no waiver lifts, because going on would make no sense."""
        raise Refused(rule, template, details)

    def allows(self, action: AnyAction) -> bool:
        """Whether the action would be accepted now. It is tried on a copy, with throwaway dice."""
        return self.stack.book.procedure.allows(self, action)

    def after(
        self, action: AnyAction, dice: Sequence[int] | Mapping[str, Sequence[int]] | None = None, *, seed: int = 0
    ) -> "After":
        """Tries an action on a copy, and gives an `After`: the `look` that follows, its `events`, and any refusal.

        `dice` are faces for the main roll, or for each roll by name. The rest come from `seed`, never the log's key.
        """
        return self.stack.book.procedure.after(self, action, dice, seed)

    def resolve(self, typed: str, kinds: tuple[str, ...] = ("actor",)) -> str:
        """The entity that a typed name means, or a refusal under `core.name`."""
        if "template" in kinds and not (kinds[0] == "actor" and self.world.named(typed)):
            return self._template(typed, any_scene=kinds[0] != "actor")
        kind = self.world.kind_of(typed)
        name = typed if kind else self.world.named(typed)
        if self.world.shared.scenes:
            self._require_here(name, typed)
        if name and (not kinds or (kind or self.world.kind_of(name)) in kinds):
            return name
        wanted = " or ".join(kinds) or "one"
        if name:
            told = "{name} is not the name of any {kinds}, but of this {kind}"
            raise Refused(core.NAME, told, {"name": name, "kinds": wanted, "kind": self.world.kind_of(name)})
        if template := template_named(self.world, typed):
            told = '{name} is a template, and not in play; "template {name} like={name} STAT=VALUE" changes it'
            raise Refused(core.NAME, told, {"name": template.name, "nearest": None})
        near = self.world.derived(Entity, NameIndex).around(typed)
        known = (name for name in near if not kinds or self.world.kind_of(name) in kinds)
        guess = nearest(typed, filter(self._may_suggest, known))
        raise Refused(core.NAME, None, {"name": typed, "kinds": wanted, "nearest": guess})

    def claim(self, name: str) -> None:
        """Refuses under `core.name` if a name that is being given is already taken."""
        if taken := self.world.named(name):
            raise name_is_taken(taken, self.world.kind_of(taken) or "")

    def revise(
        self, calculation: Calculation[..., Any], value: Any, arguments: tuple[Any, ...], terms: list[Any] | None
    ) -> Any:
        """A calculation's value after house rules and effects. Each adds to `terms`, where the caller shows those."""
        for rule, amend in self.stack.book.amendments.get(calculation.id, ()):
            amended = amend(self, value, *arguments)
            if amended != value:
                by = rule.id.partition(".")[0]
                if calculation.adjustable and not isinstance(amended, int | Fraction):
                    raise PluginError(
                        f"the ruleset {by} amends {calculation.id} to {amended!r}; it must return an int or a Fraction"
                    )
                event = core.Amended(calculation.id, by, about(arguments), plain(value), plain(amended))
                self.note(event, rule, calculation.secret)
                if terms is not None:
                    terms.append((by, amended - value))
                value = amended
        if not calculation.adjustable:
            return value
        if Effects in self.world.tables and self.world.derived(Effects, _any_shift):
            value = self._shifted(calculation, value, arguments, terms)
        return self.stack.book.procedure.modify(self, calculation, value, arguments, terms)

    def _shifted(
        self, calculation: Calculation[..., Any], value: Any, arguments: tuple[Any, ...], terms: list[Any] | None
    ) -> Any:
        bearer = next((each for each in about(arguments) if self.world.kind_of(each) == "actor"), "")
        for effect in in_force(self.effects(bearer)):
            if change := effect.shifts.get(calculation.name, 0) + effect.shifts.get(calculation.id, 0):
                before, value = value, value + exact(change)
                if terms is None:
                    shifted = core.Shifted(calculation.id, effect.name, bearer, Fraction(change), before, value)
                    self.note(shifted, core.EFFECT, calculation.secret)
                else:
                    terms.append((effect.name, exact(change)))
        return value

    def note(self, event: Event, rule: Rule, secret: bool = False) -> None:
        """Puts a piece of working on the record or in the answer, once."""
        if self.notes is not None and not (secret and self.viewer) and (event, rule) not in self.notes:
            self.notes.append((event, rule))

    def _require_here(self, name: str | None, typed: str) -> None:
        world = self.world
        if name and world.scene:
            return
        if (name := name or world.home.named(typed)) and (there := whereabouts(world, name)) is not world:
            raise Refused(core.SCENE, None, {"name": name, "there": there.scene, "here": world.scene})

    def _template(self, typed: str, any_scene: bool) -> str:
        home = self.world.home
        if template := template_named(home, typed):
            return template.name
        if any_scene and (name := home.named(typed)) and home.kind_of(name) in ("actor", SCENE_ONLY):
            return name
        games = self.stack.games.values()
        stock = {fold(name): name for game in games for name in game.ability_rules.creatures()}
        if fold(typed) in stock:
            return stock[fold(typed)]
        templates = [each.name for each in home.all(Template).values()]
        forms = [name for key, name in stock.items() if key.startswith(f"{fold(typed)},")]
        if guess := nearest(typed, templates) or next(iter(forms), None) or nearest(typed, stock.values(), 0.75):
            raise Refused(core.NAME, None, {"name": typed, "kinds": "template or actor", "nearest": guess})
        return self.resolve(typed)

    def _may_suggest(self, name: str) -> bool:
        return may_be_suggested(self.world, name, None)


def exact(number: Fraction | int) -> Fraction | int:
    return int(number) if number.denominator == 1 else number


def name_is_taken(name: str, kind: str) -> Refused:
    article = "an" if kind.startswith(tuple("aeio")) else "a"
    return Refused(core.NAME, f"there is already {article} {{kind}} named {{name}}", {"name": name, "kind": kind})


def about(arguments: tuple[Any, ...]) -> tuple[str, ...]:
    return tuple(argument for argument in arguments if isinstance(argument, str))


def _any_shift(rows: dict[str, Effects]) -> bool:
    return any(effect.shifts for row in rows.values() for effect in row.active)


def _any_that_bear(rows: dict[str, Effects]) -> bool:
    return any(effect.shifts or effect.does for row in rows.values() for effect in row.active)


def _in_play(standings: dict[str, Standing]) -> dict[str, str]:
    return {name: standing.side for name, standing in standings.items() if not standing.out}


def _as_the_games_class(stack: Stack, arm: Arm) -> Any:
    """Values that only another game can read are left out."""
    assert stack.arm_shape is not None
    values = {}
    for name, value in arm.values.items():
        with suppress(InputError, KeyError):
            field = stack.arm_shape.by_name[name.removeprefix(f"{stack.name}.")]
            values[field.attribute] = field.coerce(value)
    return stack.arm_shape.cls(**values)
