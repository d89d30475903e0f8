from pathlib import Path

import pytest

from support.brawl import DUEL, MOB, brawl, rules
from turnlog import Encounter, Lookahead, Scenario, default_bot, simulate
from turnlog.bots import futures as trials
from turnlog.catalog import Catalog
from turnlog.state.rows import Clock


def test_it_beats_random_in_a_game_that_has_no_bot():
    study = simulate(brawl(bot="default"), 24, vary={"red.bot": ["random", Lookahead(110)]}, workers=1)
    assert study.difference("red").low > 0 and not study.tallies[1].errors


def test_its_choice_rests_on_neither_secrets_nor_the_real_dice():
    def first_choice(seed, spy):
        order = "".join(
            f"{name}: initiative total={n}\n" for n, name in enumerate(["Spy", "Mook1", "Mook2", "Hero"], 1)
        )
        text = f"seed {seed}\n{MOB}add Spy side=blue hidden=yes {spy}\n{order}start\n"
        futures = []

        def noted(*arguments):
            futures.append(play_future(*arguments))
            return futures[-1]

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(trials.Futures, "_play", noted)
            encounter = Encounter.from_text(text, plugins=[rules])
            kept = simulate(encounter, 0, bots="lookahead:200", cap=1).keep(1)
        return futures, kept.explain(len(kept)).splitlines()[0].partition("dice")[0]

    play_future = trials.Futures._play
    first = first_choice(1, "skill=0")
    assert first[0] and first == first_choice(2, "skill=9 health=50")


def test_a_private_sheet_does_not_sway_it(monkeypatch):
    def futures(sheet):
        found = []
        monkeypatch.setattr(trials.Futures, "_play", lambda *given: found.append(play_future(*given)) or found[-1])
        text = f"use brawl\nadd Ann side=red\nadd Bob side=blue private=yes {sheet}\n"
        text += "Ann: initiative total=6\nBob: initiative total=1\nstart\n"
        simulate(brawl(text, "lookahead:200"), 1, cap=1)
        return found

    play_future = trials.Futures._play
    assert futures("skill=-9") == futures("skill=9") != []


@pytest.mark.parametrize("budget", [1, 10, 60, 400])
def test_it_keeps_to_its_budget(budget, monkeypatch):
    spent, decide = [], trials.decide

    def counted(*arguments):
        spent[-1] += 1
        return decide(*arguments)

    def bot(view, legal, random):
        spent.append(0)
        return Lookahead(budget)(view, legal, random)

    monkeypatch.setattr(trials, "decide", counted)
    assert not simulate(brawl(MOB, bot), 1, cap=12).errors
    assert max(spent) <= budget and (budget < 60 or max(spent) > budget / 4)


def test_a_script_can_call_for_it():
    encounter = Encounter.from_text(f"seed 1\n{DUEL}autoplay bot=lookahead:60\n", plugins=[rules])
    assert encounter.ended and encounter.audit().problems == []


@pytest.mark.parametrize("name", Catalog().names())
def test_it_plays_every_bundled_ruleset(name):
    setup = Scenario(Catalog().load(name).setups[0], folder=Path())
    assert simulate(setup, 1, bots="lookahead:60", cap=16).tallies[0].first_errors == []


def test_it_mends_the_play_of_a_careless_bot():
    fight = Scenario("use d616\nadd A side=a at=0,0 agility=2 health=25\nadd B side=b at=3,0 agility=2 health=20")
    study = simulate(fight, 24, vary={"a.bot": [careless, Lookahead(120, careless)]}, cap=200, workers=1)
    assert study.difference("a").low > 0


def careless(view, legal, random):
    return None if random.randrange(2) else default_bot(view, legal, random)


def test_an_error_in_a_future_is_not_swallowed():
    def only_in_a_future(view, legal, random):
        if view.world.get(Clock).round > 1:
            raise ValueError("a fault")

    study = simulate(brawl(DUEL, Lookahead(200, only_in_a_future)), 1, cap=2, workers=1)
    assert "a fault" in study.tallies[0].first_errors[0][1]
