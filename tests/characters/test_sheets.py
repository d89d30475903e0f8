"""include, roster, templates, groups, += and -=, hurt and heal."""

from pathlib import Path

import pytest

from support import ROOT
from turnlog import Encounter, InputError, Scenario, simulate

FIGHTS = ("d616", "wod", "wish", "woa", "fengshui", "zones")
GAMES = (*FIGHTS, "hexcrawl")
PLUGINS = [ROOT / "tests/released/plugins/zones.py"]
STAT = dict(zip(GAMES, ("agility", "strength", "toughness", "pool", "attack", "fight", "survival"), strict=True))
scenes = pytest.mark.parametrize("scene", ["", "scene One"])


def play(rules, *lines):
    return Encounter.from_text("\n".join([f"use {rules}", "seed 1", *lines]), plugins=PLUGINS * (rules == "zones"))


def stat(game, actor, name):
    return game.ask(f"actor {actor}")[name]


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def test_an_include_is_found_beside_its_script_and_the_log_outlives_it(turnlog, played):
    write("cast/party.turns", "include more.turns\nroster party.csv\n")
    write("cast/more.turns", "add A agility=3\n")
    write("cast/party.csv", "Name,Agility\nB,4\n")
    log = played("use d616\nseed 1\ninclude cast/party.turns\nset A agility+=1\n")
    for each in Path("cast").iterdir():
        each.unlink()
    game = Encounter.load(log)
    assert (stat(game, "A", "agility"), stat(game, "B", "agility"), game.audit().ok) == (4, 4, True)


@pytest.mark.parametrize("line", ["add B agilty=3", "frobnicate", "Nobody: end", "expect refused", 'add "B'])
def test_an_error_in_an_include_names_its_file_and_line(turnlog, line):
    write("inner.turns", f"# cast\nadd A\n{line}\n")
    write("outer.turns", "use d616\ninclude inner.turns\n")
    ran = turnlog("play", "outer.turns")
    assert ran.status in (1, 2) and "inner.turns:3" in ran.out + ran.err


@pytest.mark.parametrize("target", ["outer.turns", "inner.turns", "./inner.turns", "absent.turns", "."])
def test_a_loop_or_an_unreadable_include_is_an_error_at_its_line(turnlog, target):
    write("inner.turns", f"include {target}\n")
    write("outer.turns", "use d616\ninclude inner.turns\n")
    ran = turnlog("play", "outer.turns")
    assert ran.status == 2 and "inner.turns:1" in ran.err


def test_a_file_can_be_included_twice_and_at_the_prompt(turnlog, played):
    write("hit.turns", "hurt A 5\n")
    log = played("use d616\nadd A resilience=1\ninclude hit.turns\ninclude hit.turns\n")
    assert turnlog("act", log, "include hit.turns").status == 0
    assert stat(Encounter.load(log), "A", "health") == 15


def test_an_include_can_hold_the_use_lines(turnlog, played):
    write("house.turns", "use d616\nadd A\n")
    assert stat(Encounter.load(played("include house.turns\nhurt A 1\n")), "A", "health") == 9


@scenes
@pytest.mark.parametrize("rules", GAMES)
def test_a_roster_adds_actors_with_stats_counters_and_text(turnlog, rules, scene):
    write("party.csv", f"Name;Side;{STAT[rules].upper()};Karma;Notes\nZoë;a;4.0;3;quick\nOld Tom;b;;2;slow\n")
    game = play(rules, "add Usual", scene, "roster party.csv", '"Old Tom": spend Karma')
    assert [stat(game, "Zoë", name) for name in (STAT[rules], "karma", "notes")] == [4, 3, "quick"]
    assert stat(game, '"Old Tom"', STAT[rules]) == stat(game, "Usual", STAT[rules])
    assert stat(game, '"Old Tom"', "karma") == 1
    assert Encounter.from_text(game.script(), plugins=PLUGINS).state() == game.state()


