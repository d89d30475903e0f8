"""The Hide action, and being found."""

from turnlog import Action, Component, Event, Look, Name, Turn, TurnEnded, Unhidden, Unhide, Unlisted, World
from turnlog.abilities import modifiers
from turnlog_srd5.aim import cover_of
from turnlog_srd5.book import rules, srd
from turnlog_srd5.checks import PLAIN, Luck, check_bonus, make_check
from turnlog_srd5.conditions import conditions
from turnlog_srd5.movement import MAP, sizes_above
from turnlog_srd5.rolling import Bonus
from turnlog_srd5.sight import would_see
from turnlog_srd5.topics import ABILITY_CHECK, MOVEMENT, CheckFacts, Moving
from turnlog_srd5.turns import Cost, pay_for

HIDE = rules.rule(
    "hide",
    """No one can hide from a foe who sees them clearly: (reading) it takes three-quarters cover from each, or being
    unseen. Their Stealth then has to beat every foe's passive Perception, or they are not hidden at all. They are given
    away by attacking, by casting aloud, by ending a turn in a foe's plain view, or by a Perception check that meets
    their Stealth. With no map, that there is somewhere to hide is taken on trust.""",
    source=srd("Hide", "Hiding", "Unseen Attackers and Targets", "Search"),
    refusal="{foe} can see {actor} clearly",
)


class Hiding(Component):
    gm_only = True
    stealth: int


@rules.action("hide", rolls={"check": 20})
class Hide(Action):
    """Try to hide from all your foes."""

    takes: Cost = None
    advantage: bool = False
    disadvantage: bool = False
    bonus: Bonus = 0


@rules.event("hid", "{actor} {success?is hidden|is noticed}.")
class Hid(Event):
    actor: Name
    success: bool
    stealth: Unlisted[int]


def _watchers(look: Look, actor: str) -> list[str]:
    return [each for each in look.opponents(actor) if conditions(look, each).isdisjoint(("unconscious", "petrified"))]


def seen_clearly_by(look: Look, actor: str) -> str | None:
    slips_behind = modifiers(look, MOVEMENT, Moving(actor, "walk")).giving("hides-behind")
    for foe in _watchers(look, actor) if MAP.at(look, actor) else ():
        sight = MAP.sight(look, foe, actor)
        is_behind = slips_behind and sight.behind and sizes_above(look, sight.behind, actor) > 0
        if cover_of(sight) in ("none", "half") and not is_behind and would_see(look, foe, actor):
            return foe
    return None


def passive_perception(look: Look, actor: str) -> int:
    found = modifiers(look, ABILITY_CHECK, CheckFacts(actor, "perception", "wis", False))
    luck = 5 * (bool(found.giving("advantage")) - bool(found.giving("disadvantage")))
    return 10 + int(check_bonus(look, actor, "perception")) + luck


@rules.decide
def hide(turn: Turn, action: Hide) -> None:
    pay_for(turn, action.actor, "hide", action.takes)
    take_hide(turn, action.actor, Luck(action.advantage, action.disadvantage, action.bonus))


def take_hide(turn: Turn, actor: str, luck: Luck = PLAIN) -> None:
    # Someone whom the hider does not know of may notice them, but must not be found out by a refusal.
    foe = seen_clearly_by(turn, actor)
    turn.require(foe is None or turn.is_secret_from(actor, foe), HIDE, actor=actor, foe=foe)
    stealth = make_check(turn, "check", actor, "stealth", None, luck).total
    success = (foe is None or turn.waives(HIDE)) and all(
        stealth > passive_perception(turn, each) for each in _watchers(turn, actor)
    )
    turn.emit(Hid(actor, success, stealth), HIDE)
    if success:
        turn.hide(actor, turn.side(actor))


def give_away(turn: Turn, actor: str) -> None:
    """Someone whom the GM has hidden stays so."""
    if turn.world.find(Hiding, actor) and turn.is_hidden(actor):
        turn.carry_out(Unhide(actor))


def search(turn: Turn, searcher: str, perception: int) -> None:
    for actor, row in turn.world.all(Hiding).items():
        if turn.side(actor) != turn.side(searcher) and perception >= row.stealth:
            give_away(turn, actor)


@rules.listen
def in_plain_view(turn: Turn, event: TurnEnded) -> None:
    for actor in turn.world.all(Hiding) if Hiding in turn.world.tables else ():
        if seen_clearly_by(turn, actor):
            give_away(turn, actor)


@rules.evolve
def hid(world: World, event: Hid) -> None:
    if event.success:
        world.put(Hiding(event.stealth), event.actor)


@rules.evolve
def found(world: World, event: Unhidden) -> None:
    world.drop(Hiding, event.actor)
