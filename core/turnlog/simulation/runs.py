"""One run of a scenario, and what is measured of it and of its scenes."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from turnlog.bots.driver import is_walkover
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look
from turnlog.kernel.vocabulary import InScene
from turnlog.registry.specs import Handler, Rule, SheetField
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.rules.scenes import SceneClosed
from turnlog.schema.data import Event
from turnlog.schema.kinds import Choice
from turnlog.session.game import Game
from turnlog.simulation.stakes import Toll
from turnlog.state.characters import Inventory
from turnlog.state.rows import Away
from turnlog.state.world import Entity, World
from turnlog.visibility.audience import is_decoy

Number = int | Fraction


class SceneResult(NamedTuple):
    name: str
    winner: str | None
    sides: tuple[str, ...]
    figures: Mapping[str, Number]
    attrition: Mapping[tuple[str, str], Number]
    """By side and field: how much the side's total changed. `out` counts those who fell."""


class Run(NamedTuple):
    """How one run went. It is a stalemate if it has neither a winner nor an error."""

    number: int
    winner: str | None
    actions: int
    error: str | None
    figures: Mapping[str, Number]
    actors: Mapping[tuple[str, str], Number]
    """Figures by actor and name."""
    scenes: tuple[SceneResult, ...] = ()
    refused: tuple[tuple[int, str], ...] = ()
    """The script's own lines that the rules refused in this run but may allow in another, and why."""
    came_up: tuple[str, ...] = ()
    """Those of the events that were asked about that happened."""
    kinds: tuple[tuple[str, str], ...] = ()
    """Each thing in `actors` that is not an actor, with what it is."""
    toll: Toll = Toll()


def events_so_far(game: Game) -> dict[str, list[Event]]:
    """Those that still stand, by the open scene that they happened in, with "" for outside scenes."""
    found: dict[str, list[Event]] = {"": []}
    for first, last in reversed(list(game.log.lineage(len(game.log)))):
        for record in game.log.records(first, last):
            here = ""
            for _, event, audience in game.replayer.events(record):
                if type(event) is InScene:
                    here = event.scene
                elif type(event) is SceneClosed:
                    found.pop(event.name, None)
                elif not is_decoy(audience):
                    found.setdefault(here, []).append(event)
    return found


class Observer:
    """Watches a run's rulings, and sorts their events by scene."""

    def __init__(self, stack: Stack, world: World, so_far: Mapping[str, list[Event]]) -> None:
        self.home = Look(stack, world.home)
        self.events = list(so_far[""])
        """Those outside scenes."""
        self.everything: list[tuple[Event, Rule]] = []
        self.results: list[SceneResult] = []
        self.dealt: Counter[str] = Counter()
        """The damage that each actor has done, in a game that says which event tells of it."""
        self._blows = {game.health.told_by for game in stack.games.values() if game.health} - {None}
        self.ends_in_scene = False
        """Whether the last thing that bots played was a scene."""
        self._open = {name: _Watched(self.home.at(name), so_far.get(name, [])) for name in world.shared.scenes}

    def before(self) -> None:
        for name in self.home.world.shared.scenes:
            if name not in self._open:
                self._open[name] = _Watched(self.home.at(name), [])
            self._open[name].note_sheets()

    def after(self, decision: Decision) -> None:
        events = self.events
        self.everything += [(event, rule) for event, rule, _ in decision.events]
        for event, _, origin in decision.events if self._blows else ():
            if type(event) in self._blows and origin.actor:
                self.dealt[origin.actor] += vars(event)["damage"]
        if not self._open and not decision.world.shared.scenes:
            events += [event for event, _, _ in decision.events]
            return
        for event, _, _ in decision.events:
            if type(event) is InScene:
                watched = self._open.get(event.scene)
                events = watched.events if watched else [] if event.scene else self.events
            elif type(event) is SceneClosed:
                self._close(event.name)
            else:
                events.append(event)
        if decision.action.actor and decision.world.scene in self._open:
            self._open[decision.world.scene].begun = True

    def finish(self) -> None:
        self.before()
        for name in list(self._open):
            self._close(name)

    @property
    def winner(self) -> str | None:
        """That of the last scene, unless play went on outside it."""
        home = self.home.at(None)
        arrived = home.winner and not home.stack.contest and any(map(home.in_play, home.members_of(home.winner)))
        return self.results[-1].winner if self.ends_in_scene and not arrived else home.winner

    def _close(self, name: str) -> None:
        self.results.append(self._open.pop(name).result())
        self.ends_in_scene = True


