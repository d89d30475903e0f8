import csv
import os
import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import icepool
import pytest

from support import SCRIPTS, script_id
from support.toy import Strike, rules
from turnlog import Encounter, InputError, Scenario, simulate
from turnlog.analysis.estimates import wilson

DUEL = "use toy\nadd Ann side=red skill=1 initiative=2\nadd Bob side=blue initiative=1\n"


def duel(text=DUEL):
    return Scenario(text, plugins=(rules,), bots=(("*", one_blow),))


def one_blow(view, legal, random):
    """The toy does not count actions, so the bot keeps to one a turn by its own stream."""
    random.struck = not getattr(random, "struck", False)
    return Strike(view.actor, view.opponents(view.actor)[0]) if random.struck else None


def brittle(view, legal, random):
    if random.random() < 0.05:
        raise KeyError("lost")
    return one_blow(view, legal, random)


def test_a_duels_win_rate_agrees_with_the_exact_one():
    def finished_by(skill):
        dealt, damage = icepool.Die([0]), (2 @ icepool.d6 + skill >= 7).if_else(icepool.d4, 0)
        for _ in range(40):
            dealt = (dealt + damage).map(lambda total: min(total, 6))
            yield dealt.probability(6)

    ann, bob = [0, *finished_by(1)], [0, *finished_by(0)]
    exact = sum((ann[blow] - ann[blow - 1]) * (1 - bob[blow - 1]) for blow in range(1, 41))
    rate = simulate(duel(), 3000, seed=1, workers=1).win_rate("red")
    assert rate.low < exact < rate.high and rate.high - rate.low < 0.04


def test_the_interval_is_wilsons():
    assert [round(bound, 4) for bound in wilson(81, 263)] == [0.308, 0.2553, 0.3662]
    assert wilson(0, 20)[:2] == (0, 0) and round(wilson(0, 20).high, 4) == 0.1611


def test_the_tally_is_the_same_for_any_workers_chunks_or_executor():
    def study(**how):
        return simulate(duel(), 60, seed=3, bots={"blue": brittle}, vary={"Ann.skill": [0, 2]}, **how).to_json()

    with ThreadPoolExecutor(3) as threads:
        assert study(workers=1) == study(workers=2, chunk=7) == study(workers=3, chunk=1) == study(executor=threads)
    assert study(workers=1) != simulate(duel(), 60, seed=4, workers=1).to_json()


def test_a_bots_exception_is_counted_with_its_run_and_the_batch_goes_on():
    study = simulate(duel(), 100, bots={"Bob": brittle}, workers=1)
    run, error = study.tallies[0].first_errors[0]
    assert 0 < study.errors < 100 and sum(study.wins.values()) + study.errors == 100
    assert "KeyError" in error and f"Run {run}: the bot brittle raised" in str(study)
    assert not study.keep(run).ended


@pytest.mark.parametrize(
    ("bot", "told"),
    [
        (lambda view, *_: Strike("Bob", "Ann"), "an action of its own"),
        (lambda view, *_: Strike("Ann", "Cy"), "refused"),
    ],
)
def test_a_bot_cannot_act_for_another_or_against_the_rules(bot, told):
    assert told in simulate(duel(), 1, bots={"red": bot}).tallies[0].first_errors[0][1]


def test_a_bot_that_workers_cannot_be_sent_is_an_input_error():
    with pytest.raises(InputError, match="workers=1"):
        simulate(duel(), 50, bots={"red": lambda *_: None}, workers=2)


def test_a_cap_on_length_counts_a_stalemate():
    study = simulate(duel(), 5, bots={"*": lambda *_: None}, cap=30)
    assert (study.stalemates, dict(study.tallies[0].lengths)) == (5, {30: 5})


def test_a_bot_sees_no_hidden_actor():
    seen = set()

    def spy(view, legal, random):
        seen.update(view.opponents(view.actor), view.world.names("actor"))

    simulate(duel(DUEL + "add Spy side=blue hidden=yes\n"), 1, bots={"red": spy}, cap=10)
    assert seen == {"Ann", "Bob"}


@pytest.mark.parametrize("text", [DUEL, "seed 5\n" + DUEL + "roll d6\n", DUEL + "Ann: strike Bob\n"])
def test_a_kept_run_is_the_same_run_and_an_ordinary_log(text, tmp_path):
    runs = {}
    study = simulate(duel(text), 12, seed=2, each_run=lambda label, run: runs.update({run.number: run}))
    setup = len(Encounter.from_text(text, plugins=[rules]))
    for number in (1, 7, 12):
        study.keep(number).save(tmp_path / "log", overwrite=True)
        kept = Encounter.load(tmp_path / "log", plugins=[rules])
        assert (kept.winner, len(kept) - setup) == (runs[number].winner, runs[number].actions)
        kept.declare("roll d6")
        assert kept.audit().problems == [] and not kept.audit().rolls_unchecked


