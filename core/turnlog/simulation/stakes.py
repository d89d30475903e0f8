"""What a fight puts at stake for each side, and which of their abilities come into it."""

from collections.abc import Iterable
from typing import NamedTuple

from turnlog.kernel.look import Look
from turnlog.kernel.vocabulary import ActorDown, ActorOut
from turnlog.rules.abilities.holding import abilities_of
from turnlog.schema.data import Event
from turnlog.state.characters import Inventory
from turnlog.state.rows import Clock

DROPS, IS_OUT, ALL_FALL = RISKS = ("someone drops", "someone is dead or out by the end", "all of them fall")
_FALLS = (ActorDown, ActorOut)
_HEALTH = "health lost"


class Toll(NamedTuple):
    """Of one run."""

    risks: tuple[tuple[str, str], ...] = ()
    """Each side, with those of RISKS that came true for it."""
    costs: tuple[tuple[tuple[str, str], int], ...] = ()
    """By side and by health or counter, how much less it has than it began with."""
    used: tuple[tuple[str, str], ...] = ()
    """Each actor, with the abilities that they used."""
    rounds: int = 0


class Stakes:
    def __init__(self, opening: Look) -> None:
        self._sides = {actor: opening.side(actor) for actor in opening.world.names("actor") if opening.in_play(actor)}
        self._before = {actor: _levels(opening, actor) for actor in self._sides}
        self.abilities = {
            (actor, held.ability.name): held.ability.basics.kind
            for actor in self._sides
            for held in abilities_of(opening, actor)
            if (held.ability.basics.do or held.ability.is_a_reaction) and held.ability.basics.takes != "minutes"
        }
        """Those that someone would have to choose to use, each with its kind."""
        self.rating = dict(opening.stack.rates(opening)) if opening.stack.rates else {}
        self._scene = opening.scene

    def toll(self, home: Look, events: Iterable[Event]) -> Toll:
        dropped, used = set[str](), set[tuple[str, str]]()
        for event in events:
            if isinstance(event, _FALLS):
                dropped.add(event.actor)
            elif self.abilities and ("targets" in (fields := vars(event)) or "arm" in fields):
                used.add(
                    (fields.get("actor") or fields.get("attacker", ""), fields.get("name") or fields.get("arm", ""))
                )
        risks, costs, standing = set[tuple[str, str]](), dict[tuple[str, str], int](), set[str]()
        for actor, side in self._sides.items():
            look = home.at(home.scene_of(actor)) if home.world.shared.scenes else home
            is_here = look.world.kind_of(actor) == "actor"
            is_down, stands = is_here and look.is_down(actor), is_here and look.in_play(actor)
            risks |= {(side, DROPS)} if actor in dropped else set()
            risks |= set() if stands or is_down else {(side, IS_OUT)}
            standing |= {side} if stands and not is_down else set()
            for name, left in _levels(look, actor).items() if is_here else ():
                costs[side, name] = costs.get((side, name), 0) + self._before[actor].get(name, left) - left
        risks |= {(side, ALL_FALL) for side in self._sides.values() if side not in standing}
        rounds = home.world.at(self._scene or "").get(Clock).round if self._scene in (None, *home.scenes()) else 0
        return Toll(
            tuple(sorted(risks)), tuple(costs.items()), tuple(filter(used.__contains__, self.abilities)), rounds
        )


def _levels(look: Look, actor: str) -> dict[str, int]:
    counters = {f"{each.name} spent": each.left for each in look.world.get(Inventory, actor).counters}
    health = look.health(actor)
    return ({_HEALTH: max(health[0], 0)} if health else {}) | counters
