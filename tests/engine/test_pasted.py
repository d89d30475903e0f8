import pytest

from support.toy import toy
from turnlog import Action, Encounter, Event, InputError, Ruleset, Turn

SRD5 = """use srd5
seed 1
add Archer side=a
add Guard side=b ac=15 hp=90
arm Archer Bow to-hit=5 damage=1d8+3 type=piercing range=150
arm Archer Brand to-hit=5 damage=1d8+3 type=slashing plus=fire:1d6
"""
D616 = "use d616\nseed 1\nadd Archer side=a at=0,0 agility=2\nadd Brute side=b at=5,0 resilience=3\n"
WOD = """use wod
seed 1
add Gunner side=a at=0,0 dexterity=4
add Mark side=b at=0,10
Gunner: initiative total=30
Mark: initiative total=2
"""
BOW = "Archer: attack Guard using=Bow"

SHAPES = [
    ("1d20+4", "**To Hit**: 1d20 (11) + 4 = `15`", [11], 15),
    ("2d20kh1+4", "2d20kh1 (~~3~~, 18) + 4 = 22", [3, 18], 22),
    ("2d20kl1", "2d20kl1 (~~**20**~~, **1**) = `1`", [20, 1], 1),
    ("2d8+1d6", "2d8 (2, **8**) + 1d6 (**6**) [cold] = 16", [2, 8, 6], 16),
    ("1d20+3", "1d20 + 6 - 3 ⇒ (9) + 6 - 3 = 12", [9], 12),
    ("1d20-1", "1d20 - 1 ⇒ (1) - 1 = 0", [1], 0),
    ("1d8+2+2d6", "1d8 + 2 + 2d6 ⇒ (7) + 2 + (1, 4) = 14", [7, 1, 4], 14),
    ("4d6", "4d6 ⇒ (1, 6, 2, 2) = 11", [1, 6, 2, 2], 11),
    ("1d100", "1d100 ⇒ 73", [73], 73),
    ("1d20+3", "Rolling 1d20+3 = (7)+3", [7], 10),
    ("3d6", "rolling 3d6 (2+6+3) = 11", [2, 6, 3], 11),
    ("3d6", "Request: `[3d6]` Roll: `[6, 3, 2]` Result: `11`", [6, 3, 2], 11),
    ("1d20+2", "Rolled 1d20+2 : 9 + 2, total 11", [9], 11),
    ("1d20+4", "1d20 + 4 = 8 + 4 = 12", [8], 12),
    ("2d6+4", "2d6 + 4 = 8 + 4 = 12", [], 12),
    ("1d20+3", "rolled 14 using d20+3", [], 14),
    ("2d6ro1", "2d6ro1 (~~**1**~~, 5, 3) = `8`", [1, 3, 5], 8),
    ("1d6!", "1d6e6 (**6**!, 2) = `8`", [6, 2], 8),
]


def game(script, *lines):
    return Encounter.from_text(script + "".join(f"{line}\n" for line in lines))


def faces(record, name=None):
    return [
        face for roll in record.rolls if roll.source == "reported" and name in (None, roll.name) for face in roll.faces
    ]


def remarks(record):
    return [fact.name for fact in record.events if fact.name.startswith(("paste-", "dice-unused"))]


def events(encounter):
    return [(fact.name, dict(fact.fields)) for record in encounter.records() for fact in record.events]


@pytest.mark.parametrize("label", ["", "Longbow +1, shot 2: ", "**Zoë** "])
@pytest.mark.parametrize("markdown", [True, False])
@pytest.mark.parametrize(("expression", "line", "shown", "total"), SHAPES)
def test_each_tools_line_gives_its_faces_and_total(expression, line, shown, total, markdown, label):
    text = label + line if markdown else (label + line).translate(dict.fromkeys(map(ord, "*~`")))
    record = toy().declare(f"roll {expression}", paste=text)
    assert (record.event("rolled")["total"], remarks(record)) == (total, [])
    assert faces(record) == shown or not shown
    assert text in record.line