def test_variants_are_paired_on_the_same_dice():
    same = simulate(duel(), 200, vary={"toy.reach": [2, 3]}, workers=1)
    assert same.difference("red").value == 0 and not same.contrasts[0].gained
    better = simulate(duel(), 400, vary={"ann.skill": [1, 2]}, workers=1)
    rates, difference = [better.win_rate("red", variant) for variant in (0, 1)], better.difference("red")
    assert difference.value == pytest.approx(rates[1].value - rates[0].value) and difference.low > 0
    assert difference.high - difference.low < rates[0].high - rates[0].low


def test_a_second_script_is_compared_with_the_first():
    assert simulate(duel(), 200, against=duel(DUEL + "add Cy side=blue\n"), workers=1).difference("blue").low > 0


def test_one_of_a_counted_group_can_be_varied():
    study = simulate(duel("use toy\nadd Ann\nadd Mook count=2\n"), 0, vary={"Mook2.skill": [5]})
    assert [study.keep(1).ask(f"actor Mook{n}")["skill"] for n in (1, 2)] == [0, 5]


def test_memory_does_not_grow_with_the_runs():
    def peak(runs):
        tracemalloc.start()
        simulate(duel(), runs, workers=1, chunk=20)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(20)
    assert peak(600) < peak(60) + 150_000


FIGHT = 'use wod\nadd "=HYPERLINK(1)" side=@red firearms=2\nadd "<b>Bob" side=-blue brawl=3 at=9,0\n'


def test_the_command_writes_json_csv_html_and_a_kept_log(turnlog):
    Path("a.turns").write_text(FIGHT)
    Path("bots.py").write_text("def idle(view, legal, random):\n    return None\n")
    outputs = ("--csv", "a.csv", "--html", "a.html", "--keep", 2, "-o", "kept.turnlog")
    ran = turnlog("simulate", "a.turns", "--runs", 10, "--bot=-blue=bots.py:idle", "--json", *outputs)
    assert ran.status == 0 and [ran.json[0][key] for key in ("runs", "wins", "stalemates", "errors")] == [
        10,
        {"@red": 10, "-blue": 0},
        0,
        0,
    ]
    with open("a.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    assert [row[0] for row in rows[1:]] == [str(n) for n in range(1, 11)] and rows[1][3] == "'@red"
    assert not any(cell.startswith(("=", "@", "-", "+")) for row in rows for cell in row)
    assert "<b>Bob" not in Path("a.html").read_text("utf-8") and "&lt;b&gt;Bob" in Path("a.html").read_text("utf-8")
    assert turnlog("audit", "kept.turnlog").status == 0
    assert "█" in turnlog("simulate", "a.turns", "--runs", 10, "--csv", "a.csv").out


SIGNALLING = """
from pathlib import Path
from turnlog import default_bot

streams = set()

def bot(view, legal, random):
    streams.add(random)
    if len(streams) > 120:  # More runs than can be in flight, so some have been tallied.
        Path(__file__).with_name("under-way").touch()
    return default_bot(view, legal, random)
"""


def test_ctrl_c_reports_what_has_finished(tmp_path):
    script = tmp_path / "a.turns"
    script.write_text(FIGHT)
    (tmp_path / "bots.py").write_text(SIGNALLING)
    command = [
        sys.executable,
        "-m",
        "turnlog",
        "simulate",
        script,
        "--runs",
        "1000000000",
        "--workers",
        "2",
        "--chunk",
        "5",
        "--bot",
        f"{tmp_path / 'bots.py'}:bot",
        "--csv",
        tmp_path / "a.csv",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        while process.poll() is None and not (tmp_path / "under-way").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=60)
    finished = len((tmp_path / "a.csv").read_text("utf-8").splitlines()) - 1
    assert f"Interrupted: these are the {finished:,} runs that finished." in out and "Traceback" not in err


@pytest.mark.filterwarnings("ignore:.*nothing to play")
@pytest.mark.parametrize("path", SCRIPTS, ids=script_id)
@pytest.mark.parametrize("bot", ["default", "random"])
def test_bots_play_on_from_every_bundled_script_without_an_error(path, bot):
    assert simulate(path, 2, bots={"*": bot}, cap=60).tallies[0].first_errors == []
