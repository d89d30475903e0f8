import pytest

from support import COVER, ROOT
from turnlog import Action, Encounter, Event, Fields, InputError, Look, Name, Ruleset, RulesetError, Turn, TurnStarted
from turnlog_wod import Move

tailwind = Ruleset("tailwind", needs=["wod"])
WIND = tailwind.rule("wind", "A tailwind adds 5 yards, and a gust as many more as it says.", source="House rules")


@tailwind.extend("move")
class Gust(Fields):
    gust: int = 0


@tailwind.event("blown", "The wind is behind {actor}{gust?, gusting {gust}}.")
class Blown(Event):
    actor: Name
    gust: int = 0


@tailwind.amend("wod.rate", WIND)
def faster(look: Look, yards, actor, pace, dexterity):
    return yards + 5


@tailwind.before
def gusting(turn: Turn, action: Move):
    gust = turn.fields(Gust).gust
    turn.require(gust <= 10, WIND, "a gust of {gust} is a gale", gust=gust)
    if gust:
        turn.emit(Blown(action.actor, gust), WIND)


@tailwind.listen
def each_turn(turn: Turn, event: TurnStarted):
    turn.emit(Blown(event.actor), WIND)


def game(*more):
    encounter = Encounter("wod", tailwind, *more, seed=1)
    encounter.declare("add A")
    return encounter


def test_an_add_on_wraps_a_calculation_and_is_credited():
    windy = game()
    windy.declare("A: move to=100,0")
    record = windy.declare("resolve")
    assert record.event("moved")["yards"] == 31
    assert record.event("amended", calculation="wod.rate", before=26, after=31).rule == "tailwind.wind"
    assert "House rules" in windy.explain(record.n) and "tailwind" in windy.ask("rate A").working[-1]


def test_an_add_on_adds_a_field_and_can_refuse():
    assert game().declare("A: move to=1,0 gust=3").event("blown", gust=3)
    assert game().declare(Move("A", (1, 0)), gust=11).refused.rule == "tailwind.wind"


def test_an_add_on_listens_for_a_turns_start():
    assert game().declare("resolve").event("blown", actor="A")


def test_amendments_apply_in_the_order_of_use():
    double = Ruleset("double")
    double.amend("wod.rate", double.rule("double", "Twice."))(lambda look, yards, *_: 2 * yards)
    assert game(double).ask("rate A")["yards"] == 62


def test_what_an_add_on_forbids_is_not_offered():
    rooted = Ruleset("rooted")
    rule = rooted.rule("rooted", "No one moves.")

    @rooted.before
    def forbid(turn: Turn, action: Move):
        turn.refuse(rule)

    games = [game(), game(rooted)]
    for each in games:
        each.declare("add B")
    assert [any(isinstance(action, Move) for action in each.legal("A")) for each in games] == [True, False]


def claiming_move(replaces):
    rules = Ruleset("teleport")

    @rules.action("move", replaces=replaces)
    class Blink(Action):
        pass

    @rules.decide
    def blink(turn: Turn, action: Blink):
        turn.refuse(WIND, "blinked")

    return rules


def test_a_later_verb_shadows_an_earlier_one_which_is_still_reached_unless_it_is_replaced():
    shadowing, replacing = game(claiming_move(False)), game(claiming_move(True))
    assert [each.declare("A: move").refused.text for each in (shadowing, replacing)] == ["blinked"] * 2
    record = shadowing.declare("A: wod.move to=1,0")
    assert (record.line, record.refused) == ("A: wod.move to=1,0", None) and shadowing.audit().ok
    with pytest.raises(InputError, match="unknown verb"):
        replacing.declare("A: wod.move to=1,0")


def test_a_missing_base_is_named():
    with pytest.raises(RulesetError, match='tailwind needs wod: put "use wod" before it'):
        Encounter(tailwind, "wod")


def test_listeners_that_feed_each_other_stop_at_the_limit():
    echo = Ruleset("echo")

    @echo.listen
    def again(turn: Turn, event: Blown):
        turn.emit(event, WIND)

    assert game(echo).declare("resolve").refused.rule == "core.limit"


def test_the_bundled_house_rule_is_short_credited_and_the_one_in_the_manual():
    house_rule = ROOT / "replays/wod/quick_feet.py"
    source = house_rule.read_text("utf-8")
    assert len(source.splitlines()) < 20 and source in (ROOT / "docs/plugins.md").read_text("utf-8")
    result = Encounter.from_text(COVER).whatif(use=["quick-feet"], plugins=[house_rule])
    assert result.first_difference == 11 and result.branch.ask("actor Runner")["health"] == "healthy"
    assert "quick-feet.lead: Any lead" in result.branch.explain(11)
