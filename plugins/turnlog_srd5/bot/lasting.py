"""What an effect, a new shape or the like is worth. The step is really done, on a copy, and the change is measured."""

from typing import NamedTuple

import attrs

from turnlog import Effect, Look
from turnlog.abilities import AbilityStep, EffectStep, Frame, abilities_of, after_step, form_of, frame_for, set_off_by
from turnlog_srd5.book import hp_of
from turnlog_srd5.bot.promises import Promise, promise_of
from turnlog_srd5.bot.threats import threat
from turnlog_srd5.conditions import conditions
from turnlog_srd5.deeds import deed_of
from turnlog_srd5.dying import is_dying
from turnlog_srd5.harming import DamageStep, SaveStep
from turnlog_srd5.shapes import ShapeStep
from turnlog_srd5.steps import ActStep, ExtraActionStep, MoveStep, PushStep, TeleportStep

OTHER_HELP = 2.0
"""In hit points a round, of a friend's effect that answers moments, and whose good cannot be measured."""
SHARE_OF_A_CURSE = 0.3
"""Of its bearer's harm in a round, for a harmful effect of the same kind."""
SPARE_HIT_POINT = 0.4
"""Of a summoned creature's, against one of a friend's."""
KEPT_UP, STILL_HELD, UNDISTURBED, IN_AN_AURA, IN_AN_AREA = 0.85, 0.55, 0.5, 0.8, 0.4
"""The chances that are assumed of its going on for one more round."""
SHORT, A_WHILE, LONG = 0.6, 2, 100
"""In rounds."""
_UNMEASURED = (ExtraActionStep, MoveStep, PushStep, TeleportStep)


class Lasting(NamedTuple):
    """What its bearer gains in a round, in hit points."""

    is_the_users: bool
    offence: float
    defence: float
    """Against one attacker."""
    upkeep: float
    rounds: float
    stays: float
    """The chance that it goes on for one more round."""

    def rounds_within(self, horizon: float) -> float:
        rounds = min(self.rounds, horizon)
        return rounds if self.stays >= 1 or rounds <= 1 else (1 - self.stays**rounds) / (1 - self.stays)


@attrs.define
class Outlook:
    """A promise, with what its other steps come to."""

    promise: Promise
    look: Look | None
    """After those steps."""
    lasting: list[Lasting] = attrs.Factory(list)
    steps: set[type] = attrs.Factory(set)
    """The kinds of those that only the map or the turn can put a value on."""
    effects: set[str] = attrs.Factory(set)
    """Those that it puts on its target, in lower case."""
    steadies: bool = False
    """It ends someone's dying."""


def outlook_of(look: Look, frame: Frame, melee: bool, rival: str) -> Outlook:
    """`rival` is someone whom the target fights."""
    outlook = Outlook(promise_of(look, frame, melee), look)
    _Measurer(outlook, frame.actor, frame.targets[0], rival).measure(outlook.promise, 1, is_nested=False)
    return outlook


