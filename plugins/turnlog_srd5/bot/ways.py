"""The ways in which a creature can use what it has."""

from functools import lru_cache
from typing import NamedTuple

import attrs

from turnlog import Action, Look, remembered
from turnlog.abilities import Ability, Use, can_use, costs_of
from turnlog.toolkit.squares import Square
from turnlog_srd5.attack import Attack
from turnlog_srd5.casting import Cast, has_hands_for
from turnlog_srd5.deeds import Deed, deeds_of
from turnlog_srd5.spellcasting import lowest_slot, slots_left, takes_a_slot

PRICE_OF_A_USE, PRICE_OF_A_LEVEL = 1.0, 1.5
"""In hit points. They keep a slot from going on what a cantrip would do as well."""
MOST_CHOICES = 6


class Way(NamedTuple):
    """All that its outcome depends on, beside its user and its target."""

    ability: Ability
    slot: int
    choice: str | None
    melee: bool


@attrs.frozen(eq=False)
class Option:
    way: Way
    deed: Deed
    counters: tuple[str, ...]
    price: float
    feet: int
    """How far it reaches at no disadvantage."""
    is_always_at_hand: bool
    """Nothing but time and its counters limits it."""

    def is_at_hand(self, look: Look) -> bool:
        return self.is_always_at_hand or can_use(look, self.deed.held, {"amount": 1, "choice": self.way.choice})

    def line(self, on: tuple[str, ...] = (), at: Square | None = None, amount: int | None = None) -> Action:
        deed, actor = self.deed, self.deed.held.bearer
        if deed.is_attack and deed.rolls_to_hit and len(on) == 1 and not deed.ability.is_a_reaction:
            return Attack(actor, on[0], deed.name)
        verb = Cast if deed.is_spell or deed.is_arm else Use
        level = self.way.slot if takes_a_slot(deed) else None
        return verb(actor, deed.name, on, at, level=level, choice=self.way.choice, amount=amount)


ANY_DISTANCE = 10_000


@remembered
def options_of(look: Look, actor: str) -> list[Option]:
    """Those that their counters would pay for."""
    return [each for deed in deeds_of(look, actor) if deed.cost != "minutes" for each in options_for(look, deed)]


def options_for(look: Look, deed: Deed) -> list[Option]:
    actor, basics = deed.held.bearer, deed.ability.basics
    costs = costs_of(look, deed.ability, {**deed.held.values(look), "amount": 1}) if not deed.is_free else {}
    if any((look.counter(actor, name) or 0) < amount for name, amount in costs.items()):
        return []
    slots = {deed.details.slot or lowest_slot(deed): ""}
    if takes_a_slot(deed):
        left = list(slots_left(look, actor, lowest_slot(deed)).items())
        slots = dict(left[:1] + left[-1:] if mentions(deed.ability, "slot") else left[:1])
    choices: list[str | None] = [each for each in basics.choices if each != "..."]
    choices = choices[: 1 if basics.first_by_default else MOST_CHOICES] or [None]
    modes = [(True, deed.reach)] if deed.reach else []
    if deed.range or not deed.reach:
        modes.append((deed.details.remote, ANY_DISTANCE if deed.limit is None else deed.range or 0))
    is_limited = basics.when or basics.once_a_turn or deed.details.recharge or look.effects(actor)
    is_plain = not (is_limited or deed.is_spell) and has_hands_for(look, deed)
    return [
        Option(
            Way(deed.ability, slot, choice, melee),
            deed,
            (*costs, counter) if counter else tuple(costs),
            PRICE_OF_A_USE * bool(costs or counter) + PRICE_OF_A_LEVEL * slot * bool(counter),
            feet,
            is_plain,
        )
        for slot, counter in slots.items()
        for choice in choices
        for melee, feet in modes
    ]


@lru_cache(maxsize=4096)
def mentions(ability: Ability, *words: str) -> bool:
    """Whether any of its expressions reads one of these names."""
    return not ability.reads.isdisjoint(words)
