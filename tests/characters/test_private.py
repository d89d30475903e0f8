"""What other sides see of a private sheet."""

import re
from pathlib import Path

import pytest

from turnlog import Encounter, InputError

SHEETS = {
    "d616": ("at=0,0 resilience=40", "at=1,0 health=7919 vigilance=613 melee=431 range=347", "total=900 damage=2"),
    "wod": ("", "wits=613 soak=431 range=347", "successes=2"),
    "wish": ("", "near=A maneuvers=0 wound-threshold=7919 toughness=613", "successes=2"),
    "woa": ("", "morale=7919 athletics=613", "successes=3"),
    "fengshui": ("", "toughness=613 fortune=431 wounds=17 spend=never", "total=15"),
}
MARKS = r"(?<![\w.])(79[01]\d|613|431|347|857|853|859)(?!\w)"


def script(rules, scene=""):
    mine, theirs, how = SHEETS[rules]
    lines = [f"use {rules}", "seed 1", scene, f"add A side=a {mine}", f"add Boss side=b private=yes {theirs}"]
    lines += ["add Aide side=b", "counter Boss Focus 857", "Boss: spend Focus 4", "Boss: spend Focus 999"]
    lines += ["expect refused", "set Boss focus+=6", f"A: attack Boss {how}", "resolve" * (rules == "wod")]
    return "\n".join([*lines, "hurt Boss 2", "heal Boss 1", "effect Bold on=Boss", "add Twin side=b like=Boss"])


@pytest.mark.parametrize("scene", ["", "scene One"])
@pytest.mark.parametrize("rules", SHEETS)
def test_no_output_shows_another_side_the_numbers(turnlog, played, rules, scene):
    log = played(script(rules, scene))
    commands = [("show",), ("show", "--json"), ("show", "--script"), ("state",), ("state", "--json")]
    commands += [("explain", n, *form) for n in range(1, len(Encounter.load(log)) + 1) for form in ((), ("--json",))]
    seen = {command: turnlog(command[0], log, *command[1:], "--as", "A").out for command in commands}
    assert turnlog("view", log, "--as", "A", "-o", "a.html").status == 0
    seen["view",] = Path("a.html").read_text("utf-8").partition('id="data"')[2].partition("<script>")[0]
    leaks = {command: found[0] for command, text in seen.items() if (found := re.search(f".{{0,60}}{MARKS}", text))}
    assert leaks == {}
    assert re.search(MARKS, turnlog("state", log, "--as", "Aide").out)


@pytest.mark.parametrize("rules", SHEETS)
def test_a_question_shows_health_only_as_a_word(rules):
    sheet = Encounter.from_text(script(rules)).ask("actor Boss", viewer="A")
    assert not re.search(MARKS, repr(sheet)) and "hurt" in repr(sheet)


def duel(*lines, boss="agility=3 resilience=4"):
    cast = f"use d616\nseed 1\nadd A side=a at=0,0 resilience=9\nadd Boss side=b at=1,0 private=yes {boss}\n"
    return Encounter.from_text(cast + "\n".join(lines))


def test_an_attacker_reads_their_own_roll_and_not_the_targets_numbers():
    game = duel("A: attack Boss dice=5,5,5")
    text = game.explain(3, viewer="A")
    assert (
        "5 + 5 + 5" in text
        and "TN 13" not in text
        and "Agility 3" not in text
        and "115" not in text
        and "120" not in text
    )


def test_a_private_attackers_working_is_not_shown():
    game = duel("arm Boss Maul multiplier=37", "Boss: attack A using=Maul dice=2,2,2", boss="agility=41")
    assert not re.search(r"\b(37|41)\b", game.explain(4, viewer="A"))


def test_a_refusal_does_not_give_away_a_private_range():
    game = duel("set A at=900,0", boss="range=347")
    assert not re.search("347|694", game.explain(game.declare("Boss: attack A").n, viewer="A"))


@pytest.mark.parametrize("question", ["range Boss A", "speed Boss", "sight Boss A"])
def test_a_question_does_not_give_away_a_private_number(question):
    game = duel(boss="range=347 speed=431 vigilance=613")
    try:
        answer = repr(game.ask(question, viewer="A"))
    except InputError as error:
        answer = str(error)
    assert not re.search(MARKS, answer)


def test_the_word_follows_the_wounds():
    game = duel("hurt Boss 70")
    assert "badly hurt" in game.state(viewer="A")["actors"]["Boss"].values()


def test_the_copies_of_a_private_template_are_private():
    game = duel("template Ogre vigilance=613 private=yes", "add Og like=Ogre side=b count=2")
    assert "613" not in repr(game.state(viewer="A")) + game.show(viewer="A")


@pytest.mark.parametrize("rules", SHEETS)
def test_a_log_with_a_private_actor_reopens_and_bots_play_it(rules, tmp_path):
    game = Encounter.from_text(script(rules).replace("add Aide side=b", "").replace("add Twin side=b like=Boss", ""))
    game.enter("autoplay cap=12")
    game.save(tmp_path / "log")
    again = Encounter.load(tmp_path / "log")
    assert again.world == game.world and again.audit().ok and again.whatif().first_difference is None
    assert again.show(viewer="A") == game.show(viewer="A")


def test_a_private_swerve_is_told_without_question_marks():
    game = Encounter.from_text("use fengshui\nseed 1\nadd A side=a\nadd B side=b private=yes\nB: attack A")
    assert "?" not in game.show(3, viewer="A")


def test_what_is_done_to_a_private_sheet_shows_no_numbers():
    lines = [
        "effect Bold on=Boss vigilance+=613 shift.tn=+431",
        "arm Boss Maul multiplier=347",
        "set Boss health=7919",
    ]
    game = duel(*lines, "counter Boss Ki 853 max=857 refresh=long-rest", "recover long", "end-effect Bold")
    seen = [game.show(viewer="A"), game.script(viewer="A"), repr(game.state(3, viewer="A"))]
    seen += [repr(record.to_json()) for record in game.records(viewer="A")]
    assert re.findall(f".{{0,60}}{MARKS}", "\n".join(seen)) == []


def test_a_private_actor_in_a_roster_keeps_its_counters_and_text_to_its_side(turnlog):
    Path("foes.csv").write_text("Name,Side,Private,Vigilance,Souls,Weakness\nLich,b,yes,613,431,garlic\n", "utf-8")
    game = duel("roster foes.csv")
    assert not re.search(f"garlic|{MARKS}", repr(game.state(viewer="A")) + game.show(viewer="A"))