class _Measurer:
    def __init__(self, outlook: Outlook, user: str, target: str, rival: str) -> None:
        assert outlook.look is not None
        self.outlook, self.look, self.user, self.target = outlook, outlook.look, user, target
        is_hostile = self.look.side(user) != self.look.side(target)
        self.rivals = {user: target if is_hostile else rival, target: rival}

    def measure(self, promise: Promise, reached: float, is_nested: bool) -> None:
        for chance, step, frame in promise.others:
            if isinstance(step, _UNMEASURED) or (isinstance(step, ActStep) and frame.chosen(step.act) == "dash"):
                self.outlook.steps.add(type(step))
            elif not is_nested or isinstance(step, EffectStep):
                self._measure_step(step, frame, chance * reached, is_nested)

    def _measure_step(self, step: AbilityStep, frame: Frame, chance: float, is_nested: bool) -> None:
        before, after = self.look, after_step(self.look, step, frame)
        if after is None:
            return
        outlook, self.look = self.outlook, after
        outlook.look = after
        begun = [
            each for who in after.world.names("actor") for each in after.effects(who) if each not in before.effects(who)
        ]
        outlook.effects |= conditions(after, self.target) - conditions(before, self.target)
        rounds, stays = _duration(after, begun, frame)
        stays *= UNDISTURBED if isinstance(step, ShapeStep) else 1
        for who, rival in self.rivals.items():
            if after.in_play(who) and before.in_play(who):
                offence = _threat(after, who, rival) - _threat(before, who, rival)
                defence = _threat(before, rival, who) - _threat(after, rival, who)
                upkeep = 0 if is_nested else self._upkeep(before, after, who, chance)
                if not (offence or defence or upkeep) and _answers_moments(after, who, begun):
                    if who != self.user and deed_of(after, frame).is_harmful:
                        upkeep = -SHARE_OF_A_CURSE * _threat(after, who, rival)
                    elif after.side(who) == after.side(self.user):
                        upkeep = OTHER_HELP
                is_own = who != self.target
                # What one side of a pair gains, the other is not also said to lose.
                if (offence or defence or upkeep) and (who in frame.targets or upkeep):
                    share = chance * (who in frame.targets)
                    outlook.lasting.append(
                        Lasting(is_own, share * offence, share * defence, chance * upkeep, rounds, stays)
                    )
        self._note_health(before, after, chance, isinstance(step, ShapeStep))
        for newcomer in (each for each in after.actors() if not before.world.kind_of(each)):
            outlook.promise.own += chance * SPARE_HIT_POINT * hp_of(after, newcomer)
            offence = chance * _threat(after, newcomer, self.rivals[self.user])
            outlook.lasting.append(Lasting(True, offence, 0, 0, rounds, stays * UNDISTURBED))

    def _note_health(self, before: Look, after: Look, chance: float, is_a_new_body: bool) -> None:
        target, promise = self.target, self.outlook.promise
        was, now = (hp_of(each, target) * each.in_play(target) for each in (before, after))
        if is_a_new_body:
            promise.shelter += chance * now * (after.side(target) == after.side(self.user))
        elif now < was:
            promise.harm += chance * (was - now)
        elif not was:
            promise.healing += chance * now
        else:
            promise.shelter += chance * (now - was)
        self.outlook.steadies |= is_dying(before, target) and not is_dying(after, target) and after.in_play(target)

    def _upkeep(self, before: Look, after: Look, who: str, chance: float) -> float:
        """What the start and the end of their turn newly bring them."""
        old, new = _each_round(before, who), _each_round(after, who)
        for key in [key for key in new if key not in old]:
            self.measure(new[key], chance, is_nested=True)
        gains = [
            sum(each.healing / 2 + each.shelter / 2 - each.harm for each in found.values()) for found in (old, new)
        ]
        return gains[1] - gains[0]


def _each_round(look: Look, actor: str) -> dict[tuple[str, str], Promise]:
    """An ability counts once, even if several moments set it off."""
    found = {}
    for event, facts in (("turn-started", {}), ("turn-ended", {}), ("moved-in-area", {"feet": 10})):
        for each in set_off_by(look, event, actor=actor, **facts):
            if each.held.effect and actor in each.targets(look):
                promise = promise_of(look, frame_for(each.held, each.trigger.do, (actor,), each.facts))
                if promise.harm or (each.held.bearer, each.held.ability.name) not in found:
                    found[each.held.bearer, each.held.ability.name] = promise
    return found


def _threat(look: Look, attacker: str, target: str) -> float:
    return threat(form_of(look, attacker), form_of(look, target)).harm


def _answers_moments(look: Look, who: str, begun: list[Effect]) -> bool:
    triggers = (each for held in abilities_of(look, who) if held.effect in begun for each in held.ability.triggers)
    steps = (step for each in triggers if each.topic.name != "check-rolled" for step in each.do.steps())
    return any(step.needs_a_moment or isinstance(step, DamageStep | SaveStep) for step in steps)


def _duration(look: Look, begun: list[Effect], frame: Frame) -> tuple[float, float]:
    """The most rounds that it lasts, and the chance of each after the first."""
    if not begun:
        return A_WHILE, 1
    effect = begun[0]
    given = [held.ability for who in look.actors() for held in abilities_of(look, who) if held.effect == effect]
    if effect.name == "prone" or any(
        each.ends and "free" not in each.options for one in given for each in one.modifiers
    ):
        return SHORT, 1
    stays = KEPT_UP if frame.values.get("concentration") else 1
    stays *= frame.facts.get("fails", STILL_HELD) if effect.save else STILL_HELD if effect.dc else 1
    if effect.zone and frame.targets == (frame.actor,):
        stays *= IN_AN_AREA if frame.ability(look).basics.range else IN_AN_AURA
    on_a_wound = (each.do for one in given for each in one.triggers if each.topic.name == "was-hurt")
    stays *= UNDISTURBED if any("end" in vars(step) for block in on_a_wound for step in block.steps()) else 1
    return 1 if effect.until in ("start", "end", "turn") else effect.rounds or LONG, stays
