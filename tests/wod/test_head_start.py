import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wod.scripts import each, facts, resolve

SHOOT = "Gunner: attack Runner weapon=firearm successes=1 damage=0"


def chase(lead: int, wall: float = 99, stats: str = "", shot: str = ""):
    return resolve(
        f"add Runner dexterity=10 initiative={20 + lead} {stats}",
        "add Gunner at=0,20 initiative=20",
        f"place wall at={wall},0 cover=yes",
        "Runner: move to=wall",
        f"{SHOOT} {shot}",
    )


@pytest.mark.parametrize(
    ("lead", "fifths", "with_foresight"),
    [
        (-9, 0, 3),
        (0, 0, 3),
        (1, 1, 3),
        (5, 1, 3),
        (6, 2, 4),
        (10, 2, 4),
        (11, 3, 5),
        (15, 3, 5),
        (16, 4, 5),
        (20, 4, 5),
        (21, 5, 5),
        (60, 5, 5),
    ],
)
def test_both_ends_of_each_row_of_the_table_of_leads(lead, fifths, with_foresight):
    for stats, share in [("", fifths), ("foresight=yes", with_foresight)]:
        record = chase(lead, stats=stats)
        timed = record.event("shot-timed")
        assert (timed["lead"], timed["fifths"], timed["head-start"], timed["to-cover"]) == (lead, share, 10 * share, 99)
        assert record.event("attacked")["at"] == (10 * share, 0)


@pytest.mark.parametrize(("wall", "exposed"), [(5, False), (20, False), (20.01, True)])
def test_reaching_cover_exactly_is_enough(wall, exposed):
    record = chase(6, wall)
    assert (record.event("shot-timed")["exposed"], bool(facts(record, "attacked"))) == (exposed, exposed)
    assert record.event("shot-timed")["head-start"] == 20


def test_the_share_is_of_the_pace_declared():
    record = resolve(
        "add Runner initiative=9 dexterity=3", "add Gunner initiative=1", "Runner: move to=30,0 pace=jog", SHOOT
    )
    assert record.event("shot-timed")["head-start"] == 6


def test_a_place_without_cover_is_no_help():
    cast = ("add Runner initiative=40", "add Gunner at=0,9 initiative=1", "place lamp at=5,0 cover=no")
    timed = resolve(*cast, "Runner: move to=lamp", SHOOT).event("shot-timed")
    assert (timed["exposed"], timed["to-cover"], timed["at"]) == (True, None, (5, 0))


def test_range_is_judged_where_the_shot_catches_the_runner():
    cast = ("add Runner initiative=40", "add Gunner at=-5,0 range=15 initiative=1")
    assert resolve(*cast, "Runner: move to=26,0", SHOOT).event("out-of-reach")["yards"] == 31


@pytest.mark.parametrize("gunner", ["0,1", "0,2", "0,20"])
@pytest.mark.parametrize("extra", ["", "extra=rage"])
def test_someone_in_cover_cannot_be_shot_from_however_near_unless_the_gm_waives_it(gunner, extra):
    cast = ("add Runner", f"add Gunner at={gunner} rage=1", "place wall at=0,0 cover=yes")
    assert not facts(resolve(*cast, f"{SHOOT} {extra}"), "attacked")
    assert facts(resolve(*cast, f"{SHOOT} {extra} waive=wod.head-start"), "attacked")


def test_a_runner_with_no_lead_has_yet_to_leave_cover():
    cast = ("add Runner initiative=1", "add Gunner at=0,9 initiative=9", "place wall at=0,0 cover=yes")
    assert "yet to leave wall" in resolve(*cast, "Runner: move to=9,0", SHOOT).event("shot-timed").text


def test_the_gm_can_waive_or_adjust_the_head_start():
    assert chase(21, 5, shot="waive=wod.head-start").event("attacked")["at"] == (0, 0)
    assert each(chase(6, 25, shot="adjust.fifths=+1"), "shot-timed", "exposed") == [False]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(-5, 25), st.integers(0, 10), st.integers(1, 60), st.sampled_from(["no", "yes"]))
def test_a_greater_lead_or_foresight_never_exposes_a_runner_who_was_safe(lead, more, wall, foresight):
    before, after = chase(lead, wall), chase(lead + more, wall, f"foresight={foresight}")
    assert after.event("shot-timed")["exposed"] <= before.event("shot-timed")["exposed"]
