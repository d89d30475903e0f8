"""Planning the rest of a turn: the move, the action, the bonus action, and what takes no time."""

from collections.abc import Iterator
from operator import itemgetter
from random import Random

from turnlog import Action, Legal, View
from turnlog.abilities import Use as UseAbility
from turnlog.abilities import abilities_of, may_bear_on, modifiers
from turnlog_srd5.actions import Dodge
from turnlog_srd5.attack import Attack
from turnlog_srd5.attack_action import attack_left, is_second_weapon, routines_of
from turnlog_srd5.book import FEET_A_SQUARE, rules
from turnlog_srd5.bot.aiming import Use, uses_of
from turnlog_srd5.bot.field import Field
from turnlog_srd5.bot.reactions import reactions
from turnlog_srd5.bot.walking import Walker
from turnlog_srd5.bot.ways import Option, options_of
from turnlog_srd5.casting import acting_of
from turnlog_srd5.concentration import Focus
from turnlog_srd5.conditions import conditions
from turnlog_srd5.deeds import kinds_of_step
from turnlog_srd5.dying import DeathSave, Stabilize, is_dying, max_hp, owes_a_save
from turnlog_srd5.grappling import Escape, hold_on
from turnlog_srd5.movement import MAP, Dash, Disengage, Stand, can_stand, squares_a_turn
from turnlog_srd5.tactics import in_reach, may_be_a_bonus
from turnlog_srd5.targets import caught_by, why_not_at, zone_at
from turnlog_srd5.topics import ACTION, Acting
from turnlog_srd5.turns import has, used

HAND_TO_HAND = 3 * FEET_A_SQUARE
WORTH_ESCAPING = 0.4
"""Someone who is held tries to get free if they can do less than this share of what they otherwise could."""

Step = tuple[Use, Action | None]
"""A use, and any move that has to come first."""


@rules.wishes
def wishes(view: View, legal: Legal, random: Random) -> Iterator[Action]:
    """Does what is worth most, sparing friends and provoking no one. It plans again after each thing that it does."""
    actor = view.actor
    if view.open_window_row():
        yield from reactions(view)
    elif view.is_down(actor):
        yield from [DeathSave(actor)] * owes_a_save(view, actor)
    elif has(view, actor, "nothing"):
        if can_stand(view, actor):
            yield Stand(actor)
        field = Field(view)
        if field.foes:
            yield from _Plan(field).wishes()


