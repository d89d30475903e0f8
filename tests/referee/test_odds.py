from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from icepool import d6, d10, d20

from support import ROOT
from support.toy import Body, Step, Strike, Struck, toy
from turnlog import Encounter, InputError

D616 = "use d616\nadd Archer side=a at=0,0 agility=2\nadd Brute side=b at=5,0 agility=4\n"
WOD = """use wod
add Gunner side=a at=0,0
add Mark side=b at=0,10
Gunner: initiative total=30
Mark: initiative total=2
"""
SRD5 = """use srd5
add Mage side=a at=0,0
add Orc side=b at=10,0 ac=13 hp=30 dex=14
add Imp side=b at=11,0 hp=15
add Rat side=b at=10,1 hp=40
arm Mage Fireball save=dex dc=15 damage=8d6 type=fire half=yes area=sphere:20 range=150
arm Mage Bow to-hit=5 damage=1d8+3 type=piercing range=150
"""
SHOT, BOW, FIREBALL = "Archer: attack Brute", "Mage: attack Orc using=Bow", "Mage: cast Fireball at=10,0"
game = Encounter.from_text


def chances(die):
    return {str(value): Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def shares(values):
    counts = Counter(values)
    return {str(value): Fraction(count, counts.total()) for value, count in counts.items()}


@pytest.mark.parametrize(("field", "roll"), [("", "edge"), ("edge=1", "edge"), ("trouble=1", "trouble")])
def test_a_d616_attack_agrees_with_reporting_every_fall_of_the_dice(field, roll):
    fight, line = game(D616), f"{SHOT} {field}"
    falls = product(range(1, 7), repeat=4 if field else 3)
    reports = ({"attack": fall[:3]} | ({roll: fall[3:]} if field else {}) for fall in falls)
    attacks = [fight.fork().declare(line, dice=dice).event("attacked") for dice in reports]
    odds = fight.odds(line, of=["attacked.total", "attacked.damage"])
    assert odds.exact
    assert odds["attacked.total"] == shares(each["total"] for each in attacks)
    assert odds["attacked.damage"] == shares(each["damage"] for each in attacks)


def test_two_edges_are_exact_and_agree_with_every_pair_of_rerolls():
    fight, line = game(D616), f"{SHOT} edge=2"
    falls = product(range(1, 7), repeat=2)
    totals = [
        fight.fork().declare(line, dice={"attack": [2, 3, 4], "edge": each}).event("attacked")["total"]
        for each in falls
    ]
    assert fight.odds(f"{line} dice=2,3,4", of="attacked.total")["attacked.total"] == shares(totals)
    odds = fight.odds(line)
    assert odds.exact and odds["attacked.hit"]["yes"] > fight.odds(f"{SHOT} edge=1")["attacked.hit"]["yes"]


def test_a_ten_die_pool_is_exact_and_is_played_out_by_resolve():
    fight, line = game(WOD), "Gunner: attack Mark weapon=firearm pool=10"
    net = (10 @ d10.map(lambda face: (face >= 6) - (face == 1))).map(lambda count: max(count, 0))
    odds = fight.odds(line, of="attacked.successes")
    assert odds.exact and odds["attacked.successes"] == chances(net)
    assert '"resolve"' in str(odds)
    assert fight.odds(line).exact


@pytest.mark.parametrize("field", ["rolled", "cancelled"])
def test_a_field_that_shows_more_than_the_result_is_still_right(field):
    fight, line = game(WOD), "Gunner: attack Mark weapon=firearm pool=2 damage=1"
    found = []
    for fall in product(range(1, 11), repeat=2):
        twin = fight.fork()
        twin.declare(line, dice=fall)
        found.append(twin.declare("resolve").event("attacked")[field])
    assert fight.odds(line, of=f"attacked.{field}")[f"attacked.{field}"] == shares(found)


def test_a_fireball_on_three_is_exact_for_each():
    odds = game(SRD5).odds(FIREBALL)
    assert odds.exact
    for target, bonus, hp in [("Orc", 2, 30), ("Imp", 0, 15), ("Rat", 0, 40)]:
        damage = (d20 + bonus >= 15).if_else(8 @ d6 // 2, 8 @ d6)
        assert odds[f"damaged.damage target={target}"] == chances(damage)
        assert odds[f"{target}.falls"]["yes"] == damage.probability(">=", hp)


def test_a_saves_total_is_counted_face_by_face():
    asked = "saved.total actor=Orc"
    assert game(f"{SRD5}remove Imp\nremove Rat\n").odds(FIREBALL, of=asked)[asked] == chances(d20 + 2)


def test_without_a_field_it_gives_the_hit_the_damage_and_the_fall():
    odds = game(SRD5).odds(BOW)
    assert odds["attacked.hit"] == {"yes": Fraction(13, 20), "no": Fraction(7, 20)}
    assert odds["damaged.damage"]["none"] == Fraction(7, 20)
    assert all(words in str(odds) for words in ("Mage hits Orc: 65.0%", "Damage to Orc", "█", "Orc falls"))


def test_exploding_dice_state_what_is_left_out():
    odds = toy().odds("roll 1d6!", of="rolled.total")
    assert odds["rolled.total"]["8"] == Fraction(1, 36)
    assert 0 < odds.left_out == 1 - sum(odds["rolled.total"].values()) < 1e-5
    assert "left out" in str(odds)


def test_too_many_ways_are_sampled_with_intervals_and_it_says_so():
    odds = toy().odds("roll 200d1000>=501", "roll 30d1000kh20", "roll 1d2", of="rolled.total expression=1d2", runs=300)
    found = odds.to_json()
    (intervals,) = found["intervals"].values()
    assert (found["exact"], found["runs"]) == (False, 300)
    low, high = intervals["1"]["low"], intervals["1"]["high"]
    assert 0.35 < low < odds["rolled.total expression=1d2"]["1"] < high < 0.65
    assert "Estimated from 300 trials" in str(odds)


def test_a_ruleset_needs_to_do_nothing_and_whoever_is_awaited_passes_unless_a_line_answers():
    fight = toy("set Bob parries=ask\n")
    odds = fight.odds("Ann: strike Bob")
    assert odds["struck.hit"]["yes"] == Fraction(7, 12) and "Bob could react" in str(odds)
    assert fight.odds("Ann: strike Bob", "Bob: parry")["struck.hit"]["yes"] == Fraction(1, 6)


def test_the_command_takes_a_log_or_a_script_and_writes_nothing(turnlog, played):
    log = played(f"{SRD5}{BOW}\nremove Orc\n")
    before = log.read_bytes()
    for source in (log, "game.turns"):
        ran = turnlog("odds", source, BOW, "--at", 6, "--of", "attacked.hit", "--json")
        assert ran.json == [{"exact": True, "odds": {"attacked.hit": {"yes": "13/20", "no": "7/20"}}}]
    assert log.read_bytes() == before


@pytest.mark.parametrize("report", ["dice=18", "total=23", 'paste="1d20 (18) + 5 = 23"'])
def test_a_record_is_thrown_afresh_and_placed_among_its_odds(report):
    odds = game(f"{SRD5}{BOW} {report}\n").odds(record=7, of="attacked.total")
    assert odds["attacked.total"] == chances(d20 + 5)
    assert (odds.actual, odds.to_json()["at_least"]) == ({"attacked.total": 23}, {"attacked.total": "3/20"})


@pytest.mark.parametrize("n", [4, 5])
def test_a_record_that_waited_has_the_same_odds_as_the_one_that_finished_it(n):
    odds = toy("set Bob parries=ask\nAnn: strike Bob dice=6,5\nBob: parry\n").odds(record=n, of="struck.hit")
    assert (odds["struck.hit"]["yes"], odds.actual) == (Fraction(1, 6), {"struck.hit": True})


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        [BOW, "--record", 1],
        ["--record", 99],
        [BOW, "--of", "attacked.mood"],
        [BOW, "--of", "luck"],
        [BOW, "--of", ""],
        ["Nobody: dodge"],
        ["rewind 1 reason=x"],
        ["ask actor Orc"],
        ["autoplay"],
        ["seed 3"],
        [""],
        ["expect attacked"],
        [BOW, "--as", "Nobody"],
    ],
    ids=str,
)
def test_a_question_without_an_answer_is_unusable_input(turnlog, played, arguments):
    ran = turnlog("odds", played(SRD5), *arguments)
    assert (ran.status, ran.out) == (2, "") and ran.err


