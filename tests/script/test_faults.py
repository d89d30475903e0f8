import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import SCRIPTS
from support.toy import toy
from turnlog import Encounter, FailedScriptError, InputError, Script, ScriptError, limits


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("Ann: strke Bob", 'did you mean "strike"'),
        ("Ann strike Bob", 'an actor needs a colon: "Ann: strike"'),
        ("strike Bob", "needs someone to do it"),
        ("Ann: start", "is the GM's"),
        ("Ann: strike", "strike needs target"),
        ("Ann: strike Old Tom", "a name with spaces needs quotes"),
        ("Ann: strike Bob dcie=1,2", 'did you mean "dice"'),
        ("Ann: strike Bob dice.damge=1", 'did you mean "damage"'),
        ("Ann: strike Bob dice=1,2 dice.attack=3,4", "given twice"),
        ("Ann: strike Bob dice=1,,2", "gap in its list"),
        ("Ann: strike Bob waive=reach", 'did you mean "toy.reach"'),
        ("Ann: strike Bob adjust.neded=1", 'did you mean "needed"'),
        ("Ann: strike Bob adjust.needed=1.5", "not a whole number"),
        ("Ann: strike Bob reason=he ducked", "needs quotes"),
        ('Ann: strike Bob note="open', "never closed"),
        ("add Cy skil=2", 'did you mean "skill"'),
        ("add Cy skill=2.5", "not a whole number"),
        ("add Cy skill= side=red", "skill= has no value"),
        ("add Cy parries=allways", 'did you mean "always"'),
        ("add Cy hidden=maybe", "neither yes nor no"),
        ("add Cy count=1000000000", "the most is 10000"),
        ('add ""', "cannot be empty"),
        ("Ann: step 1/0", "divides by zero"),
        ("Ann: step 1e9", "not a number"),
        ("Ann: step 1½", "not a number"),
        ("Ann: step 1000000001", "limit of 1,000,000,000"),
        ("Ann: step " + "9" * 5000, "limited to 1,000,000,000"),
        ("# " + "x" * 10_000, "limit of 10,000 characters"),
        ("use toy", "before any action"),
        ("seed 2", "already has a seed"),
        ("ask actr Ann", 'did you mean "actor"'),
        ("expect stuck", 'did you mean "struck"'),
        ("expect no stuck", 'did you mean "struck"'),
        ("expect no struck hti=yes", "unknown field"),
        ("expect struck hit=maybe", "neither yes nor no"),
        ("expect refused rule=toy.raech", 'did you mean "toy.reach"'),
        ("expect turn actor=Ann", '"ask turn" comes first'),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_line_is_named_with_a_suggestion(line, told):
    with pytest.raises(ScriptError) as raised:
        toy(f"{line}\n")
    (problem,) = raised.value.problems
    assert problem.startswith("script:5: ") and told in problem


def test_every_faulty_line_is_listed():
    with pytest.raises(ScriptError) as raised:
        Script.parse("use wod initiativ=once\nadd A dex=3\nadd B\nB: mvoe to=1,1\n")
    assert [problem.split(":")[1] for problem in raised.value.problems] == ["1", "2", "4"]


def test_a_missing_ruleset_is_not_buried_under_its_verbs():
    with pytest.raises(ScriptError, match='did you mean "wod"') as raised:
        Script.parse("use wodd\nadd A dexterity=3\nA: move to=1,1\n")
    assert len(raised.value.problems) == 1


def test_a_script_past_its_limit_is_not_read(tmp_path):
    with (tmp_path / "big.turns").open("wb") as file:
        file.truncate(limits.SCRIPT_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        Script.read(tmp_path / "big.turns")


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("Ann: step 1\nexpect stepped to=2", "script:6: expected stepped to=2, but got stepped to=1"),
        ("Ann: step 1\nexpect stepped rule=toy.blow", "but got stepped rule=toy.turn"),
        ("Ann: step 1\nexpect no stepped", "expected no stepped"),
        ("Ann: step 1\nexpect struck", "but got none"),
        ("Ann: step 1\nexpect refused", "expected a refusal"),
        ("Ann: step 101\nexpect refused rule=toy.turn", "but got refused rule=toy.reach"),
        ("Ann: step 101\nAnn: step 1", "script:5: refused under toy.reach"),
        ("Ann: step 1\nexpect no struck actor=Anne", 'no one named "Anne"'),
        ("ask actor Ann\nexpect actor health=5", "but got actor health=6"),
        ("ask actor Ann\nask turn\nexpect actor health=6", "the last question was another"),
        ("ask actor Cy", "refused under core.name"),
    ],
)
def test_a_failed_expectation_or_an_unexpected_refusal_is_a_finding(script, told):
    with pytest.raises(FailedScriptError) as raised:
        toy(script)
    assert told in str(raised.value)


LINES = {path: [line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"] for path in SCRIPTS}
ODD = st.sampled_from(
    ["0", "-1", "1000000000", "-1000000000", "1/3", "none", '""', "0,0", "yes", "=", ":", "secret=yes", "dice=1"]
)


@given(st.data())
@settings(max_examples=300)
def test_a_mangled_script_gives_a_result_or_a_clear_error(data):
    lines = list(LINES[data.draw(st.sampled_from(SCRIPTS))])[:40]
    place = data.draw(st.integers(0, len(lines) - 1))
    words = lines[place].split()
    at, odd = data.draw(st.integers(0, len(words) - 1)), data.draw(ODD | st.text(max_size=6))
    words[at] = f"{words[at].partition('=')[0]}={odd}" if "=" in words[at] else odd
    lines[place] = " ".join(words)
    try:
        assert Encounter.from_text("\n".join(lines)).audit().ok
    except (InputError, FailedScriptError) as error:
        assert str(error)
