"""A gunfight with cards for initiative, exploding dice, rerolls and held turns.

Its parts are those of Savage Worlds, by Shane Lacy Hensley (Pinnacle Entertainment Group). It is not that game.
"""

from collections.abc import Iterator
from random import Random

import turnlog
from turnlog import Action, Component, Event, Legal, Look, Name, Turn, View, World
from turnlog import toolkit as kit

rules = turnlog.Ruleset("showdown", title="A gunfight at noon")

TURNS = rules.rule("turns", "Each round, deal everyone a card. The highest acts first, and has one action.")
HOLD = rules.rule("hold", "To take a held turn during a foe's, beat their nerve die with your own.")
SHOOT = rules.rule("shoot", "An exploding shooting die of 4 or more wounds. Two wounds put you out.")
LUCK = rules.rule("luck", "Spend a point of luck to roll a shot again, and keep the better total.")


@rules.stats
class Gunfighter(Component):
    shooting: kit.ladders.DieSize = 6
    nerve: kit.ladders.DieSize = 6
    luck: int = 1


@rules.state()
class Body(Component):
    wounds: int = 0


deck = kit.Deck(rules, TURNS, [*kit.PLAYING_CARDS, "Joker", "Joker"])
rerolls = kit.Rerolls(rules, LUCK, Gunfighter, "luck")
downfall = kit.Downfall(rules, SHOOT, "wounds", lambda look, actor: look.world.get(Body, actor).wounds >= 2)
rules.health("wounds", lambda look, actor: 2, wounds=True)


def deal(turn: Turn, actor: str) -> kit.Initiative:
    card = deck.draw(turn, actor)
    return kit.Initiative(deck.cards.index(card) + 1, card)


@rules.event("tested", "{actor} rolls {total} for {trait}.", working="d{sides}: {faces}")
class Tested(Event):
    actor: Name
    trait: str
    sides: int
    faces: tuple[int, ...]
    total: int


def test(turn: Turn, actor: str, trait: str, roll: str, rule: turnlog.Rule) -> int:
    sides = getattr(turn.world.get(Gunfighter, actor), trait)
    faces = kit.ladders.exploding(turn, roll, sides, by=actor)
    turn.emit(Tested(actor, trait, sides, faces, sum(faces)), rule)
    return sum(faces)


def is_quicker(turn: Turn, actor: str, other: str) -> bool:
    return test(turn, actor, "nerve", "interrupt", HOLD) > test(turn, other, "nerve", "interrupt", HOLD)


order = kit.TurnOrder(
    rules, TURNS, deal, actions=1, new_round=lambda turn, _: deck.shuffle(turn), each_round=True, holding=is_quicker
)


@rules.action("shoot", rolls={"shot": None})
class Shoot(Action):
    """Fire at someone."""

    target: Name


class Aimed(kit.Rerollable):
    target: Name


@rules.event("shot", "{attacker} {hit?wounds|misses} {target} with {total}.")
class Shot(Event):
    attacker: Name
    target: Name
    total: int
    hit: bool


@rules.decide
def shoot(turn: Turn, action: Shoot) -> None:
    kit.require_fight(turn)
    kit.require_target(turn, SHOOT, action.actor, action.target)
    turn.spend_action(action.actor)
    rerolls.offer(turn, Aimed(action.actor, test(turn, action.actor, "shooting", "shot", SHOOT), action.target))


@rerolls.of("shot", again=lambda turn, aimed: test(turn, aimed.actor, "shooting", "shot", SHOOT))
def land(turn: Turn, aimed: Aimed) -> None:
    turn.emit(Shot(aimed.actor, aimed.target, aimed.total, aimed.total >= 4), SHOOT)
    downfall.check(turn, aimed.target)


@rules.evolve
def shot(world: World, event: Shot) -> None:
    world.update(Body, event.target, wounds=world.get(Body, event.target).wounds + event.hit)


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    if order.may_act(look, actor) and not look.window(Aimed):
        yield from (Shoot(actor, target) for target in look.opponents(actor))


@rules.bot
def bot(view: View, legal: Legal, random: Random) -> Action | None:
    if aimed := view.window(Aimed):
        return kit.Reroll(aimed.actor) if aimed.total < 4 else None
    return next(iter(legal.of(Shoot)), None)


@turnlog.hookimpl
def turnlog_ruleset() -> turnlog.Ruleset:
    return rules
