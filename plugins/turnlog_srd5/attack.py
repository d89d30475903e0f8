"""The `attack` verb."""

from typing import Annotated

from turnlog import Action, Count, DiceExpression, Dictated, Look, Name, Turn
from turnlog.abilities import Usage, ability_named, use
from turnlog.toolkit import require_target
from turnlog.toolkit.grid import Leaving
from turnlog_srd5.aim import Cover
from turnlog_srd5.arms import ARM
from turnlog_srd5.attack_action import can_take, is_second_weapon
from turnlog_srd5.book import Build, rules
from turnlog_srd5.deeds import Deed, attacks_of, deeds_of
from turnlog_srd5.movement import OPPORTUNITY, is_leaving_reach
from turnlog_srd5.rolling import Bonus
from turnlog_srd5.space import feet_between
from turnlog_srd5.striking import ATTACK
from turnlog_srd5.turns import Cost


@rules.action("attack", rolls={"attack": 20, "damage": None, "save": 20})
class Attack(Action):
    """Make one attack. Advantage, disadvantage and cover that the map and conditions give are worked out for you."""

    target: Name
    using: Annotated[str | None, "the weapon or arm; by default, the first that reaches"] = None
    advantage: bool = False
    disadvantage: bool = False
    bonus: Bonus = 0
    extra: Annotated[DiceExpression | None, "more damage, of the arm's type or as in 2d8[radiant]"] = None
    takes: Cost = None
    knock_out: Annotated[bool, "a melee hit that drops them leaves them stable"] = False
    feet: Annotated[Dictated[Count | None], "the distance, as the GM judges it"] = None
    cover: Annotated[Dictated[Cover | None], "as the GM judges it"] = None
    damage: Annotated[Dictated[Count | None], "before resistance, if it was rolled elsewhere"] = None
    two_handed: Annotated[bool, "with a versatile weapon"] = False


def _usual_attack(look: Look, action: Attack, feet: int | None, leaving: Leaving | None) -> Deed:
    actor = action.actor
    return min(
        (each for each in attacks_of(look, actor) if not leaving or each.reach),
        key=lambda each: (
            (feet or 0) > each.farthest,
            action.takes == "bonus" and not is_second_weapon(look, each),
            not each.is_free,
            not (is_leaving_reach(look, actor, leaving, each) if leaving else can_take(look, each)),
        ),
        default=Deed(look, ability_named(look, actor, "Unarmed")),
    )


@rules.decide
def attack(turn: Turn, action: Attack) -> None:
    actor, target, leaving = action.actor, action.target, turn.window(Leaving)
    feet = feet_between(turn, actor, target) if action.feet is None else action.feet
    deed = (
        Deed(turn, ability_named(turn, actor, action.using))
        if action.using
        else _usual_attack(turn, action, feet, leaving)
    )
    if deed.is_spell:
        # A spell that lasts, such as Spiritual Weapon, attacks again without being cast again.
        again = (each for each in deeds_of(turn, actor) if each.held.effect and each.held.effect.name == deed.name)
        deed = next((each for each in again if each.rolls_to_hit), deed)
    if not deed.rolls_to_hit:
        template = (
            '{arm} has no to-hit=, so it is not an attack; use "cast"'
            if deed.is_arm
            else '{arm} is not an attack; use "cast"'
        )
        turn.refuse(ARM, template, arm=deed.name)
    require_target(turn, ATTACK, actor, target, even_if_down=True)
    if leaving:
        is_provoked = target == leaving.mover and deed.is_attack and is_leaving_reach(turn, actor, leaving, deed)
        turn.require(is_provoked, OPPORTUNITY, mover=leaving.mover)
    if action.two_handed:
        is_possible = deed.details.versatile and not turn.world.get(Build, actor).shield
        turn.require(is_possible, ATTACK, "that takes a versatile weapon, and no shield")
    line = {
        "takes": action.takes,
        "opportunity": leaving is not None or action.takes == "reaction",
        "provoked": leaving is not None,
        "advantage": (target,) if action.advantage else (),
        "disadvantage": (target,) if action.disadvantage else (),
        "knock-out": action.knock_out,
        "two-handed": action.two_handed and bool(deed.details.versatile),
    }
    line |= {name: vars(action)[name] for name in ("bonus", "extra", "feet", "cover", "damage")}
    use(turn, Usage(deed.held, (target,), line={name: value for name, value in line.items() if value is not None}))
