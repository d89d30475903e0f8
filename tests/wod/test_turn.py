import pytest

from turnlog import Encounter
from wod.scripts import dice, each, facts, play, refusal, resolve

STRICT = ("add Slow initiative=5", "add Middle initiative=10", "add Fast initiative=15")


@pytest.mark.parametrize(
    ("stats", "total"), [("", 11), ("dexterity=4 wits=3 celerity=2", 16), ("health=mauled", 9), ("rage=3", 11)]
)
def test_initiative_is_a_die_with_dexterity_wits_and_celerity_less_wounds(stats, total):
    assert play(f"add Red {stats}").declare("Red: initiative dice=7").event("initiative-rolled")["total"] == total


@pytest.mark.parametrize(("option", "rolls"), [("each-turn", ["Red"]), ("once", [])])
def test_initiative_lasts_one_turn_unless_the_option_keeps_it(option, rolls):
    game = play("add Red", "Red: initiative total=9", options=f"initiative={option}")
    assert not facts(game.declare("resolve"), "initiative-rolled")
    assert each(game.declare("resolve"), "initiative-rolled", "actor") == rolls


@pytest.mark.parametrize(("blue", "attackers"), [("initiative=9", ["Red"]), ("initiative=10 wits=3", ["Blue"])])
def test_the_higher_initiative_and_then_the_higher_rating_strikes_first(blue, attackers):
    blows = [f"{one}: attack {other} successes=1 damage=7" for one, other in [("Red", "Blue"), ("Blue", "Red")]]
    record = resolve("add Red initiative=10", f"add Blue {blue}", *blows)
    assert each(record, "attacked", "attacker") == attackers


def test_a_tie_of_ratings_too_acts_at_once():
    blows = [f"{one}: attack {other} successes=1 damage=7" for one, other in [("Red", "Blue"), ("Blue", "Red")]]
    record = resolve("add Red initiative=10", "add Blue initiative=10", *blows)
    assert each(record, "actor-out", "actor") == ["Blue", "Red"]
    assert record.event("tie-broken")["together"]
    assert record.event("encounter-ended")["winner"] is None


@pytest.mark.parametrize(
    ("line", "rule"),
    [("move to=1,1", "wod.turn"), ("attack Blue", "wod.turn"), ("do hide", "wod.turn"), ("defend", "wod.defence")],
)
def test_the_lock_closes_declarations_until_the_turn_is_resolved(line, rule):
    game = play("add Red", "add Blue", "lock")
    assert refusal(game, f"Red: {line}") == rule
    game.declare("resolve")
    assert refusal(game, f"Red: {line}") is None
    assert game.ask("turn")["round"] == 2


def test_by_default_anyone_may_declare_first():
    assert refusal(play(*STRICT), "Fast: move to=1,1") is None


def test_in_strict_order_the_lowest_initiative_declares_first():
    game = play(*STRICT, options="declare-order=strict")
    lines = ["Middle: defend", "Slow: move to=1,1", "Slow: defend", "Fast: defend", "Middle: defend", "Slow: defend"]
    assert [refusal(game, line) is None for line in lines] == [False, True, True, False, True, False]
    assert game.ask("turn")["actor"] == "Fast"


def test_in_strict_order_passing_early_shuts_no_one_out():
    game = play(*STRICT, "Fast: end", options="declare-order=strict")
    assert [refusal(game, line) for line in ("Slow: end", "Middle: defend")] == [None, None]


def test_in_strict_order_a_reflex_may_come_late_but_not_early():
    game = play(*STRICT, options="declare-order=strict")
    assert refusal(game, "Fast: reflex to=1,1 successes=1") == "wod.initiative"
    for line in ("Slow: attack Fast", "Middle: end", "Fast: move to=9,0"):
        game.declare(line)
    assert refusal(game, "Slow: reflex to=Fast successes=1") is None


def test_several_actions_split_the_pool_unless_each_states_its_own():
    cast = ("add Red dexterity=4 brawl=3", "add Blue")
    assert dice(resolve(*cast, *["Red: attack Blue damage=0"] * 2), "attack") == [3, 3]
    assert dice(resolve(*cast, *[f"Red: attack Blue damage=0 pool={n}" for n in (5, 2)]), "attack") == [5, 2]


def test_do_takes_the_turns_action_but_leaves_its_move():
    game = play("add Red", "add Blue", "Red: do reload")
    lines = ("attack Blue", "do reload", "move to=1,1", "do shout cost=0")
    assert [refusal(game, f"Red: {line}") for line in lines] == ["wod.turn", "wod.turn", None, None]


@pytest.mark.parametrize("change", ["remove Blue", "set Blue out=yes", "set Red out=yes", "Red: approach distance=99"])
def test_an_attack_lapses_on_the_record_if_either_party_has_gone(change):
    record = resolve("add Red", "add Blue", "add Green", "Red: move to=Blue", "Red: attack Blue", change)
    assert (len(facts(record, "attack-lapsed")), facts(record, "attacked")) == (1, [])


@pytest.mark.parametrize(("faces", "rolled"), [((5, 2), [5, 2]), ((9, 0), [7, 3])])
def test_reported_faces_say_how_a_pool_was_split_up_to_the_whole_of_it(faces, rolled):
    reports = [f"dice={','.join('2' * count)}" if count else "" for count in faces]
    lines = [f"Red: attack Blue damage=0 {report}" for report in reports]
    assert dice(resolve("add Red dexterity=4 brawl=3", "add Blue", *lines), "attack") == rolled


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("start", "goal"), [("1,0", "9,0"), ("9,0", "1,0")])
def test_a_blow_made_at_once_with_a_move_lands_at_either_end_of_it_whoever_was_added_first(order, start, goal):
    cast = ["add Red initiative=10", f"add Blue initiative=10 at={start}"][::order]
    record = resolve(*cast, f"Blue: move to={goal}", "Red: attack Blue successes=1 damage=0")
    assert each(record, "attacked", "yards") == [1]


@pytest.mark.parametrize("line", ["attack Blue dice=6,7", "defend dice=6,7"])
def test_faces_held_for_someone_who_is_removed_are_unused(line):
    game = play("add Red", "add Blue", "add Green", f"Red: {line}")
    assert list(game.declare("remove Red").event("dice-unused")["faces"]) == [6, 7]
    assert not facts(game.declare("resolve"), "dice-unused")


def test_the_script_of_a_what_if_plays_to_the_same_events():
    lines = ["Red: move to=Blue", "Red: attack Blue", "Blue: reflex to=Red successes=1", "Blue: attack Red"]
    game = play("add Red", "add Blue at=9,0", *lines, "Blue: defend abort=yes", "resolve")
    branch = game.whatif(insert=[(3, "Red: initiative")]).branch
    again = Encounter.from_text(branch.script())
    assert [each.to_json()["events"] for each in again.records()] == [
        each.to_json()["events"] for each in branch.records()
    ]
