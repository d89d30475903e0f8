"""A read-only look at a game: what questions, calculations, bots and scenes are given."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from turnlog.engine.audience import may_be_suggested
from turnlog.engine.core import vocabulary as core
from turnlog.engine.errors import PluginError
from turnlog.engine.fields.data import AnyAction, Component, Event, Fields, Options, Window, plain
from turnlog.engine.names import Lexicon, fold, nearest, script_name
from turnlog.engine.specs import Rule
from turnlog.engine.stack import Stack
from turnlog.engine.world import Entity, World

if TYPE_CHECKING:
    from turnlog.engine.calculations import Calculation

OptionsT = TypeVar("OptionsT", bound=Options)
F = TypeVar("F", bound=Fields)
W = TypeVar("W", bound=Window)


class Refused(Exception):
    """Raised by `require` and `refuse`, and caught by the reducer."""

    def __init__(self, rule: Rule, template: str | None, details: Mapping[str, Any]) -> None:
        self.rule, self.template = rule, template
        self.details = {script_name(name): plain(value) for name, value in details.items()}


class OpenWindow(Component):
    """One row for each open reaction window, keyed by its depth."""

    overt = True
    kind: str
    values: Mapping[str, Any]
    opener: str | None
    ticket: int
    awaiting: tuple[str, ...]
    until_first: bool
    answers: tuple[tuple[str, str], ...] = ()


def depth_key(depth: int) -> str:
    return f"\n{depth}"


class Look:
    """`world` is the state. `viewer` is the player whose view of it this is, or None for the GM."""

    viewer: str | None = None
    notes: list[tuple[Event, Rule]] | None = None

    def __init__(self, stack: Stack, world: World, viewer: str | None = None) -> None:
        self.stack, self.world, self.viewer = stack, world, viewer
        self.revises = bool(stack.amendments)

    def options(self, cls: type[OptionsT]) -> OptionsT:
        chosen: OptionsT = self.stack.options[cls]
        return chosen

    def fields(self, cls: type[F]) -> F:
        """The fields that `Ruleset.extend` added to the action being decided. Outside one, their defaults."""
        return cls()

    def actors(self) -> list[str]:
        """Those still in play, in order of adding."""
        return list(self.world.derived(core.Standing, _in_play))

    def opponents(self, actor: str) -> list[str]:
        """Those in play on other sides, in order of adding."""
        side = self.side(actor)
        return [name for name, other in self.world.derived(core.Standing, _in_play).items() if other != side]

    def side(self, actor: str) -> str:
        return self.world.get(core.Standing, actor).side

    def side_named(self, typed: str) -> str:
        """A side's name as it was first typed."""
        spelling = self.world.find(core.SideSpelling, f"\n{fold(typed)}")
        return spelling.side if spelling else typed

    def in_play(self, actor: str) -> bool:
        """False for an actor who is out or was removed."""
        standing = self.world.find(core.Standing, actor)
        return standing is not None and not standing.out

    @property
    def ended(self) -> bool:
        return self.world.get(core.Contest).ended

    @property
    def winner(self) -> str | None:
        return self.world.get(core.Contest).winner

    def window(self, cls: type[W]) -> W | None:
        """The innermost open reaction window, if it is of this class."""
        row = self.open_window_row()
        spec = self.stack.window_of[cls]
        window: W | None = spec.shape.build(row.values) if row and row.kind == spec.name else None
        return window

    def open_window_row(self) -> OpenWindow | None:
        rows = self.world.tables.get(OpenWindow)
        return rows.get(depth_key(len(rows))) if rows else None

    def sheet(self, name: str) -> dict[str, Any]:
        """An entity's stats, state and readouts by their script names; for "", the world's own."""
        lines = self.stack.sheets.get(self.world.kind_of(name) or "", {})
        values = {}
        for field, line in lines.items():
            if line.readout:
                values[field] = plain(line.readout(self, name))
            elif line.component and not (self.viewer is not None and (line.field.secret or line.component.gm_only)):
                row = self.world.get(line.component, name) if line.of in ("actor", "") else None
                if row := row or self.world.find(line.component, name):
                    values[field] = plain(getattr(row, line.field.attribute))
        return values

    def require(self, holds: object, rule: Rule, template: str | None = None, /, **details: Any) -> None:
        """Refuses unless `holds`. `details` fill the rule's refusal template, or the one given here."""
        if not holds:
            raise Refused(rule, template, details)

    def refuse(self, rule: Rule, template: str | None = None, /, **details: Any) -> NoReturn:
        """Refuses in a way that no waiver lifts, because going on would make no sense."""
        raise Refused(rule, template, details)

    def allows(self, action: AnyAction) -> bool:
        """Whether the action would be accepted now. It is tried on throwaway dice and undone."""
        from turnlog.engine.reducer import would_accept

        return would_accept(self.stack, self.world, action)

    def resolve(self, typed: str, kinds: tuple[str, ...] = ("actor",)) -> str:
        """The entity that a typed name means, or a refusal under `core.name`."""
        kind = self.world.kind_of(typed)
        name = typed if kind else self.world.named(typed)
        if name and (not kinds or (kind or self.world.kind_of(name)) in kinds):
            return name
        wanted = " or ".join(kinds) or "one"
        if name:
            template = "{name} is not the name of any {kinds}, but of this {kind}"
            raise Refused(core.NAME, template, {"name": name, "kinds": wanted, "kind": self.world.kind_of(name)})
        near = self.world.derived(Entity, Lexicon).around(typed)
        known = (name for name in near if not kinds or self.world.kind_of(name) in kinds)
        guess = nearest(typed, filter(self._may_suggest, known))
        raise Refused(core.NAME, None, {"name": typed, "kinds": wanted, "nearest": guess})

    def claim(self, name: str) -> None:
        """Refuses under `core.name` if a name that is being given is already taken."""
        if taken := self.world.named(name):
            raise name_is_taken(taken, self.world.kind_of(taken) or "")

    def revise(self, calculation: "Calculation[..., Any]", value: Any, arguments: tuple[Any, ...]) -> Any:
        for rule, amend in self.stack.amendments.get(calculation.id, ()):
            amended = amend(self, value, *arguments)
            if amended != value:
                by = rule.id.partition(".")[0]
                if calculation.adjustable and not isinstance(amended, int | Fraction):
                    raise PluginError(
                        f"the ruleset {by} amends {calculation.id} to {amended!r}; it must return an int or a Fraction"
                    )
                event = core.Amended(calculation.id, by, about(arguments), plain(value), plain(amended))
                self._note(event, rule, calculation.secret)
                value = amended
        return value

    def _note(self, event: Event, rule: Rule, secret: bool) -> None:
        if self.notes is not None and not (secret and self.viewer) and (event, rule) not in self.notes:
            self.notes.append((event, rule))

    def _may_suggest(self, name: str) -> bool:
        return may_be_suggested(self.world, name, None)


def name_is_taken(name: str, kind: str) -> Refused:
    article = "an" if kind.startswith(tuple("aeio")) else "a"
    return Refused(core.NAME, f"there is already {article} {{kind}} named {{name}}", {"name": name, "kind": kind})


def about(arguments: tuple[Any, ...]) -> tuple[str, ...]:
    return tuple(argument for argument in arguments if isinstance(argument, str))


def _in_play(standings: dict[str, core.Standing]) -> dict[str, str]:
    return {name: standing.side for name, standing in standings.items() if not standing.out}
