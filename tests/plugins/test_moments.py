"""One add-on serves every game, through the moments of an attack."""

import pytest

from support import ROOT
from turnlog import AboutToHit, AboutToHurt, Encounter, Event, Ruleset, Turn, WasHurt

FIGHTS = ["d616/skirmish", "fengshui/dodge", "srd5/street", "wish/ambush", "woa/skirmish", "wod/flank"]


class Noted(Event):
    amount: int


def add_on(at_hit=None, at_hurt=None):
    rules = Ruleset("charm")
    rule = rules.rule("charm", "A charm.")
    rules.event("noted", "It hurts for {amount}.")(Noted)

    @rules.at(rule)
    def hitting(turn: Turn, moment: AboutToHit):
        return at_hit and at_hit(moment)

    @rules.at(rule)
    def hurting(turn: Turn, moment: AboutToHurt):
        return at_hurt and at_hurt(moment)

    @rules.at(rule)
    def hurt(turn: Turn, moment: WasHurt):
        turn.emit(Noted(moment.amount), rule)

    return rules


def events(fight, rules):
    lines = (ROOT / f"replays/{fight}.turns").read_text("utf-8").splitlines()
    kept = [line for line in lines if line.startswith(("add ", "arm ", "template ", "counter ", "place ", "link "))]
    script = [f"use {fight.partition('/')[0]}", "use charm", "seed 1", *kept, "autoplay cap=80"]
    game = Encounter.from_text("\n".join(script), plugins=[rules])
    assert game.audit().ok
    return [event for record in game.records() for event in record.events]


@pytest.mark.parametrize("fight", FIGHTS)
def test_a_hit_can_be_turned_aside(fight):
    told = events(fight, add_on(at_hit=lambda moment: moment.but(hits=False)))
    assert any(event.name == "amended" and event.rule == "charm.charm" for event in told)
    assert not any(event["hit"] for event in told if event.name == "attacked")


@pytest.mark.parametrize("fight", FIGHTS)
def test_damage_can_be_changed_and_is_then_heard_of(fight):
    told = events(fight, add_on(at_hurt=lambda moment: moment.but(amount=1)))
    amounts = {event["amount"] for event in told if event.name == "noted"}
    assert amounts and amounts <= {1, 2}  # In srd5, each type of damage in one blow has its own moment.
