from support.toy import toy


def test_a_waiver_sets_one_rule_aside_for_one_action_with_its_reason():
    game = toy("Bob: step 9\n")
    record = game.declare('Ann: strike Bob waive=toy.reach reason="a pike"')
    assert (record.events[0].name, record.events[0].rule, record.events[0]["reason"]) == (
        "waived",
        "toy.reach",
        "a pike",
    )
    assert record.event("struck")
    assert game.declare("Ann: strike Bob").refused.rule == "toy.reach"


def test_a_waiver_lifts_no_other_rule():
    assert toy("Bob: step 9\n").declare("Ann: strike Bob waive=toy.turn").refused.rule == "toy.reach"


def test_rules_whose_waiving_would_leave_nonsense_say_so():
    game = toy("Ann: initiative total=9\nBob: initiative total=1\nstart\n")
    for line in (
        "Ann: strike Cy waive=core.name",
        "Ann: parry waive=toy.parry",
        "Bob: end waive=toy.turn",
        "Ann: strike Bob waive=toy.blow",
    ):
        refused = game.declare(line).refused
        assert refused.rule == "core.waive" and "waiv" in refused.text


def test_an_adjustment_shifts_a_calculation_for_one_action():
    game = toy()
    record = game.declare('Ann: strike Bob adjust.needed=+2 reason="mud"')
    assert record.event("adjusted").text == "toy.needed for Bob is adjusted by +2, from 7 to 9: mud."
    assert (record.event("struck")["needed"], game.declare("Ann: strike Bob").event("struck")["needed"]) == (9, 7)


def test_an_adjustment_that_nothing_uses_is_noted():
    assert toy().declare("Ann: step 1 adjust.toy.needed=2").event("adjust-unused")


def test_a_rewind_erases_nothing_and_can_itself_be_rewound():
    game = toy("Ann: step 1\nAnn: step 2\nrewind 4\n")
    assert [game.state(n)["actors"]["Ann"]["at"] for n in (3, 4, 5)] == [1, 2, 1]
    assert "Record 5 later rewound" in game.explain(4)
    game.declare("rewind 5")
    assert game.state()["actors"]["Ann"]["at"] == 2 and "rewound" not in game.explain(4)


def test_a_rewind_does_not_bring_the_same_dice_back():
    game = toy("roll 20d20\nrewind 3\nroll 20d20\n")
    assert game.record(3).rolls[0].faces != game.record(5).rolls[0].faces


def test_a_rewind_needs_an_earlier_record():
    assert [toy().declare(f"rewind {n}").refused.rule for n in (0, 3, -1)] == ["core.rewind"] * 3


def test_players_learn_of_a_rewind_whose_reason_is_secret():
    seen = toy('add Lurker hidden=yes\nAnn: step 1\nrewind 4 reason="Lurker was in the way"\n').show(viewer="Bob")
    assert "goes back to before record 4" in seen and "Lurker" not in seen