@pytest.mark.parametrize(
    "text",
    [
        "I hit him",
        "17",
        "1d20 + 5",
        "1d20 (21) + 5 = 26",
        "2d6 (1, 2, 3) = 6",
        "3d6 (1, 2) = 3",
        "rolled 40 using d20+2",
        "1d20 (4) + 5 = 9 and 1d20 (19) + 5 = 24",
        "Attack: 1d20 + 5 ⇒ (4) + 5 = 9 Damage: 1d8 ⇒ 3",
        "1d20 (4) " + "x" * 3000,
    ],
    ids=lambda text: text[:30],
)
def test_a_line_that_could_be_misread_is_an_error_and_no_record(text):
    fight = game(SRD5)
    with pytest.raises(InputError):
        fight.declare(BOW, paste=text)
    assert len(fight) == 4


def test_the_sheet_overrules_a_posts_modifier_and_the_audit_lists_it(turnlog, played):
    log = played(f'{SRD5}{BOW} paste="1d20 + 8 ⇒ (9) + 8 = 17"\n')
    record = Encounter.load(log).record(5)
    assert record.event("paste-differs", posted=17, ruled=14) and record.event("attacked", total=14, hit=False)
    assert "The post gives 17" in turnlog("audit", log).out
    assert [each["n"] for each in turnlog("audit", log, "--json").json[0]["pasted"]] == [5]


def test_a_wrong_sum_is_said_so_and_the_faces_stand():
    record = game(SRD5).declare(BOW, paste="1d20 (9) + 5 = 16")
    assert record.event("paste-miscounted", posted=16, sum=14) and record.event("attacked", total=14)


def test_a_post_without_faces_stands_as_reported_and_its_modifier_is_remarked_on():
    record = game(SRD5).declare(BOW, paste="rolled 17 using d20+8")
    assert record.event("attacked", total=17) and record.event("paste-unchecked", adds=8, sheet=5)


@pytest.mark.parametrize(
    ("script", "line", "text", "needed"),
    [
        (SRD5, BOW, "2d6 (3, 4) + 5 = 12", "d20"),
        (SRD5, BOW, "rolled 12 using 2d6+5", "d20"),
        (SRD5, f"{BOW} advantage=yes", "1d20 (12) + 5 = 17", "2d20"),
        (D616, "Archer: attack Brute", "2d6 (3, 4) + 2 = 9", "3d6"),
        (WOD, "Gunner: attack Mark weapon=firearm", "4d6 (3, 4, 5, 6) = 18", "d10"),
    ],
)
def test_wrong_dice_are_refused_with_what_was_needed(script, line, text, needed):
    refused = game(script).declare(line, paste=text).refused
    assert refused.rule == "core.dice" and f"needs {needed}" in refused.text


@pytest.mark.parametrize(
    ("using", "face", "text", "damage"),
    [
        ("Bow", 12, "1d8 (4) + 3 [piercing] = 7", 7),
        ("Bow", 20, "**Damage (CRIT!)**: 2d8 (4, 6) + 3 [piercing] = `13`", 13),
        ("Brand", 12, "1d8 (4) + 3 [slashing] + 1d6 (2) [fire] = 9", 9),
        ("Brand", 12, "1d6 (2) [fire] + 1d8 (4) + 3 = 9", 9),
        ("Brand", 20, "2d8 + 3 + 2d6 ⇒ (4, 5) + 3 + (2, 6) = 20", 20),
        ("Bow", 12, "rolled 9 using 1d8+3", 9),
        ("Brand", 12, "rolled 11 using 1d8+3+1d6", 11),
    ],
)
def test_damage_may_be_pasted_in_parts_and_on_a_critical_hit(using, face, text, damage):
    fight = game(SRD5)
    record = fight.declare(f"Archer: attack Guard using={using}", dice=[face], paste={"damage": text})
    assert 90 - fight.state()["actors"]["Guard"]["hp"] == damage
    assert "paste-differs" not in remarks(record)


def test_undoubled_dice_on_a_critical_hit_are_refused():
    assert "needs 2d8" in game(SRD5).declare(BOW, dice=[20], paste={"damage": "1d8 (4) + 3 = 7"}).refused.text