@pytest.mark.parametrize(
    "secrets",
    [
        ("add Foe side=b at=5,0 ac=8 hp=5 private=yes", "add Foe side=b at=5,0 ac=19 hp=80 private=yes"),
        (
            "add Foe side=b at=5,0\nadd Spy side=b at=4,0 hidden=yes",
            "add Foe side=b at=5,0\nadd Spy side=b at=9,9 hidden=yes",
        ),
        ("add Foe side=b at=5,0\nset Foe ac=8 secret=yes", "add Foe side=b at=5,0\nset Foe ac=19 secret=yes"),
    ],
)
def test_a_players_odds_do_not_depend_on_a_secret(secrets):
    line = "Mage: attack Foe using=Bow"
    one, other = (game(f"{SRD5}{secret}\n") for secret in secrets)
    assert str(one.odds(line)) != str(other.odds(line))
    assert str(one.odds(line, viewer="Mage")) == str(other.odds(line, viewer="Mage"))
    for each in (one, other):
        each.declare(line, total=6)
    assert str(one.odds(record=len(one), viewer="Mage")) == str(other.odds(record=len(one), viewer="Mage"))


def test_a_player_gets_no_odds_of_a_secret_record_or_a_secret_field():
    fight = toy("Ann: strike Bob secret=yes\n")
    with pytest.raises(InputError):
        fight.odds(record=3, viewer="Bob")
    with pytest.raises(InputError):
        fight.odds("Bob: whisper hush", of="whispered.word", viewer="Ann")


