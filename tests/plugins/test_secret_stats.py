"""A Secret stat is a number in every view, and nothing that rests on it is told to a player."""

from turnlog import Action, Answer, Component, Encounter, Event, Name, Question, Ruleset, Secret

rules = Ruleset("curse")
LEAP = rules.rule("leap", "A d6 + doom of 4 or more clears the gap.")


@rules.stats
class Soul(Component):
    doom: Secret[int] = 0


@rules.action("leap", rolls={"leap": 6})
class Leap(Action):
    pass


@rules.event("leapt", "{actor} {cleared?clears|misses} it.")
class Leapt(Event):
    actor: Name
    cleared: bool


@rules.decide
def leap(turn, action: Leap):
    turn.emit(Leapt(action.actor, turn.roll_total("leap", 1, 6, turn.world.get(Soul, action.actor).doom) >= 4), LEAP)


@rules.question("need")
class Need(Question):
    of: Name


class Needed(Answer):
    face: int


@rules.answer(LEAP, "{face}")
def need(look, question: Need) -> Needed:
    return Needed(4 - look.world.get(Soul, question.of).doom)


def cursed():
    return Encounter.from_text("use curse\nadd A doom=-2", plugins=[rules])


def test_odds_that_rest_on_it_are_left_out_for_its_own_player():
    assert cursed().odds("A: leap", of=["leapt.cleared"]).spreads
    theirs = cursed().odds("A: leap", of=["leapt.cleared"], viewer="A")
    assert not theirs.spreads and any("those of A" in note for note in theirs.notes)


def test_an_answer_that_rests_on_it_is_the_gms_to_give():
    assert cursed().ask("need A")["face"] == 6
    assert "ask the GM" in cursed().ask("need A", viewer="A").refused.text


def test_an_event_may_have_the_name_of_one_of_the_cores():
    own = Ruleset("own")
    rule = own.rule("all", "It happens.")
    names = ("held", "passed", "did", "rolled")
    events = [own.event(name, "It happens.")(type(name, (Event,), {"__annotations__": {"n": int}})) for name in names]

    @own.action("go")
    class Go(Action):
        pass

    @own.decide
    def go(turn, action: Go):
        for event in events:
            turn.emit(event(1), rule)

    script = "use own\nadd A\nA: go\n" + "".join(f"expect {name} n=1\n" for name in names)
    assert Encounter.from_text(script, plugins=[own]).audit().ok


def test_a_private_zero_prints_as_any_other_private_number():
    own = Ruleset("own")
    rule = own.rule("all", "It happens.")

    @own.event("stung", "{actor} stings for {venom}{venom?, and it burns}.")
    class Stung(Event):
        actor: Name
        venom: int

    @own.action("sting")
    class Sting(Action):
        pass

    @own.decide
    def sting(turn, action: Sting):
        turn.emit(Stung(action.actor, 0), rule)

    game = Encounter.from_text("use own\nadd A\nadd B\nA: sting", plugins=[own])
    assert game.record(3, viewer="B").event("stung").text == "A stings for ?."
