"""What a GM reads."""

from hexcrawl.trek import count, field, trek


def test_a_journey_keeps_the_usual_day_and_stops_at_the_first_encounter():
    record = trek(on="encounters").declare("Party: travel to=0501 watches=30 dice.encounter=5,5,5,5,5,5,1")
    kinds = [fact["kind"] for fact in record.events if fact.name == "watch-began"]
    assert kinds == ["travel", "travel", "active", "active", "rest", "rest", "travel"]
    assert record.event("journeyed").text == (
        "In all, Party has covered 27 miles in 3 of its 30 travel watches, and is 2 hexes from 0501. "
        "Next is day 2, watch 2."
    )


def test_one_watch_needs_no_summing_up():
    assert count(trek().declare("Party: travel north"), "journeyed") == 0


def test_a_watch_tells_the_hexes_passed_the_terrain_and_the_miles_to_go():
    record = trek("hex 0503 terrain=moor", options="terrain=no").declare("Party: travel north pace=fast")
    assert record.event("travelled").text == (
        "Party covers 18 miles, through 0504, and is in 0503 (moor), with 0 miles of progress and 12 to go."
    )


def test_the_miles_to_go_run_past_the_start_when_doubling_back():
    game = trek("Party: travel north hours=1", options="terrain=no")
    assert field(game.declare("Party: travel south hours=1/3"), "travelled", "progress", "to-go") == (2, 8)


def test_a_twelve_in_an_empty_hex_says_so():
    record = trek(on="encounters").declare("Party: travel north dice.encounter=12")
    assert record.event("encounter-checked").text == "No encounter for Party: this hex has nothing to find."


def test_a_party_is_described_in_sentences_and_only_by_its_belief_to_players():
    game = trek("Ranger: duty navigator", "Party: travel north dice=2 dice.veer=8", on="navigation")
    told = game.ask("expedition Party")
    assert told.text == (
        "Before watch 2 of day 1, Party is in 0604 (plains), heading northeast, with 3 miles of progress, "
        "but believes it is in 0504. It is lost, and does not know it. It veers 1 face to the right."
    )
    assert told.working[0] == "Members: Ranger (navigator)."
    assert (
        game.ask("expedition Party", viewer="Ranger").text == "Before watch 2 of day 1, Party believes it is in 0504."
    )