class _Watched:
    def __init__(self, look: Look, so_far: list[Event]) -> None:
        self.look, self.begun, self.events = look, False, list(so_far)
        self._lines = [line for line in look.stack.sheets["actor"].values() if _wears(look.stack, line)]
        self._before: dict[str, dict[str, Number]] = {}

    def note_sheets(self) -> None:
        """Attrition counts from the first action of an actor, so that setting the scene up is no part of it."""
        for actor in self.look.world.names("actor"):
            if not self.begun or actor not in self._before:
                self._before[actor] = self._levels(actor)

    def result(self) -> SceneResult:
        look, attrition = self.look, dict[tuple[str, str], Number]()
        actors = look.world.names("actor")
        for actor in actors:
            for field, level in self._levels(actor).items():
                key = (look.side(actor), field)
                attrition[key] = attrition.get(key, 0) + level - self._before.get(actor, {}).get(field, level)
        winner = next(map(look.side, look.actors()), None) if is_walkover(look) else look.winner
        sides = tuple(dict.fromkeys(map(look.side, actors)))
        return SceneResult(look.world.scene, winner, sides, own_figures(look, self.events), attrition)

    def _levels(self, actor: str) -> dict[str, Number]:
        """A choice among levels, such as of health, counts as its place among them."""
        levels: dict[str, Number] = {"out": int(not self.look.in_play(actor))}
        for line, value in sheets.read(self.look.world, actor, self._lines).items():
            if isinstance(value, str):
                levels[f"{line.name} steps"] = line.field.kind.choices.index(value)
            elif value is not None:
                levels[line.name] = value
        return levels | {each.name: each.left for each in self.look.world.get(Inventory, actor).counters}


def _wears(stack: Stack, line: SheetField) -> bool:
    kind = line.field.kind
    counts = kind.form == "N" or (isinstance(kind, Choice) and not line.is_stat)
    return counts and line.component is not None and line.owner in stack.owners and line.lasts


def actor_figures(
    home: Look, actions_by: Mapping[str | None, int], dealt: Mapping[str, int]
) -> tuple[dict[tuple[str, str], Number], tuple[tuple[str, str], ...]]:
    """The numbers that play has changed, for each entity that outlasts its scene; and the kinds of all but actors."""
    figures: dict[tuple[str, str], Number] = {}
    kinds, aways = [], home.world.all(Away)
    for name, entity in home.world.all(Entity).items():
        away = aways.get(name)
        if away and away.passing:
            continue
        look, kind = (home.at(away.scene), "actor") if away else (home, entity.kind)
        if kind == "actor":
            figures[name, "out"] = int(not look.in_play(name))
            figures[name, "actions"] = actions_by.get(name, 0)
            if look.stack.health and look.stack.health.told_by:
                figures[name, "damage dealt"] = dealt.get(name, 0)
        else:
            kinds.append((name, kind))
        for field, component, attribute, readout in _measured(home.stack, kind):
            value = readout(look, name) if readout else getattr(look.world.find(component, name), attribute, None)
            if value is not None:
                figures[name, field] = value
    return figures, tuple(kinds)


@lru_cache(maxsize=64)
def _measured(stack: Stack, kind: str) -> list[tuple[str, Any, str, Handler | None]]:
    return [
        (name, line.component, line.field.attribute, line.readout)
        for name, line in stack.sheet(kind).items()
        if not line.is_stat and line.field.kind.form == "N" and line.name not in ("initiative", "actions-spent")
        if line.owner in stack.owners or (line.component and line.lasts)
    ]


def own_figures(look: Look, events: list[Event]) -> dict[str, Number]:
    """What the rulesets measure of a finished game."""
    try:
        return {
            name: value if type(value) is int else Fraction(value)
            for measure in look.stack.figures
            for name, value in measure(look, events).items()
        }
    except Exception as error:
        raise look.stack.book.blame(error, "working out its figures") from error
