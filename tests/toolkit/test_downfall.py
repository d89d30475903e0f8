import pytest

from turnlog import Encounter

GAMES = [
    ("d616", "health=0", "health=5"),
    ("wod", "health=incapacitated", "health=hurt"),
    ("hexcrawl", "exhaustion=6", "exhaustion=5"),
    ("wish", "wounds=99", "wounds=0"),
    ("woa", "morale=0", "morale=1"),
    ("fengshui", "wounds=35", "wounds=34"),
]


def out_after(ruleset, *lines):
    return not Encounter.from_text("\n".join([f"use {ruleset}", *lines])).look().in_play("A")


@pytest.mark.parametrize(("ruleset", "spent", "restored"), GAMES)
def test_a_correction_puts_an_actor_out_and_brings_them_back(ruleset, spent, restored):
    assert out_after(ruleset, f"add A {spent}")
    assert out_after(ruleset, "add A", f"set A {spent}")
    assert not out_after(ruleset, f"add A {spent}", f"set A {restored}")


@pytest.mark.parametrize(("ruleset", "spent", "restored"), GAMES)
def test_a_correction_brings_back_no_one_who_is_out_for_another_reason(ruleset, spent, restored):
    assert out_after(ruleset, "add A", "set A out=yes", f"set A {restored}")
    assert out_after(ruleset, f"add A {spent}", f"set A {restored}", "set A out=yes", f"set A {restored}")
