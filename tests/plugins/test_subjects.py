"""How an add-on says which actions and events it is for, and keeps its own changes from players."""

from support.toy import toy
from turnlog import Action, Event, Ruleset


def test_verbs_and_events_can_be_named_without_importing_the_base():
    rules, heard = Ruleset("truce"), []
    rule = rules.rule("peace", "No one strikes.")
    rules.before_verb("strike")(lambda turn, action: turn.refuse(rule, "not {who}", who=action.target))
    rules.listen_for("stepped")(lambda turn, event: heard.append(event.to))
    game = toy("Ann: step 1\n", plugins=[rules])
    assert heard == [1] and game.declare("Ann: strike Bob").refused.text == "not Bob"


def test_a_base_class_stands_for_every_action_or_narrated_event():
    rules, heard = Ruleset("spy"), []

    @rules.before
    def acting(turn, action: Action):
        heard.append(type(action).__name__)

    @rules.listen
    def happening(turn, event: Event):
        heard.append(type(event).__name__)

    toy("Ann: step 1\n", plugins=[rules])
    assert heard == ["ActorAdded", "ActorAdded", "Step", "Stepped"]


def test_players_are_not_told_how_a_secret_calculation_was_changed():
    rules = Ruleset("omens")

    @rules.calculation("doom", rules.rule("doom", "Doom is near."), secret=True)
    def doom(look) -> int:
        return 7311

    rules.listen_for("stepped")(lambda turn, event: doom(turn))
    game = toy("Ann: step 1 adjust.doom=+1\n", plugins=[rules])
    assert "7312" in game.show() and "731" not in game.show(viewer="Ann")


def test_unused_faces_of_a_secret_roll_stay_secret():
    rules = Ruleset("omens")
    rules.roll("omen", 10_000, secret=True)
    game = toy("Ann: step 1 dice.omen=7311\nexpect dice-unused\n", plugins=[rules])
    assert "7311" not in game.show(viewer="Ann") and game.audit().ok
