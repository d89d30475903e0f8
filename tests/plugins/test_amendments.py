import pytest

from turnlog import Encounter, Fields, PluginError, Ruleset, RulesetError


def amending(handler):
    rules = Ruleset("boots", needs=["wod"])
    rules.amend("wod.wound-penalty", rules.rule("boots", "Boots help."))(handler)
    return rules


def test_an_amendment_with_the_wrong_parameters_is_named_when_it_is_stacked():
    with pytest.raises(RulesetError, match=r"boots amends wod.wound-penalty, .* \(look, value, actor\)"):
        Encounter("wod", amending(lambda look, value: 1))


@pytest.mark.parametrize("result", [None, 1.5, "2"])
def test_an_amendment_that_gives_no_exact_number_is_blamed(result):
    game = Encounter("wod", amending(lambda look, value, actor: result))
    game.declare("add A")
    with pytest.raises(PluginError, match=r"the ruleset boots amends wod\.wound-penalty"):
        game.declare("A: initiative")


def test_added_fields_have_their_defaults_in_a_question():
    class Limp(Fields):
        limp: int = 2

    rules = amending(lambda look, value, actor: value + look.fields(Limp).limp)
    rules.extend("initiative")(Limp)
    game = Encounter("wod", rules)
    game.declare("add A")
    assert game.declare("A: initiative limp=3").event("amended")["after"] == 3
    assert game.look().fields(Limp) == Limp(2)
