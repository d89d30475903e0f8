"""The fight as one creature sees it, and what an ability is worth against each who is in it."""

from functools import lru_cache

import attrs

from turnlog import ANY_ROWS, Look, View, cached, remembered
from turnlog.abilities import Ability, Form, Ring, abilities_of, form_of
from turnlog_srd5.aim import Judged
from turnlog_srd5.book import FEET_A_SQUARE, Vitals, creature
from turnlog_srd5.bot.lasting import Outlook, outlook_of
from turnlog_srd5.bot.promises import frame_of, promise_of
from turnlog_srd5.bot.threats import Threat, threat
from turnlog_srd5.bot.ways import Option, Way, mentions
from turnlog_srd5.conditions import conditions, sources_of
from turnlog_srd5.deeds import deeds_of, kinds_of_step
from turnlog_srd5.dying import Dying, max_hp
from turnlog_srd5.movement import MAP
from turnlog_srd5.shapes import TrueShape
from turnlog_srd5.space import feet_to_each

MOST_IN_MIND = 10
"""Of each side, the nearest."""
LONGEST_VIEW = 4
"""In rounds."""
FRIENDLY_FIRE = 1.5
LOST_TO_THE_FIGHT = 0.8
WORTH_OF_STEADYING = (3, 8, 25)
"""By the death saves that have been failed."""
_PASSING = frozenset({"attack", "save", "damage", "heal", "temp_hp", "if_", "let", "each"})
_LASTING_IN_ITSELF = _PASSING | {"effect", "push", "move_area", "say"}
_ALLY_NEAR = (Judged(ally_near=True),)


class Field:
    """Worth is in hit points: one that a foe loses, or that a friend is spared."""

    def __init__(self, view: View) -> None:
        self.view, self.actor = view, view.actor
        actor, world, opponents = view.actor, view.world, view.opponents(view.actor)
        self.gaps = feet_to_each(view, actor)
        self.hp = {each: world.get(Vitals, each).hp for each in self.gaps}
        charmers, nearest_first = sources_of(view, actor, "charmed"), sorted(self.gaps, key=self.gaps.__getitem__)
        self.opponents = set(opponents)
        foes = [each for each in nearest_first if each in self.opponents and not view.is_down(each)]
        self.foes = [each for each in foes if each not in charmers][:MOST_IN_MIND]
        self.friends = [each for each in nearest_first if each not in self.opponents][:MOST_IN_MIND]
        self.form = form_of(view, actor)
        sturdiest = _by_sturdiness(view, ANY_ROWS)
        ours = next(each for each in sturdiest if each not in self.opponents)
        theirs = next((each for each in sturdiest if each in self.foes), actor)
        self._rivals = {True: form_of(view, ours).bare, False: form_of(view, theirs).bare}
        """Whom a foe, or else a friend, is taken to fight."""
        self._threats: dict[str, float] = {}

    @cached
    def own(self) -> Threat:
        is_transformed = self.view.world.find(TrueShape, self.actor)
        return threat(self.form if is_transformed else self.form.bare, self._rivals[False])

    @cached
    def movement(self) -> int:
        """In feet."""
        return MAP.movement_left(self.view, self.actor) * FEET_A_SQUARE if MAP.at(self.view, self.actor) else 0

    @cached
    def beside(self) -> list[str]:
        """The foes who are within 5 feet on the map."""
        near = [each for each in self.foes if self.gaps[each] <= FEET_A_SQUARE]
        return [each for each in near if MAP.at(self.view, each) and MAP.sees(self.view, self.actor, each)]

    def rival_of(self, actor: str) -> Form:
        return self._rivals[actor in self.opponents]

    def threat_of(self, actor: str) -> float:
        """A foe's as they are, and a friend's as they would be on their feet."""
        if actor not in self._threats:
            is_foe, form = actor in self.opponents, form_of(self.view, actor)
            self._threats[actor] = threat(form if is_foe else form.bare, self._rivals[is_foe]).harm
        return self._threats[actor]

    @cached
    def _pace(self) -> float:
        """The harm that this side does in a round."""
        return max(sum(self.threat_of(each) for each in self.friends if self.hp[each]), 1)

    @cached
    def _horizon(self) -> float:
        return min(max(sum(self.hp[each] for each in self.foes) / self._pace, 1), LONGEST_VIEW)

    @cached
    def _usual_danger(self) -> float:
        return max(sum(map(self.threat_of, self.foes)), 1) / max(sum(self.hp[each] for each in self.foes), 1)

    def outlook(self, option: Option, target: str) -> Outlook:
        view, way, rival = self.view, option.way, self._rivals[target in self.opponents]
        if _depends_on_wounds(way.ability):
            return outlook_of(view, frame_of(view, option.deed, way, target), way.melee, rival.name)
        is_flanked = option.deed.rolls_to_hit and _gains_by_allies(view, self.actor) and self._is_flanked(target)
        return _outlook(way, self.form, form_of(view, target), rival if _lasts(way.ability) else None, is_flanked)

    def _is_flanked(self, target: str) -> bool:
        others = (each for each in self.friends if each != self.actor and self.hp[each])
        return any(MAP.distance(self.view, each, target) == 1 for each in others)

    def worth(self, outlook: Outlook, target: str, times: float = 1) -> float:
        """Of what it does to its target, if it is done so many times."""
        promise, hp = outlook.promise, self.hp.get(target, 0)
        if target not in self.opponents:
            worth = self._help(outlook, target, times)
        elif self.view.is_down(target):
            return 0
        else:
            harm = promise.harm * times
            worth = self.harm(target, harm) - min(promise.healing + promise.shelter, 1) if harm or not hp else 0
        return worth + self._lasting(outlook, target, is_the_users=False) if outlook.lasting else worth

    def own_gain(self, outlook: Outlook) -> float:
        """Of what it does for its user, however many targets it has."""
        return outlook.promise.own + (self._lasting(outlook, self.actor, is_the_users=True) if outlook.lasting else 0)

    def harm(self, foe: str, amount: float) -> float:
        """A wound is worth most on whoever is dangerous and nearly down."""
        hp, danger = max(self.hp[foe], 1), self.threat_of(foe)
        urgency = min(max((danger / hp / self._usual_danger) ** 0.3, 0.8), 1.3)
        if not self.hp[foe]:
            return amount / 10
        return min(amount, hp + (amount - hp) / 10) * urgency + danger * min(amount / hp, 1) ** 2 / 2

    def _help(self, outlook: Outlook, friend: str, times: float) -> float:
        view, promise, hp = self.view, outlook.promise, self.hp.get(friend, 0)
        worth = -FRIENDLY_FIRE * promise.harm * (1 if hp else 3) * times
        if promise.shelter and not view.world.get(Vitals, friend).temp_hp:
            worth += promise.shelter * min(self._exposure(friend), 1) / 2
        if promise.healing and not hp:
            worth += self.steadying(friend) + 1.5 * self.threat_of(friend) + promise.healing * times / 2
        elif promise.healing and (missing := max_hp(view, friend) - hp) >= promise.healing * times:
            worth += promise.healing * times * (missing / (missing + hp)) ** 2
        return worth + self.steadying(friend) if outlook.steadies and not promise.healing else worth

    def steadying(self, friend: str) -> float:
        return WORTH_OF_STEADYING[min(self.view.world.get(Dying, friend).death_failures, 2)]

    def _exposure(self, friend: str) -> float:
        """How many foes' attacks they can expect in a round."""
        is_in_front = threat(form_of(self.view, friend).bare, self._rivals[False]).feet <= 2 * FEET_A_SQUARE
        is_in_front = is_in_front or (friend == self.actor and bool(self.beside))
        return min(len(self.foes) / len(self.friends) * (1.3 if is_in_front else 0.5), 2.5)

    def _lasting(self, outlook: Outlook, bearer: str, is_the_users: bool) -> float:
        if bearer in self.opponents:
            horizon = min(self._horizon, 1 + 2 * self.hp[bearer] / self._pace)
            attackers, sign = min(len(self.friends), 2) * 0.8, -1
        elif not self.hp.get(bearer):
            return 0
        else:
            horizon, attackers, sign = self._horizon, self._exposure(bearer), 1
        total = 0.0
        if not outlook.effects.isdisjoint(conditions(self.view, bearer)) and not is_the_users:
            return total
        for each in outlook.lasting:
            if each.is_the_users is is_the_users:
                # A foe who cannot be hurt for a while is no loss, so long as there are others to fight.
                defence = min(each.defence, 0) if sign < 0 and len(self.foes) > 1 else each.defence
                # To be safe only by leaving the fight wins nothing.
                defence *= sign < 0 or each.offence >= -LOST_TO_THE_FIGHT * self.threat_of(bearer)
                offence = max(each.offence, -self.threat_of(bearer))
                total += (offence + attackers * defence + each.upkeep) * each.rounds_within(horizon)
        return sign * total