def test_damage_pasted_for_a_miss_is_unused():
    assert remarks(game(SRD5).declare(BOW, dice=[2], paste={"damage": "1d8 (4) + 3 = 7"})) == ["dice-unused"]


@pytest.mark.parametrize(("using", "face"), [("Bow", 12), ("Bow", 20), ("Brand", 12)])
def test_a_named_total_is_the_whole_of_that_roll(using, face):
    fight = game(SRD5, f"Archer: attack Guard using={using} dice={face} total.damage=9")
    assert fight.state()["actors"]["Guard"]["hp"] == 81


@pytest.mark.parametrize("fields", ["total.luck=3", 'paste.luck="1d6 (3)"', "total=3 total.attack=4"])
def test_an_unknown_or_repeated_roll_is_an_error(fields):
    with pytest.raises(InputError):
        game(SRD5).declare(f"{BOW} {fields}")


@pytest.mark.parametrize("dice", ["(4, 1, 5)", "[4,1,5]", "4,M,5", "(4, m, 5)"])
def test_faces_may_be_bracketed_and_the_marvel_die_named(dice):
    assert game(D616).declare(f"Archer: attack Brute dice={dice}").event("attacked", total=17, fantastic=True)


@pytest.mark.parametrize(("script", "line"), [(D616, "Archer: attack Brute dice=M,4,5"), (SRD5, f"{BOW} dice=M")])
def test_no_other_die_has_an_m(script, line):
    with pytest.raises(InputError):
        game(script).declare(line)


def test_an_edge_takes_its_own_post_and_the_first_post_is_not_blamed_for_it():
    posts = {"attack": "3d6 (2, 4, 5) + 2 = 13", "edge": "1d6 ⇒ 6"}
    record = game(D616).declare("Archer: attack Brute edge=1", paste=posts)
    assert record.event("attacked", total=17) and remarks(record) == []


def test_sorted_faces_are_remarked_on_only_where_their_order_matters():
    post = "Request: `[3d6+2]` Roll: `[5, 4, 2]` Result: `13`"
    assert remarks(game(D616).declare("Archer: attack Brute", paste=post)) == ["paste-sorted"]
    assert remarks(toy().declare("roll 3d6+2", paste=post)) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [("4d10 (8, 7, 1, 9) = 25", []), ("4d10>=6 (8, 7, 1, 9) = 3", ["paste-differs"])],
)
def test_a_declared_attack_keeps_its_post_until_it_is_resolved(text, said):
    record = game(WOD, f'Gunner: attack Mark weapon=firearm paste="{text}"').declare("resolve")
    assert faces(record, "attack") == [8, 7, 1, 9]
    assert record.event("attacked", successes=2) and remarks(record) == said


def test_a_ruleset_that_knows_nothing_of_posts_has_them_checked_even_after_a_window():
    fight = toy('set Bob parries=ask\nAnn: strike Bob paste="2d6 (3, 4) + 2 = 9" paste.damage="1d4 ⇒ 3"\n')
    record = fight.declare("Bob: pass")
    assert record.event("struck", total=7, damage=3) and record.event("paste-differs", posted=9, ruled=7)


def test_a_post_for_another_roll_is_not_held_against_the_main_rolls_total():
    assert remarks(toy().declare("Ann: strike Bob dice=6,6", paste={"damage": "1d4 (3) = 3"})) == []


@pytest.mark.parametrize(
    ("text", "total"),
    [("1d6e6 (6!, 3) - 1d6e6 (2) + 13 = 20", 20), ("1d6e6 (2) - 1d6e6 (6!, 3) + 13 = 6", 6)],
)
def test_an_explosion_stays_with_its_die_where_the_rules_throw_both_dice_first(text, total):
    record = game("use fengshui\nadd Hero side=a kind=hero\nadd Thug side=b\n").declare("Hero: attack Thug", paste=text)
    assert record.event("attacked", total=total) and remarks(record) == []


