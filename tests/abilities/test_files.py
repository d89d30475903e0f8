"""A GM's own file of abilities: what is wrong with one is said exactly, and none can do harm."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnlog import Encounter, InputError
from turnlog.rules.abilities.files import AbilityFile
from turnlog.rules.abilities.verbs import OfferAbilities

JINX = """[Jinx]
range = 30
do.effect = "Jinxed"
do.modify = { of = "attack", add = "-1d4" }
"""


def offer(text, ruleset="srd5"):
    game = Encounter(ruleset, seed=1)
    game.declare("add A side=us")
    game.declare("add B side=them")
    game.declare(OfferAbilities("own.toml", AbilityFile(text)))
    return game


@pytest.mark.parametrize(
    ("right", "wrong", "line", "nearest"),
    [
        ("range =", "rnage =", 2, '"range"'),
        ("do.effect", "do.efect", 3, '"effect"'),
        ('"attack"', '"atack"', 4, '"attack"'),
        ("add =", "ad =", 4, '"add"'),
        ('"-1d4"', '"dex_mdo"', 4, '"dex_mod"'),
    ],
)
def test_a_slip_is_told_with_its_line_and_the_nearest_name(right, wrong, line, nearest):
    with pytest.raises(InputError) as raised:
        offer(JINX.replace(right, wrong))
    assert f"own.toml:{line}" in str(raised.value) and f"did you mean {nearest}" in str(raised.value)


@pytest.mark.parametrize(
    "expression",
    [
        "__import__('os')",
        "self.__class__",
        "[x for x in targets]",
        "9 ** 9 ** 9",
        "lambda: 1",
        "(" * 500 + "1" + ")" * 500,
    ],
)
def test_an_expression_is_not_python(expression):
    with pytest.raises(InputError, match=r"own\.toml:2"):
        offer(f'[Odd]\ndo.heal = "{expression}"\n')


@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "1",
                    "0",
                    "99999",
                    "d",
                    "(",
                    ")",
                    "+",
                    "-",
                    "*",
                    "/",
                    "%",
                    ",",
                    ".",
                    "<",
                    "==",
                    "self",
                    "hp",
                    "target",
                    "'a'",
                    "if",
                    "else",
                    "and",
                    "not",
                    "in",
                    "min",
                    "by",
                ]
            ]
        )
    )
)
def test_any_expression_is_worked_out_or_turned_down_clearly(words):
    try:
        game = offer(f'[Odd]\ndo.hurt = "{" ".join(words)}"\n')
        game.declare("give A Odd")
        record = game.declare("A: use Odd")
    except InputError as error:
        assert "Odd" in str(error) or "dice" in str(error)
    else:
        assert record.refused or game.audit().ok


def test_abilities_that_set_each_other_off_for_ever_are_refused():
    game = offer('[Echo]\ndo.say = "Hello"\non = { event = "ability-said", do.say = "Again" }\n')
    game.declare("give A Echo")
    assert "past the limit" in game.declare("A: use Echo").refused.text


@pytest.mark.parametrize(
    "saved", [JINX.encode("utf-8-sig"), JINX.encode("utf-16"), JINX.replace("\n", "\r\n").encode()]
)
def test_the_log_outlives_the_file_however_it_was_saved(tmp_path, played, saved):
    (tmp_path / "own.toml").write_bytes(saved)
    log = played(
        "use srd5\nseed 1\nabilities own.toml\nadd A side=us\nadd B side=them\ngive A Jinx\nA: use Jinx on=B\n"
    )
    (tmp_path / "own.toml").unlink()
    game = Encounter.load(log)
    assert game.declare("B: attack A dice=10 dice.jinx=3").event("attacked")["total"] == 10 + 2 - 3
    assert game.audit().ok


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("[Flame Slam]", '["Flame Slam"]'),
        ("[A]\ndo.heal = 2d6", "need quotes"),
        ("[A]\nconcentration = yes", "true or false"),
        ("[A]\nrange: 5", "write ="),
        ('[A]\nrange = "30 feet"', "without its unit"),
        ('[A]\nrange = 5\ndo.damage = "2d6"', 'damage = { acid = "2d6" }'),
        ('[A]\ndamage = "2d6"', "do.damage"),
        ('[A]\nrange = 5\ndo.damage.fire = 1\ndo.effect = "prone"', "list the steps"),
        ("[A]\ndo.damage.fire = 1", "only its user"),
        ('[A]\ndo.effect = "stun"', '"stunned"'),
        ('[A]\nrefresh = "long-rest"', "needs uses"),
    ],
)
def test_a_beginners_slip_is_told_with_its_cure(text, cure):
    with pytest.raises(InputError) as raised:
        offer(text)
    assert cure in str(raised.value)
