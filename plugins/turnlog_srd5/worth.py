"""What an ability promises, read from its steps. The sums are rough, and never enter a ruling."""

from typing import Any

from turnlog import Look, typical_roll
from turnlog.abilities import AbilityStep, Block, Dice, EffectStep, UseStep
from turnlog_srd5.book import hp_of
from turnlog_srd5.casting import numbers_of
from turnlog_srd5.conditions import INCAPACITATING, is_immune
from turnlog_srd5.damage import guard_against
from turnlog_srd5.damage_rolls import Damage
from turnlog_srd5.deeds import Deed, deeds_of, kinds_of_step
from turnlog_srd5.harming import DamageStep, SaveStep
from turnlog_srd5.spellcasting import lowest_slot, slots_left, takes_a_slot
from turnlog_srd5.striking import AttackStep
from turnlog_srd5.topics import Suffering

HITS, FAILS_SAVE = 0.6, 0.55
"""The chances that are assumed."""
WORTH_OF_A_CONDITION = 12
"""In hit points, of one that takes a foe out of the fight; a lesser one is a third of that."""


def harm_to(look: Look, deed: Deed, foe: str) -> float:
    """In hit points, of one use on one foe."""
    held = deed.held
    slot = next(iter(slots_left(look, held.bearer, lowest_slot(deed))), 0) if takes_a_slot(deed) else lowest_slot(deed)
    values = {**numbers_of(look, deed, slot, {"cast": not deed.is_attack}), **held.values(look), "target": foe}
    only, choices = deed.ability.basics.only, deed.ability.basics.choices
    values |= {"targets": (foe,), "choice": next(iter(choices), None)}
    if only and not only(look, values):
        return 0
    darts = deed.ability.basics.targets if deed.details.repeats and not deed.is_arm else None
    return _Reckoner(look, deed, foe, values).block(deed.ability.basics.do) * (
        darts.whole(look, values) if darts else 1
    )


class _Reckoner:
    def __init__(self, look: Look, deed: Deed, foe: str, values: dict[str, Any]) -> None:
        self.look, self.deed, self.foe, self.values = look, deed, foe, values

    def block(self, block: Block) -> float:
        aimed = (line for line in block.lines if line.to is None)
        return sum(self.step(line.step) for line in aimed if line.when is None or line.when(self.look, self.values))

    def step(self, step: AbilityStep) -> float:
        look, foe = self.look, self.foe
        if isinstance(step, AttackStep):
            return HITS * (self.damage(step.damage) + self.block(step.hit))
        if isinstance(step, SaveStep):
            share = (1 + FAILS_SAVE) / 2 if step.half else FAILS_SAVE
            return share * self.damage(step.damage) + FAILS_SAVE * self.block(step.fail)
        if isinstance(step, DamageStep):
            return self.damage(step.damage)
        if isinstance(step, EffectStep) and not look.effect(foe, step.effect) and not is_immune(look, foe, step.effect):
            is_total = not INCAPACITATING.isdisjoint((step.effect, *step.conditions))
            return min(WORTH_OF_A_CONDITION, hp_of(look, foe)) / (1 if is_total else 3)
        if isinstance(step, UseStep) and step.use != "choice":
            used_one = next((each for each in deeds_of(look, self.deed.held.bearer) if each.name == step.use), None)
            return harm_to(look, used_one, foe) if used_one and "use" not in kinds_of_step(used_one.ability) else 0
        return 0

    def damage(self, damage: Damage) -> float:
        total = 0.0
        for kind, expression in damage.items():
            amount = expression.amount(self.look, self.values)
            facts = Suffering(
                self.foe, None, kind, bool(self.values.get("is-magical")), material=self.deed.details.material
            )
            _, immune, resists, vulnerable = guard_against(self.look, facts)
            mean = max(typical_roll(amount.text) if isinstance(amount, Dice) else amount, 0)
            total += 0 if immune else mean * (0.5 if resists else 1) * (2 if vulnerable else 1)
        return total