def test_a_ruleset_keeps_its_own_paste_field():
    rules = Ruleset("craft", title="Craft")
    rule = rules.rule("glue", "Glue holds on a d6.")

    @rules.action("glue", rolls={"glue": 6})
    class Glue(Action):
        paste: str = "none"

    @rules.event("glued", "{kind} gives {total}.")
    class Glued(Event):
        kind: str
        total: int

    @rules.decide
    def glue(turn: Turn, action: Glue):
        turn.emit(Glued(action.paste, turn.roll_total("glue", 1, 6)), rule)

    fight = toy('Ann: glue paste=flour core.paste="1d6 (4)"\nAnn: glue paste.glue="1d6 (2)"\n', plugins=[rules])
    assert fight.record(3).event("glued", kind="flour", total=4) and fight.record(4).event("glued", total=2)
    assert 'core.paste="1d6 (4)"' in fight.record(3).line


@pytest.mark.parametrize(
    ("sheet", "line"), [("private=yes", BOW), ("hidden=yes", "Archer: check stealth dc=12"), ("", f"{BOW} secret=yes")]
)
def test_a_post_does_not_give_away_a_secret_modifier(sheet, line):
    script = SRD5.replace("add Archer side=a", f"add Archer side=a {sheet}")
    fight = game(script, f'{line} paste="Xyzzy: 1d20 (12) + 7 = 19" total.damage=5')
    seen = fight.show(viewer="Guard") + fight.script(viewer="Guard") + fight.page(viewer="Guard")
    assert "Xyzzy" in fight.show(viewer="Archer")
    assert "Xyzzy" not in seen and "The post gives" not in seen


@pytest.mark.parametrize("seed", ["seed 1\n", ""])
@pytest.mark.parametrize(
    ("script", "lines"),
    [
        (SRD5, [rf'{BOW} paste="\"Bow\" #2: 1d20 (12) + 7 = `19`" total.damage=6']),
        (SRD5, [f'{BOW} paste="rolled 19 using d20+7"']),
        (D616, ['Archer: attack Brute edge=1 paste="3d6 (2, 4, 5) + 2 = 13"']),
        (WOD, ['Gunner: attack Mark weapon=firearm paste="4d10 (8, 7, 1, 9)"', "resolve"]),
        (WOD, ['Gunner: attack Mark weapon=firearm paste="2d10 (8, 7)"', "resolve"]),
    ],
)
def test_a_log_with_posts_passes_its_audit_and_its_script_plays_to_the_same_events(script, lines, seed):
    fight = game(script.replace("seed 1\n", seed), *lines)
    assert fight.audit().ok
    assert events(Encounter.from_text(fight.script())) == events(fight)


@pytest.mark.parametrize("text", ["2d20kh1 (12, 3) + 5 = 17", "1d20 (12) + 5 + 1d4 (3) = 20"])
def test_a_die_that_the_sheet_does_not_explain_is_remarked_on(text):
    record = game(SRD5).declare(BOW, paste=text)
    assert record.event("attacked", total=17) and remarks(record) == ["paste-differs"]


@pytest.mark.parametrize(
    ("given", "posts", "total", "damage"),
    [
        ("give Archer Lucky", {"attack": "1d20ro1 (~~1~~, 12) + 5 = 17", "damage": "1d8 (4) + 3 = 7"}, 17, 7),
        (
            "counter Archer slots1 1\ngive Archer Bless\nArcher: cast Bless",
            {"attack": "1d20 (9) + 5 + 1d4 (3) = 17", "damage": "1d8 (4) + 3 = 7"},
            17,
            7,
        ),
        (
            'counter Archer slots1 1\ngive Archer "Divine Favor"\nArcher: cast "Divine Favor"',
            {
                "attack": "Rolling 1d20cs>20 + 3[DEX] + 2[PROF] = (12)+3+2",
                "damage": "1d8 (4) + 3 + 1d4 (2) [radiant] = 9",
            },
            17,
            9,
        ),
    ],
)
def test_the_dice_that_an_ability_adds_are_taken_from_the_post(given, posts, total, damage):
    record = game(SRD5, given).declare(BOW, paste=posts)
    assert record.event("attacked", total=total) and record.event("damaged", damage=damage) and remarks(record) == []