def test_a_roster_of_templates_puts_no_one_in_play(turnlog):
    write("beasts.csv", "Name,Agility,Venom,Notes\nSnake,4,2,hisses\n")
    game = play("d616", "roster beasts.csv templates=yes", "add Asp like=Snake")
    assert list(game.state()["actors"]) == ["Asp"]
    assert [stat(game, "Asp", name) for name in ("agility", "venom", "notes")] == [4, 2, "hisses"]


@pytest.mark.parametrize("rows", ["B,1,1,1\nC,many,1,2", "B,1,1,1\nA,2,1,2", "B,1,1,1\nb,2,1,2"])
def test_a_roster_with_a_bad_row_adds_no_one(turnlog, played, rows):
    write("party.csv", f"Name,Agility,Rank,Karma\n{rows}\n")
    log = played("use d616\nadd A\n")
    assert turnlog("act", log, "roster party.csv").status != 0
    game = Encounter.load(log)
    assert list(game.state()["actors"]) == ["A"] and "karma" not in game.state()["actors"]["A"]


@scenes
@pytest.mark.parametrize("rules", FIGHTS)
@pytest.mark.parametrize("source", ["template", "add"])
def test_like_copies_arms_and_counters_and_each_copy_has_its_own(rules, scene, source):
    kit = (f"{source} Beast {STAT[rules]}=4", "counter Beast Venom 3", "arm Beast Bite costs=Venom:1")
    game = play(rules, *kit, scene, "add Wolf like=Beast count=2", "Wolf1: spend Venom")
    assert [stat(game, name, "venom") for name in ("Wolf1", "Wolf2")] == [2, 3]
    assert (stat(game, "Wolf2", "arms"), stat(game, "Wolf2", STAT[rules])) == (("Bite",), 4)


@scenes
@pytest.mark.parametrize("rules", FIGHTS)
def test_a_group_rolls_one_initiative(rules, scene):
    game = play(rules, "add A side=a", "add Wolf count=4 side=b", scene, "Wolf: initiative")
    assert len({stat(game, f"Wolf{n}", "initiative") for n in range(1, 5)}) == 1
    assert {roll.by for record in game.records() for roll in record.rolls if roll.faces} == {"Wolf1"}


@pytest.mark.parametrize("rules", ["d616", "srd5"])
def test_a_placed_group_shares_the_initiative_that_is_rolled_for_it(rules):
    game = play(rules, "add A side=a", "add Wolf count=6 side=b at=5,0", "start")
    rolled = [f for record in game.records() for f in record.events if f.name == "initiative-rolled"]
    assert len({fact["total"] for fact in rolled if fact["actor"] != "A"}) <= 1
    assert len({stat(game, f"Wolf{n}", "initiative") for n in range(1, 7)}) == 1


@scenes
def test_a_group_fills_the_nearest_free_spaces(scene):
    game = play("d616", scene, "add A at=5,5", "add Wolf count=8 at=5,5")
    ring = {(x, y) for x in (4, 5, 6) for y in (4, 5, 6)} - {(5, 5)}
    assert {tuple(stat(game, f"Wolf{n}", "at")) for n in range(1, 9)} == ring


def test_a_group_line_passes_over_the_fallen():
    game = play("d616", "add A at=0,0 resilience=9", "add Wolf count=3 at=5,0", "hurt Wolf2 99")
    assert [record.event("attacked")["attacker"] for record in game.enter("Wolf: attack A")] == ["Wolf1", "Wolf3"]


def test_a_group_takes_its_turns_with_one_line():
    game = play("d616", "add A side=a initiative=1", "add Wolf count=3 side=b", "Wolf: initiative total=9", "start")
    game.enter("Wolf: end")
    assert game.ask("turn")["actor"] == "A"


def test_a_whole_group_can_attack_in_its_shared_turn():
    cast = ("add A side=a at=0,0 resilience=9 initiative=1", "add Wolf count=3 side=b at=5,0 flying=yes")
    game = play("d616", *cast, "Wolf: initiative total=9", "start")
    assert [record.refused for record in game.enter("Wolf: attack A")] == [None] * 3
    assert [record.refused.rule for record in game.enter("Wolf: attack A")] == ["d616.turn"] * 3


