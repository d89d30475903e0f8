"""An honest log always passes, and all that a GM dictated is listed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog import Encounter, InputError, Ruleset, Scenario, simulate
from turnlog.analysis.audit.report import audit_json, verdict

GAMES = ("d616", "fengshui", "wish", "woa", "wod", "wod declare-order=strict", "d616\nuse objectives")
GM_LINES = (
    "roll 900d6!",
    "roll 2d6 dice=3,4",
    "add Late side=red",
    "add Shade side=blue hidden=yes",
    "unhide Shade",
    "remove Bob2",
    "set Ann side=blue",
    "scene Aside with=Ann,Bob1",
    "end-scene",
    "rewind 3",
    "autoplay cap=3",
    "Ann: attack Bob1",
    "Ann: attack Bob1 secret=yes",
    "Bob1: attack Ann dice=1,2",
    "Ann: initiative total=12",
    "Nobody: end",
)
TRAVEL = "hexcrawl encounter-die=3\nuse d616\ntemplate Wolf\nwandering Wolves like=Wolf number=1d2"


@settings(max_examples=120)
@given(st.sampled_from([*GAMES, TRAVEL]), st.booleans(), st.randoms(use_true_random=True))
def test_an_honest_log_passes_and_a_what_if_with_no_change_changes_nothing(rules, seeded, random):
    game = Encounter.from_text(f"use {rules}\n{'seed 4' * seeded}\nadd Ann side=red\nadd Bob side=blue count=3")
    for _ in range(25):
        upcoming = game.next()
        offered = [action for actor in (upcoming.actors[:1] if upcoming else ()) for action in game.legal(actor)]
        step = random.choice(offered) if offered and random.random() < 0.7 else upcoming and upcoming.then
        try:
            if not step or random.random() < 0.4:
                game.enter(random.choice(GM_LINES))
            else:
                game.declare(step, dice=[random.randint(1, 6)] if random.random() < 0.2 else None)
        except InputError:
            continue
    assert game.audit().problems == []
    assert game.whatif().changes == ()
    if not seeded:
        game.reveal()
        assert game.audit().problems == []


def test_dice_that_a_refusal_rested_on_stay_on_the_record_and_are_listed():
    game = Encounter.from_text("use wod declare-order=strict\nadd Ann\nadd Bob count=6 wits=0\nset Ann wits=20")
    record = game.declare("Ann: attack Bob1")
    assert record.refused and len(record.rolls) == 2 and "initiative roll" in game.show(record.n)
    assert game.audit().ok and game.audit().refused_rolls == [record.n]


def test_a_simulated_log_says_so_and_names_its_change_of_dice():
    kept = simulate(Scenario("use d616\nseed 1\nadd A at=0,0\nadd B at=2,0"), 0, seed=5, cap=1).keep(1)
    found = kept.audit()
    assert verdict(found).startswith("simulated from record 3")
    assert [each["n"] for each in audit_json(found)["key_changes"]] == [3]


def test_a_what_if_says_so_wherever_a_verdict_is_shown(turnlog, played):
    log = played("use d616\nadd A\nadd B\nadd C")
    turnlog("whatif", log, "--drop", 3, "-o", "b.turnlog")
    assert "b.turnlog: What-if" in turnlog("audit", log, "b.turnlog").out
    page = Encounter.load("b.turnlog").page()
    assert "Audit: What-if" in page and "✓" not in page.partition("<script")[0]


def test_dictated_results_and_actors_added_again_are_listed(turnlog, played):
    cast = "use d616\nseed 1\nadd Ann at=0,0\nadd Bob at=1,0\n"
    log = played(cast + "Ann: attack Bob damage=500\nremove Bob\nadd Bob health=900")
    assert [each["n"] for each in turnlog("audit", log, "--json").json[0]["dictated"]] == [3, 5]
    assert "states damage=500" in turnlog("audit", log).out


def test_an_edit_to_a_data_file_in_the_course_of_a_log_is_placed(tmp_path):
    def house():
        rules = Ruleset("house")
        rules.data_files(tmp_path / "table.csv")
        return rules

    log = tmp_path / "log"
    for n, content in enumerate(("1", "2", "1")):
        (tmp_path / "table.csv").write_text(content)
        game = Encounter.open(log, plugins=[house()]) if n else Encounter(house(), seed=1)
        game.declare("roll d6")
        n or game.save(log)
    changes = audit_json(Encounter.load(log, plugins=[house()]).audit())["rule_changes"]
    assert changes == [{"n": n, "text": "From here house has been edited."} for n in (2, 3)]


@pytest.mark.parametrize("game", ["d616", "wod", "woa"])
def test_a_slip_for_a_skill_is_refused_and_an_unknown_one_is_said(game):
    slip = {"d616": "agilty", "wod": "dexterty", "woa": "atletics"}[game]
    table = Encounter.from_text(
        f"use {game}\nuse objectives\nadd A\nobjective gate A skill={slip}\nobjective lock A skill=sabotage"
    )
    assert "did you mean" in table.declare("A: attempt gate").refused.text
    assert table.declare("A: attempt lock").event("skill-unknown")


def test_a_name_may_hold_the_word_limit():
    game = Encounter.from_text("use wod\nadd A\nplace city-limits at=9,0")
    assert not game.declare("A: move to=city-limits").refused


def test_a_pool_past_the_limit_is_refused_when_declared_and_never_sticks_the_turn():
    game = Encounter.from_text("use wod\nadd A dexterity=2000\nadd B")
    assert game.declare("A: attack B pool=1001").refused
    game.declare("A: attack B")
    assert not game.declare("resolve").refused


def test_an_endless_route_gets_its_limit():
    with pytest.raises(InputError, match="limit of 10,000"):
        Encounter("hexcrawl").declare("route 0101 600000.600000")