class _Plan:
    def __init__(self, field: Field) -> None:
        self.field, self.view, self.actor, self.walker = field, field.view, field.actor, Walker(field)
        spent = self.spent = used(self.view, self.actor)
        self.has_action, self.has_bonus = not spent.action_used or spent.extra_actions > 0, not spent.bonus_used
        self.is_in_front = field.own.feet <= HAND_TO_HAND
        view, is_focused = self.view, self.view.world.find(Focus, self.actor)
        self.options = [
            each
            for each in options_of(view, self.actor)
            if not (each.way.ability.is_a_reaction or (is_focused and each.deed.details.concentration))
            if not each.counters or all(map(view.may_spend, each.counters))
        ]

    def wishes(self) -> Iterator[Action]:
        actions, quick = self._for_the_action(), self._for_the_bonus()
        if actions or quick or self.has_action:
            yield from self._using(self._ranked(actions, self.has_action), self._ranked(quick))
        else:
            yield from self._once_the_action_is_spent()
        yield from self._closing_in()

    def _using(self, mains: list[Use], bonuses: list[Use]) -> Iterator[Action]:
        main, bonus = self._best_pair(mains, bonuses)
        yield from self._first_aid(main)
        if bonus and not bonus[1] and self._comes_first(bonus[0], main):
            yield bonus[0].line
        if main:
            yield from self._slipping_away(main)
            yield from filter(None, [main[1]])
            yield from self._for_nothing(main[0])
            yield main[0].line
        for use, move in self._feasible(mains):
            yield move or use.line
        yield from self._once_the_action_is_spent()
        for use, move in self._feasible(bonuses):
            if self._is_timely(use, None):
                yield move or use.line

    def _for_the_action(self) -> list[Option]:
        actions = [each for each in self.options if each.deed.cost == "action"]
        if self.has_action:
            return actions
        view, actor, struck = self.view, self.actor, self.spent.struck_with
        is_hastened = may_bear_on(view, ACTION, actor)
        if not (is_hastened or (struck and len(struck) < max(map(len, routines_of(view, actor))))):
            return []
        return [
            each
            for each in actions
            if (struck and not each.deed.is_spell and attack_left(view, actor, each.deed.name, each.deed.is_attack))
            or (is_hastened and modifiers(view, ACTION, acting_of(each.deed, "action")).giving("free"))
        ]

    def _for_the_bonus(self) -> list[Option]:
        return [each for each in self.options if each.deed.cost == "bonus"] if self.has_bonus else []

    def _ranked(self, options: list[Option], is_a_whole_action: bool = False) -> list[Use]:
        field, view = self.field, self.view
        usable = (each for each in options if each.is_at_hand(view))
        uses = [use for each in usable for use in uses_of(field, each, field.movement, is_a_whole_action)]
        return sorted([each for each in uses if each.worth > 0], key=itemgetter(0), reverse=True)

    def _feasible(self, uses: list[Use]) -> Iterator[Step]:
        """Walls and ways are looked at only here, for the best."""
        view, actor = self.view, self.actor
        for use in uses:
            deed = use.option.deed
            if use.caught and use.at:
                caught = () if why_not_at(view, deed, use.at) else caught_by(view, deed, zone_at(view, deed, use.at))
                if (
                    caught
                    and not self.field.opponents.isdisjoint(caught)
                    and set(caught) - self.field.opponents <= use.caught
                ):
                    yield use, None
            elif use.within is None or deed.details.through_walls or in_reach(view, actor, use.on[0], use.within):
                yield use, None
            elif move := self.walker.to_within(use.on[0], use.within):
                yield use, move

    def _best_pair(self, mains: list[Use], bonuses: list[Use]) -> tuple[Step | None, Step | None]:
        """A bonus-action spell leaves only a cantrip, and only one spell can be kept up."""
        main, bonus = next(self._feasible(mains), None), next(self._feasible(bonuses), None)
        if not (main and bonus and _clash(main[0], bonus[0])):
            return main, bonus
        first, second = main[0], bonus[0]
        lesser_main = next(self._feasible([each for each in mains if not _clash(each, second)]), None)
        lesser_bonus = next(self._feasible([each for each in bonuses if not _clash(first, each)]), None)
        pairs = [(main, lesser_bonus), (lesser_main, bonus)]
        return max(pairs, key=lambda pair: sum(each[0].worth for each in pair if each))

    def _comes_first(self, bonus: Use, main: Step | None) -> bool:
        """What strengthens someone comes before the action. The rest waits, in case something better turns up."""
        if bonus.option.deed.is_attack or bonus.at:
            return bool(bonus.at) and not bonus.caught
        outlook = self.field.outlook(bonus.option, next(iter(bonus.on), self.actor))
        return any(each.offence > 0 for each in outlook.lasting) and self._is_timely(bonus, main and main[0])

    def _is_timely(self, use: Use, main: Use | None) -> bool:
        """A stance is taken only in a turn with a blow to strike."""
        deed = use.option.deed
        is_a_stance = not (deed.is_spell or deed.is_arm or use.on) and "effect" in kinds_of_step(deed.ability)
        if main is None or not is_a_stance:
            return not is_a_stance or (bool(self.spent.struck_with) and deed.cost == "bonus")
        return main.option.deed.is_harmful and (main.option.way.melee or not self.is_in_front)

    def _for_nothing(self, main: Use) -> Iterator[Action]:
        free = [each for each in self.options if each.deed.cost == "nothing"]
        for use, move in self._feasible(self._ranked(free)) if free else ():
            if not move and self._is_timely(use, main):
                yield use.line

    def _once_the_action_is_spent(self) -> Iterator[Action]:
        """Another action, or an attack as a bonus action."""
        view, actor = self.view, self.actor
        if self.has_action:
            return
        surges = [each for each in self.options if "extra_action" in kinds_of_step(each.way.ability)]
        if surges and surges[0].is_at_hand(view):
            actions = [each for each in self.options if each.deed.cost == "action"]
            if any(use.worth > surges[0].price for use, _ in self._feasible(self._ranked(actions, True)[:3])):
                yield surges[0].line()
        if self.has_bonus and self.spent.struck_with:
            attacks = [each for each in self.options if each.deed.is_attack and each.deed.cost == "action"]
            is_open = may_bear_on(view, ACTION, actor) or any(
                "light" in each.deed.details.properties for each in attacks
            )
            quick = [
                each
                for each in (attacks if is_open else ())
                if is_second_weapon(view, each.deed) or may_be_a_bonus(view, acting_of(each.deed, "action"))
            ]
            bonus = next(self._feasible(self._ranked(self._for_the_bonus())), None) if quick else None
            for use, move in self._feasible(self._ranked(quick)):
                if not (bonus and bonus[0].worth > use.worth):
                    yield move or Attack(actor, use.on[0], use.option.deed.name, takes="bonus")

    def _first_aid(self, main: Step | None) -> Iterator[Action]:
        """For a friend, or for themselves, if that is worth more than the action would otherwise be."""
        field, view, actor = self.field, self.view, self.actor
        if not self.has_action or self.spent.struck_with:
            return
        otherwise = main[0].worth if main else 0
        for friend in (each for each in field.friends if each != actor and view.effects(each)):
            if field.gaps[friend] > FEET_A_SQUARE + field.movement:
                continue
            helps = [(field.steadying(friend), Stabilize(actor, friend))] if is_dying(view, friend) else []
            shared = (each.ability.name for each in abilities_of(view, friend) if each.ability.basics.shared)
            for worth, line in (
                *helps,
                *((1.5 * field.threat_of(friend), UseAbility(actor, name, (friend,))) for name in shared),
            ):
                if worth > otherwise and not (main and main[0].on == (friend,)):
                    is_beside = in_reach(view, actor, friend, FEET_A_SQUARE)
                    yield from filter(None, [line if is_beside else self.walker.to_within(friend, FEET_A_SQUARE)])
        hold = hold_on(view, actor) if view.effects(actor) else None
        if hold and (hold.by or hold.dc is not None) and otherwise < WORTH_ESCAPING * field.own.harm:
            yield Escape(actor)

    def _slipping_away(self, main: Step) -> Iterator[Action]:
        """Someone who shoots steps back from a foe first, if they can do so safely."""
        view, actor = self.view, self.actor
        if main[0].option.way.melee or self.is_in_front or not (self.field.beside and self.field.movement):
            return
        if "disengaged" in conditions(view, actor):
            yield from self.walker.away()
        elif self.has_bonus and may_be_a_bonus(view, Acting(actor, "disengage", "action")):
            yield Disengage(actor, "bonus")

    def _closing_in(self) -> Iterator[Action]:
        field, view, actor, walker = self.field, self.view, self.actor, self.walker
        has_an_aura = any(each.zone and not each.is_placed and each.does for each in view.effects(actor))
        feet = FEET_A_SQUARE if has_an_aura and 3 * field.hp[actor] > max_hp(view, actor) else field.own.feet
        nearest = next((each for each in field.foes if field.hp[each]), field.foes[0])
        is_keen = self.has_action or self.spent.dashes or feet <= HAND_TO_HAND
        if is_keen and not (field.gaps[nearest] <= feet and MAP.sees(view, actor, nearest)):
            yield from filter(None, [walker.toward(nearest, feet)])
            if self.has_action and not self.spent.struck_with:
                yield from filter(None, [walker.toward(nearest, feet, is_bold=True)])
            if not field.movement and MAP.at(view, actor) and squares_a_turn(view, actor):
                if self.has_bonus and feet <= HAND_TO_HAND and may_be_a_bonus(view, Acting(actor, "dash", "action")):
                    yield Dash(actor, "bonus")
                yield from [Dash(actor)] * self.has_action
        yield from [Dodge(actor)] * self.has_action


def _clash(main: Use, bonus: Use) -> bool:
    first, second = main.option.deed, bonus.option.deed
    both_kept_up = first.details.concentration and second.details.concentration
    return both_kept_up or (second.is_spell and bool(first.details.level))