@remembered
def _by_sturdiness(look: Look, _: str) -> list[str]:
    return sorted(look.actors(), key=lambda each: -(creature(look, each).max_hp or 0))


@lru_cache(maxsize=65536)
def _outlook(way: Way, user: Form, target: Form, rival: Form | None, is_flanked: bool) -> Outlook:
    ring = Ring((user, target, rival) if rival else (user, target), _ALLY_NEAR if is_flanked else ())
    deed = next(each for each in deeds_of(ring, user.name) if each.ability is way.ability)
    frame = frame_of(ring, deed, way, target.name)
    is_general = not deed.held.effect and user.name != target.name and kinds_of_step(way.ability) <= _LASTING_IN_ITSELF
    if rival and is_general and (user, target) != (user.bare, target.bare):
        # Measuring is the costly part, and what the two are under seldom bears on it.
        promise, usual = promise_of(ring, frame, way.melee), _outlook(way, user.bare, target.bare, rival, False)
        lasting = usual.lasting if promise.others else []
        return attrs.evolve(usual, promise=attrs.evolve(usual.promise, harm=promise.harm), lasting=lasting)
    outlook = outlook_of(ring, frame, way.melee, (rival or user).name)
    outlook.look = None
    outlook.promise.others.clear()
    return outlook


@lru_cache(maxsize=4096)
def _depends_on_wounds(ability: Ability) -> bool:
    """Then it cannot be tried in a ring, where no one is hurt."""
    return mentions(ability, "hp", "missing", "alive") or "fate" in kinds_of_step(ability)


@lru_cache(maxsize=4096)
def _lasts(ability: Ability) -> bool:
    return not kinds_of_step(ability) <= _PASSING


@remembered
def _gains_by_allies(look: Look, actor: str) -> bool:
    return any(mentions(held.ability, "ally_near") for held in abilities_of(look, actor))
