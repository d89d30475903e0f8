"""Ways in which a simulation could give a wrong rate without a warning."""

import csv
import math
import subprocess
import sys
from pathlib import Path

import pytest

from support import brawl as game
from support.brawl import DUEL, MOB, brawl
from support.toy import Strike
from turnlog import Scenario, TurnlogWarning, default_bot, simulate
from turnlog.analysis.estimates import paired
from turnlog_d616 import Move

PLUGIN = ("--plugin", game.__file__, "--workers", 1)


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_bot_that_imports_the_plugins_file_gets_the_same_classes(workers, tmp_path):
    (tmp_path / "game.py").write_text(Path(game.__file__).read_text())
    (tmp_path / "bot.py").write_text(
        "from game import Punch\n\ndef shoot(view, legal, random):\n    return next(legal.each(Punch), None)\n"
    )
    (tmp_path / "a.turns").write_text(DUEL)
    words = ["simulate", "a.turns", "--runs", "20", "--plugin", "game.py", "--bot", "bot.py:shoot", "--workers"]
    paths = ":".join(str(Path(each).resolve()) for each in sys.path)
    command = [sys.executable, "-P", "-m", "turnlog", *words, workers]
    ran = subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": paths}, capture_output=True, text=True)
    assert str(simulate(brawl(), 20, workers=1)).splitlines()[1:3] == ran.stdout.splitlines()[1:3], ran.stderr


def test_legal_of_rejects_a_class_from_another_game():
    assert "not an action of the rulesets" in simulate(brawl(bot=lambda _, legal, __: legal.of(Strike)), 1).run(1).error


def test_a_refused_line_is_warned_of_by_its_number(turnlog):
    text = DUEL + "add Ann side=blue\n"
    with pytest.warns(TurnlogWarning, match="script:4: refused"):
        simulate(brawl(text), 1)
    Path("a.turns").write_text(text)
    ran = turnlog("simulate", "a.turns", "--runs", 1, "--json", *PLUGIN)
    assert ran.status == 1 and "a.turns:4" in ran.json[0]["warnings"][0] and ran.err.count("a.turns:4") == 1


@pytest.mark.parametrize(
    "question",
    [{}, {"vary": {"Ann.skill": [0, 1]}}, {"rank": "Ann"}, {"solve": {"Ann.skill": "0..2"}, "win": {"red": 0.5}}],
)
def test_a_batch_in_which_every_run_fails_has_no_rate(question):
    study = simulate(brawl(bot=lambda *_: 1 / 0), 2, chances="punched", **question)
    assert math.isnan(study.win_rate("red").value) and study.to_json()["win_rates"]["red"] is None
    assert "0.0%" not in str(study) and "changed nothing" not in str(study) and "ZeroDivisionError" in str(study)
    assert study.solved is None


def test_a_difference_has_tangos_interval_which_is_never_of_zero_width():
    assert paired(0, 0, 20) == pytest.approx((0, -0.1611, 0.1611), abs=1e-4)
    assert paired(20, 0, 20) == pytest.approx((1, 0.6777, 1), abs=1e-4)
    assert paired(3, 7, 40).low == pytest.approx(-paired(7, 3, 40).high)
    assert simulate(brawl(), 20, vary={"Ann.charm": [0, 1]}, workers=1).difference("red") == paired(0, 0, 20)


def test_figures_and_means_take_in_the_scripts_own_lines_and_lengths_do_not():
    text = "use d616\nadd Ann side=a at=0,0 melee=9\nadd Bob side=b at=1,0 resilience=9\nAnn: attack Bob dice=6,6,6\n"
    study = simulate(Scenario(text), 1, cap=1)
    before, run = simulate(Scenario(text.rpartition("Ann:")[0]), 1, cap=1).run(1), study.run(1)
    assert run.figures != before.figures and run.actors["Bob", "health"] < before.actors["Bob", "health"]
    assert run.actions == 1 and "the script's own lines included" in " ".join(str(study).split())


@pytest.mark.parametrize("bot", [default_bot, lambda view, *rest: view.base_bot()(view, *rest)])
def test_a_bot_falls_back_on_the_default(bot):
    duel = Scenario("use d616\nadd Ann side=a\nadd Bob side=b\n")
    assert simulate(duel, 2, bots=lambda *given: bot(*given)).to_json() == simulate(duel, 2).to_json()


def test_a_csv_with_an_accent_has_a_byte_order_mark_and_can_be_replaced(turnlog):
    Path("a.turns").write_text(DUEL.replace("Ann", "Zoë"), "utf-8")
    for _ in range(2):
        assert turnlog("simulate", "a.turns", "--runs", 2, "--csv", "a.csv", *PLUGIN).status == 0
    with open("a.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert Path("a.csv").read_bytes().startswith(b"\xef\xbb\xbfrun,") and rows[1]["run"] == "2" and "Zoë.out" in rows[0]


def test_a_csv_has_the_columns_of_every_variant_that_solving_tries(turnlog):
    Path("a.turns").write_text(MOB)
    solving = ("--solve", "Mook.count=1..9", "--win", "red=50%", "--runs", 1)
    study = turnlog("simulate", "a.turns", *solving, "--csv", "a.csv", "--json", *PLUGIN).json[0]
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert "Mook9.out" in rows[0] and {row["variant"] for row in rows} == {each["label"] for each in study["variants"]}


def test_an_objective_has_a_heading_of_its_own():
    study = simulate(
        Scenario("use d616\nuse objectives\nadd Ann side=a\nobjective gate side=a difficulty=12\n"), 1, cap=9
    )
    names = study.to_json()["kinds"]
    actors, _, rest = str(study).partition("Means by actor")[2].partition("Means by objective")
    assert any(name in rest for name in names) and not any(name in actors for name in names)


def test_an_unnamed_party_that_never_wins_has_a_rate_of_zero():
    trek = Scenario("use hexcrawl\nadd Ranger\nexpedition Party at=0101 members=Ranger goal=0909")
    assert simulate(trek, 1, cap=3).to_json()["win_rates"]["Party"]["value"] == 0


def test_a_group_shares_one_initiative_after_an_autoplay():
    text = "use brawl\nadd Ann side=red health=9\nscene One\nadd Bob side=blue\nautoplay\nend-scene\n"
    text += "scene Two\nadd Mook side=blue count=3\nMook: initiative\nautoplay\n"
    study = simulate(brawl(text), 4)
    for number in range(1, 5):
        kept = study.keep(number)
        rolled = [fact.fields for record in kept.log.records() for fact in record.events if "initiative" in fact.name]
        totals = [each["total"] for each in rolled if each["actor"].startswith("Mook")]
        assert len(totals) == 3 and len(set(totals)) == 1 and kept.winner == study.run(number).winner


def test_a_template_does_not_excuse_a_bots_illegal_moves():
    def reckless(view, legal, random):
        return Move(view.actor, (90, 90))

    script = "use d616\ntemplate T rank=2\nadd A side=a at=0,0\nadd B side=b at=3,0\nadd C side=b at=9,9 hidden=yes"
    study = simulate(Scenario(script, bots=(("a", reckless),)), runs=3, seed=1, workers=1)
    assert study.to_json()["errors"] > 0
