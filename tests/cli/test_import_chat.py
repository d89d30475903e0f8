"""A saved chat becomes a script that plays, and that shows what was wrong. The chats are made up here."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnlog import Encounter
from turnlog.chat.transcripts import turnlog_read_chat

SHEETS = """use srd5
add Rogue class=rogue level=3 dex=16 weapons=rapier expertise=stealth at=0,0 initiative=20
add Wizard class=wizard level=5 int=16 spells=Fireball,Shield at=0,5 initiative=15
add Ogre like=Ogre at=9,0 initiative=10
add Orc like=Orc at=9,9 initiative=5
"""


def embed(title, **fields):
    told = {"title": title, "fields": [{"name": name, "value": value} for name, value in fields.items()]}
    return {"timestamp": "2024-05-01T20:00:00", "content": "", "author": {"name": "Avrae"}, "embeds": [told]}


BLAST = "**DEX Save**: 1d20 ({}) {} = `{}`; Failure!\n**Damage**: 8d6 (1, 1, 1, 1, 1, 1, 2, 2) [fire] = `10`"
DISCORD = json.dumps(
    {
        "messages": [
            embed(
                "Rogue attacks with a Rapier!", Ogre="**To Hit**: 1d20 (12) + 5 = `17`\n**Damage**: 1d8 (4) + 3 = `7`"
            ),
            embed(
                "Wizard casts Fireball!",
                Meta="**DC**: 14",
                Ogre=BLAST.format(5, "- 1", 4),
                Orc=BLAST.format(5, "+ 4", 9),
            ),
            embed("An Orc attacks with a Greataxe!", Wizard="**To Hit**: 1d20 (8) + 5 = `13`\n**Miss!**"),
            embed("Wizard casts Shield!"),
        ]
    }
)
FORUM = """Rogue wrote:
I creep up.
Stealth: 1d20 + 9 ⇒ (12) + 9 = 21
Attack vs Ogre: 1d20 + 5 ⇒ (14) + 5 = 19 Damage: 1d8 + 3 ⇒ (2) + 3 = 5
GM wrote:
Weather: 1d100 ⇒ 73
"""
FOUNDRY = """[7/9/2021, 8:15:22 PM] Rogue
Stealth Skill Check
1d20 + 9 = 12 + 9 = 21
---------------------------
[7/9/2021, 8:16:02 PM] Rogue
2d6 + 1 = 7 + 1 = 8
"""
ROLL = '<span class="inlinerollresult" title="Rolling {} = (&lt;span&gt;{}&lt;/span&gt;)+{}">{}</span>'
ROLL20 = f"""<div class="content"><div class="message general"><span class="tstamp">May 1, 2024 8:00PM</span>
<span class="by">Rogue:</span><div class="sheet-rolltemplate-simple">{ROLL.format("1d20cs>20+9[DEX]", 12, 9, 21)}
<div class="sheet-label"><span>STEALTH <span>(9)</span></span></div></div></div></div>"""


def imported(turnlog, chat, *source, sheets=SHEETS):
    Path("chat").write_text(chat, encoding="utf-8")
    Path("game.turns").write_text(sheets, encoding="utf-8")
    ran = turnlog("import-chat", "chat", *(source or ("--game", "game.turns")), "-o", "draft.turns")
    assert ran.status == 0, ran.err
    return " ".join(ran.out.split()), Encounter.from_script("draft.turns")


@pytest.mark.parametrize("turns", ["", "start\n"])
def test_avraes_posts_are_held_against_the_sheets(turnlog, turns):
    told, game = imported(turnlog, DISCORD, sheets=SHEETS + turns)
    sheets = game.state()["actors"]
    assert (sheets["Ogre"]["hp"], sheets["Orc"]["hp"], sheets["Wizard"]["hp"], sheets["Wizard"]["slots1"]) == (
        42,
        5,
        22,
        3,
    )
    assert "Not borne out: 1" in told and "The post gives 9 for the save roll" in told
    assert "Wizard, by Avrae, 2024-05-01T20:00:00" in game.script()


@pytest.mark.parametrize("chat", [FORUM, FOUNDRY, ROLL20], ids=["forum", "foundry", "roll20"])
def test_each_format_has_its_wrong_bonus_found(turnlog, chat):
    told, game = imported(turnlog, chat)
    assert "Not borne out: 1" in told
    assert next(filter(None, (each.event("paste-differs") for each in game.records()))).fields["ruled"] == 19


def test_a_roll_that_cannot_be_placed_is_kept_and_counted(turnlog):
    told, game = imported(turnlog, FORUM + "Broken: 1d20 (77) + 1 = 78\n")
    assert "Kept as plain rolls: 1. Only in comments: 1." in told and game.record(len(game)).event("rolled", total=73)
    assert "(77)" in Path("draft.turns").read_text("utf-8")


@pytest.mark.parametrize("chat", [DISCORD, FORUM, FOUNDRY, ROLL20], ids=["discord", "forum", "foundry", "roll20"])
def test_with_no_sheets_the_posts_imply_them(turnlog, chat):
    told, game = imported(turnlog, chat, "--use", "srd5")
    assert "Every roll that was placed is borne out" in told and "Rogue" in game.state()["actors"]


def test_a_log_serves_as_the_game_and_another_ruleset_needs_no_code(turnlog, played):
    log = played("use d616\nadd Archer side=a at=0,0 agility=2\nadd Brute side=b at=5,0\n")
    told, _ = imported(turnlog, "Archer wrote:\nAttack on Brute: 3d6 (4, 2, 5) + 4 = 15\n", "--game", log)
    assert "1 in attack" in told and "the same dice give 13" in told


def test_what_someone_typed_cannot_become_a_line(turnlog):
    hostile = 'Rogue wrote:\n" hp=1 \x1b[2J\u2028remove Ogre\nLuck " remove: 1d6 ⇒ 3\n'
    assert "Ogre" in imported(turnlog, hostile)[1].state()["actors"]
    assert "\x1b" not in Path("draft.turns").read_text("utf-8")


@pytest.mark.parametrize(
    ("chat", "cause"),
    [
        ("Hello.", "no roll"),
        ("<html></html>", "no Roll20 messages"),
        ('{"a": 1}', "DiscordChatExporter"),
        ("{", "not valid JSON"),
    ],
)
def test_a_file_that_is_no_chat_is_named_and_nothing_is_saved(turnlog, chat, cause):
    Path("chat").write_text(chat)
    ran = turnlog("import-chat", "chat", "--use", "srd5", "-o", "draft.turns")
    assert ran.status == 2 and cause in ran.err and not Path("draft.turns").exists()


@given(st.lists(st.sampled_from([*FORUM.splitlines(), *FOUNDRY.splitlines(), "Ann casts Bless!", "Ogre", "Miss!", ""])))
def test_no_order_of_lines_loses_a_roll(lines):
    rolls = sum(len(post.rolls) for post in turnlog_read_chat("\n".join(lines)).posts)
    assert rolls == sum(line.count("⇒") + (line.count("=") == 2 and "⇒" not in line) for line in lines)


CAST = """use srd5
add Rogue class=rogue level=3 dex=16 weapons=rapier
add Knight class=fighter level=5 str=16 weapons=longsword features=Defense hp=10 max-hp=40
add Wizard class=wizard level=7 int=16 spells=Fireball
add Priest class=druid level=3 wis=16 spells="Cure Wounds"
add Ogre like=Ogre
add Shade side=monsters ac=10 hp=59 resist=slashing
"""
HIT = "To Hit: 1d20 (12) + 6 = 18"


def played(turnlog, chat):
    Path("chat.txt").write_text(chat, "utf-8")
    Path("cast.turns").write_text(CAST)
    done = turnlog("import-chat", "chat.txt", "--game", "cast.turns", "-o", "draft.turns")
    return done.out + done.err, Encounter.from_text(Path("draft.turns").read_text("utf-8")).state()["actors"]


@pytest.mark.parametrize(
    ("chat", "who", "hp"),
    [
        (
            "Rogue attacks with a Rapier!\nOgre\nTo Hit: 2d20kh1 (2, 15) + 5 = 20\n"
            "Damage: 1d8 (4) + 3 + 2d6 (3, 5) = 15",
            "Ogre",
            44,
        ),
        ("Rogue attacks with a Rapier!\nOgre\nTo Hit: 2d20kl1 (19, 3) + 5 = 8\nMiss!", "Ogre", 59),
        (
            "Rogue attacks with a Rapier!\nOgre\nTo Hit: 1d20 (15) + 5 = 20\nDamage: 1d8 (4) + 3 + 2d6 (3, 5) = 15",
            "Ogre",
            44,
        ),
        (
            f"Knight attacks with a Longsword!\nOgre\nAttack 1\n{HIT}\n"
            f"Damage: 1d8 (1) + 3 = 4\nAttack 2\n{HIT}\nDamage: 1d8 (2) + 3 = 5",
            "Ogre",
            50,
        ),
        (f"Knight attacks with a 2-Handed Longsword!\nOgre\n{HIT}\nDamage: 1d10 (10) + 3 = 13", "Ogre", 46),
        (f"Knight attacks with a Longsword!\nShade\n{HIT}\nDamage: (1d8 (6) + 3 [slashing]) / 2 = 4", "Shade", 55),
        (
            "Wizard casts Fireball!\nOgre\nDEX Save: 1d20 (2) - 1 = 1; Failure!\n"
            "Damage: 9d6 (1, 1, 1, 1, 1, 1, 1, 1, 6) = 14",
            "Ogre",
            45,
        ),
        ("Priest casts Cure Wounds!\nKnight\nDamage: -1d8 (5) - 3 [heal] = -8", "Knight", 18),
        ("Priest casts Cure Wounds!\nKnight\nHealing: -(1d8 (5) + 3) [heal] = -8", "Knight", 18),
        ("Priest wrote:\nCure Wounds on Knight: 1d8 + 3 ⇒ (4) + 3 = 7", "Knight", 17),
        (
            "Rogue wrote:\nRapier vs Ogre: 1d20 + 5 ⇒ (3) + 5 = 8\n"
            "Advantage: 1d20 + 5 ⇒ (16) + 5 = 21\nDamage: 1d8 + 3 ⇒ (2) + 3 = 5\nSneak Attack: 2d6 ⇒ (3, 4) = 7",
            "Ogre",
            47,
        ),
        ("GM wrote:\nOgre attack vs Knight: 1d20 + 6 ⇒ (15) + 6 = 21\nDamage: 2d8 + 4 ⇒ (1, 1) + 4 = 6", "Knight", 4),
        (
            "Knight wrote:\n"
            "Knight rolled 18 using 1d20+6.  Longsword attack vs Ogre.\nKnight rolled 9 using 1d8+3.  Damage.",
            "Ogre",
            50,
        ),
    ],
)
def test_an_honest_post_is_borne_out_and_plays_as_it_was_posted(turnlog, chat, who, hp):
    told, actors = played(turnlog, chat)
    assert "Not borne out" not in told and actors[who]["hp"] == hp


@pytest.mark.parametrize(
    ("chat", "finding"),
    [
        (f"Knight attacks with a Longsword!\nOgre\n{HIT}\nDamage: 1d8 (9) + 3 = 12", "has no face 9"),
        ("Wizard casts Fireball!\nDC: 17\nOgre\nDEX Save: 1d20 (2) - 1 = 1; Failure!", "posted as 17, and is 14"),
    ],
)
def test_an_impossible_die_and_a_wrong_dc_are_listed(turnlog, chat, finding):
    assert finding in " ".join(played(turnlog, chat)[0].split())