@scenes
@pytest.mark.parametrize("rules", GAMES)
def test_a_stat_or_a_counter_changes_by_so_much(rules, scene):
    name = STAT[rules]
    game = play(rules, f"add A {name}=3", "counter A Focus 5 max=9", scene, f"set A {name}+=2 focus-=4")
    game.declare(f"set A {name}-=1 focus+=2")
    assert (stat(game, "A", name), stat(game, "A", "focus")) == (4, 3)


def test_a_plus_that_could_mean_add_is_refused_and_a_signed_stat_is_set():
    game = play("d616", "add A health=49 melee=1", "set A melee=+3")
    refused = game.declare("set A health=+10").refused
    assert refused.rule == "core.set" and "health+=10" in refused.text
    assert (stat(game, "A", "health"), stat(game, "A", "melee")) == (49, 3)


@pytest.mark.parametrize("change", ["rank-=9", "size+=1", "speed+=1", "focus-=6", "health+=x", "at+=1", "side+=1"])
def test_a_change_that_makes_no_sense_changes_nothing(change):
    game = play("d616", "add A", "counter A Focus 5")
    before = game.state()["actors"]
    try:
        assert game.declare(f"set A {change}").refused
    except InputError:
        assert game.state()["actors"] == before


HEALTH = [
    ("d616", "health", 10, 7, 8, 10),
    ("wod", "health", "healthy", "injured", "hurt", 7),
    ("wish", "wounds", 0, 3, 2, 9),
    ("woa", "morale", 5, 2, 3, 5),
    ("fengshui", "wounds", 0, 3, 2, 35),
]


@scenes
@pytest.mark.parametrize(("rules", "name", "full", "hurt", "better", "fatal"), HEALTH)
def test_hurt_and_heal_use_the_games_units_and_end_fights(rules, name, full, hurt, better, fatal, scene):
    game, seen = play(rules, "add A side=a", "add B side=b", scene), []
    for line in ("hurt A 3", "heal A 1", "heal A 99"):
        game.declare(line)
        seen.append(stat(game, "A", name))
    assert seen == [hurt, better, full]
    game.declare(f"hurt A {fatal}")
    assert (stat(game, "A", "out"), game.winner) == (True, "b")


@pytest.mark.parametrize(("rules", "fatal"), [(row[0], row[-1]) for row in HEALTH])
def test_healing_brings_the_fallen_back(rules, fatal):
    game = play(rules, "add A side=a", "add C side=a", "add B side=b", f"hurt A {fatal}", "heal A 3")
    assert not stat(game, "A", "out")


@pytest.mark.parametrize(
    ("lines", "full"),
    [(["add A health=100"], 100), (["add A resilience=2 health=20"], 60), (["add A", "set A resilience=3"], 90)],
)
def test_full_health_follows_the_sheet(lines, full):
    assert stat(play("d616", *lines, "hurt A 5", "heal A 999"), "A", "health") == full


def test_a_copy_heals_as_far_as_its_templates_health():
    game = play("d616", "template Ogre health=100", "add B like=Ogre", "hurt B 50", "heal B 999")
    assert stat(game, "B", "health") == 100


def test_the_dead_are_past_healing():
    assert play("d616", "add A", "hurt A 20").declare("heal A 30").refused


def test_hurt_says_what_to_do_where_a_game_names_no_health():
    assert "stress" in play("zones", "add A").declare("hurt A 1").refused.text


def test_a_fights_wounds_are_healed_on_the_road():
    game = play("hexcrawl\nuse d616", "add A", "scene One rules=d616", "hurt A 6", "end-scene", "heal A 2")
    game.declare("scene Two rules=d616")
    assert stat(game, "A", "health") == 6


def test_a_simulation_reads_a_groups_name_as_play_does():
    lines = ("use d616", "add A side=a at=0,0", "add Wolf count=2 side=b at=3,0", "autoplay cap=1")
    script = "\n".join([*lines, "counter Wolf Venom 1", "effect Slowed on=Wolf"])
    kept = simulate(Scenario(script), 1, workers=1).keep(1)
    assert [record.line for record in kept.records() if record.refused] == []
    assert [stat(kept, wolf, "venom") for wolf in ("Wolf1", "Wolf2")] == [1, 1]