@pytest.mark.parametrize("line", [BOW, "roll 30d1000kh20"])
def test_odds_are_the_same_under_any_key_and_need_none(turnlog, played, line):
    told = set()
    for seed in ("seed 1\n", "seed 2\n", ""):
        log = played(SRD5.replace("\n", f"\n{seed}", 1))
        log.with_suffix(".turnlog.key").unlink(missing_ok=True)
        told.add(turnlog("odds", log, line, "--runs", 50))
    assert [ran.status for ran in told] == [0]


@pytest.mark.parametrize("ruleset", ["d616", "fengshui", "hexcrawl", "srd5", "wish", "woa", "wod", "campaign"])
def test_what_happened_in_each_bundled_ruleset_had_a_chance(ruleset):
    games = (Encounter.from_script(path) for path in sorted(ROOT.glob(f"replays/{ruleset}/*.turns")))
    fight, n = next(
        (each, record.n) for each in games for record in each.records() if any(roll.faces for roll in record.rolls)
    )
    event = fight.record(n).events[-1].name
    odds = fight.odds(record=n, of=event, runs=40)
    assert odds.actual == {event: True} and odds[event]["yes"] > 0
    assert sum(odds[event].values()) + odds.left_out == 1


def test_odds_find_the_scene_of_whoever_acts():
    fight = game(f"{SRD5}scene One with=Mage,Orc\nscene Two with=Imp,Rat\n")
    odds = fight.odds(BOW)
    assert odds["attacked.hit"]["yes"] == Fraction(13, 20) and odds["Orc.falls"] == {"no": 1}


def test_trying_an_action_gives_what_follows_and_changes_nothing():
    look = toy().look()
    after = look.after(Strike("Ann", "Bob"), {"attack": [6, 6], "damage": [4]})
    assert [event.damage for event in after.events if isinstance(event, Struck)] == [4]
    assert [each.world.get(Body, "Bob").health for each in (look, after.look)] == [6, 2]
    refused = look.after(Step("Ann", Fraction(9))).look.after(Strike("Ann", "Bob"))
    assert (refused.refused.rule, refused.events) == ("toy.reach", ())


def test_a_tried_action_rolls_by_its_own_seed_and_not_the_key():
    def tries(seed):
        return [toy(seed=seed).look().after(Strike("Ann", "Bob"), seed=each).events for each in range(6)]

    assert tries("seed 1") == tries("") and len(set(tries(""))) > 1


def test_a_fork_with_a_seed_has_dice_of_its_own():
    fight = toy(seed="")
    forks = [fight.fork(seed=1), fight.fork(seed=1), fight.fork(seed=2), fight]
    first, again, other, real = (each.declare("roll 20d20").rolls[0].faces for each in forks)
    assert first == again and len({first, other, real}) == 3
    assert forks[0].audit().ok


def test_an_attack_that_never_comes_about_says_so_and_charts_no_one_elses_rolls():
    odds = Encounter.from_text("use wod\nadd Boxer at=0,0\nadd Mark at=90,0").odds("Boxer: attack Mark")
    assert odds.to_json()["odds"] == {}
    assert "it comes to no hit, check or damage" in str(odds)
