"""Each check of the kit, proved on the new-ruleset template with one deliberate fault."""

import subprocess
import sys
from pathlib import Path

import pytest

from turnlog import Encounter, PluginError
from turnlog.catalog import Catalog
from turnlog.testing import check_ruleset
from turnlog.testing.scaffold import scaffold

EMIT = "    turn.emit(Struck("
SPEND = "    turn.spend_action(action.actor)\n"

OMEN = """
@rules.action("omen")
class Omen(turnlog.GmAction):
    force: turnlog.Secret[int] = 0

@rules.event("foretold", "An omen of force {force}.")
class Foretold(Event):
    force: int

@rules.decide
def omen(turn: Turn, action: Omen) -> None:
    turn.emit(Foretold(action.force), TURNS)

rules.setup("use sample\\nadd A\\nadd B\\nomen force=1")

@rules.bot"""
OWN_STATUS = """
@rules.routine
def routine(look: Look):
    from turnlog.toolkit.rounds import Round
    return order.next(look) if look.world.get(Round).current != "" else turnlog.Next(status="Not started.")

@rules.bot"""
FATED = """@rules.evolve
def fated(world: World, event: turnlog.ActorAdded) -> None:
    world.put(Fate(), event.actor)

"""
LIBRARY = """LIBRARY = __import__("pathlib").Path(__file__).with_name("library.toml")
LIBRARY.exists() or LIBRARY.write_text({})
rules.library(LIBRARY)
order = """
ZERO = """@rules.word
def zero(look: Look) -> int:
    return [][0]

"""

FAULTS = {
    "a handler changes the world itself": (
        "replay",
        [(EMIT, "    turn.world.update(Fighter, action.actor, skill=9)\n" + EMIT)],
    ),
    "a handler uses the global generator": (
        "replay",
        [('turn.roll_total("strike", 2, 6, skill)', '__import__("random").randint(2, 12)')],
    ),
    "a ruling depends on a set's order": (
        "process",
        [
            (
                "    skill, needed =",
                "    action = action.but(target=next(iter(set(turn.opponents(action.actor)) or [action.target])))\n"
                "    skill, needed =",
            )
        ],
    ),
    "an event holds a float": ("codec", [("total - skill, skill", "total / 2, skill")]),
    "an offer is refused": ("legal", [("look.opponents(actor))", 'look.world.names("actor") + ["Nobody"])')]),
    "a refusal alters a value in place": (
        "refusals",
        [
            (
                "    health: int = 3\n",
                "    health: int = 3\n    tries: dict[str, int] = __import__('attrs').Factory(dict)\n",
            ),
            (
                SPEND,
                "    tries = turn.world.get(Condition, action.actor).tries\n"
                "    if not order.may_act(turn, action.actor):\n        tries['late'] = 1\n" + SPEND,
            ),
        ],
    ),
    "no one can lose": ("ending", [(".health - 1)", ".health)")]),
    "an event cites no rule": ("explain", [("total >= needed), STRIKE)", "total >= needed), None)")]),
    "an event has no sentence": (
        "explain",
        [
            ('"{actor} strikes at {target} with {total} against {difficulty}: {hit?a hit|a miss}."', '""'),
            ('"roll {roll} + skill {skill} = {total}"', "()"),
        ],
    ),
    "a refusal prints a detail that it was not given": (
        "explain",
        [
            (
                SPEND,
                "    turn.require(order.may_act(turn, action.actor), TURNS, 'not {who}', whom=action.actor)\n" + SPEND,
            )
        ],
    ),
    "a row lacks its key": ("codec", [("    if event.hit:", "    world.put(Fighter())\n    if event.hit:")]),
    "a row holds a float": ("codec", [(".health - 1)", ".health - 1.5)")]),
    "a hidden name slips out": (
        "secrets",
        [
            ("    hit: bool\n", "    hit: bool\n    seen: str = ''\n"),
            ("a miss}.", "a miss}, {seen}."),
            ("total >= needed), STRIKE)", "total >= needed, 'before ' + ', '.join(turn.actors())), STRIKE)"),
        ],
    ),
    "a secret is copied into the open": (
        "secrets",
        [("    roll: int\n", "    roll: turnlog.Secret[int]\n"), ("total - skill, skill", "total, skill")],
    ),
    "a Secret stat is copied into a public event": (
        "secrets",
        [("    skill: int = 1", "    skill: turnlog.Secret[int] = 1")],
    ),
    "a Secret stat shows in a total": (
        "secrets",
        [
            ("    skill: int = 1\n", "    skill: int = 1\n    curse: turnlog.Secret[int] = 0\n"),
            ("2, 6, skill)\n", "2, 6, skill) + turn.world.get(Fighter, action.actor).curse\n"),
        ],
    ),
    "a Secret stat shows once sheets are open": (
        "secrets",
        [
            ("    skill: int = 1\n", "    skill: int = 1\n    curse: turnlog.Secret[int] = 0\n"),
            ("    hit: bool\n", "    hit: bool\n    curse: int = 0\n"),
            ("total >= needed), STRIKE)", "total >= needed, turn.world.get(Fighter, action.actor).curse), STRIKE)"),
        ],
    ),
    "a refusal prints a Secret stat": (
        "secrets",
        [
            ("    skill: int = 1\n", "    skill: int = 1\n    curse: turnlog.Secret[int] = 0\n"),
            (
                SPEND,
                "    curse = turn.world.get(Fighter, action.actor).curse\n"
                "    turn.require(order.may_act(turn, action.actor), TURNS, 'cursed by {by}', by=curse)\n" + SPEND,
            ),
        ],
    ),
    "the event of a secret roll forgets Secret": (
        "secrets",
        [
            ("order = ", "rules.roll('omen', 20, secret=True)\norder = "),
            ("    hit: bool\n", "    hit: bool\n    omen: int = 0\n"),
            ("total >= needed), STRIKE)", "total >= needed, turn.roll('omen', 1, 20)[0]), STRIKE)"),
            ("order = ", "rules.in_plain_sight('omen')\norder = "),
        ],
    ),
    "the event of a secret verb forgets Secret": ("secrets", [("@rules.bot", OMEN)]),
    "a public event counts the hidden": (
        "secrets",
        [
            ("    hit: bool\n", "    hit: bool\n    crowd: str = ''\n"),
            ("a miss}.", "a miss}, in a crowd of {crowd}."),
            ("total >= needed), STRIKE)", "total >= needed, str(len(turn.actors()))), STRIKE)"),
        ],
    ),
    "the status gives a hidden turn away": ("secrets", [("@rules.bot", OWN_STATUS)]),
    "a handler trips over what a view lacks": (
        "seats",
        [
            ("order = ", "class Fate(Component):\n    gm_only = True\n    bias: int = 0\n\n\n" + FATED + "order = "),
            (EMIT, "    assert turn.world.find(Fate, action.actor)\n" + EMIT),
        ],
    ),
    "an offer is not a player's to take": (
        "seats",
        [
            (
                "    target: Name\n\n\n@rules.event",
                "    target: Name\n    luck: turnlog.Dictated[int] = 0\n\n\n@rules.event",
            ),
            ("Strike(actor, target) for", "Strike(actor, target, 1) for"),
        ],
    ),
    "an ability has a faulty key": ("abilities", [("order = ", LIBRARY.format("'[Zap]\\ndo.hurts = 1'"))]),
    "an ability meets a faulty word": (
        "exceptions",
        [("order = ", ZERO + LIBRARY.format('\'[Zap]\\ndo.say = "zap"\\ndo.when = "zero() > 0"\''))],
    ),
    "a handler raises": ("exceptions", [(EMIT, "    assert total < 9\n" + EMIT)]),
}


def template(folder, edits=()):
    file = scaffold("sample", folder)[0] / "turnlog_sample/__init__.py"
    source = file.read_text()
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    file.write_text(source)
    return file


@pytest.mark.parametrize("fault", FAULTS)
def test_the_kit_finds_a_fault_and_shows_it_in_a_short_script(fault, tmp_path):
    check, edits = FAULTS[fault]
    report = check_ruleset("sample", games=2, plugins=[template(tmp_path, edits)])
    found = {each.check: each for each in report.faults}
    assert check in found and not report, str(report)
    assert found[check].script.startswith("use sample\n") and len(found[check].script.splitlines()) <= 12


GM_VERB = """
@rules.action("storm")
class Storm(turnlog.GmAction):
    on: Name
    force: int | None = None

@rules.event("flooded", "It floods.")
class Flooded(Event):
    pass

@rules.decide
def storm(turn: Turn, action: Storm) -> None:
    BODY

@rules.bot"""
QUESTION = """
@rules.question("edge")
class Edge(turnlog.Question):
    of: Name

class Found(turnlog.Answer):
    by: int

@rules.answer(STRIKE, "{by}")
def edge(look: Look, question: Edge) -> Found:
    return Found(1 // 0)

@rules.bot"""
OPTION = ('must roll"] = 8\n', 'must roll"] = 8\n    grim: bool = False\n')
OUT_OF_THE_WAY = {
    "storm on=": [("@rules.bot", GM_VERB.replace("BODY", "1 / 0"))],
    "force=": [("@rules.bot", GM_VERB.replace("BODY", "action.force is None or 1 / 0"))],
    "ask edge of=": [("@rules.bot", QUESTION)],
    "=1,1,1,1,1,1": [(EMIT, '    1 / (sum(turn.roll("strike", 4, 6)) + total - skill - 6)\n' + EMIT)],
    "=6,6,6,6,6,6": [(EMIT, '    1 / (sum(turn.roll("strike", 4, 6)) + total - skill - 36)\n' + EMIT)],
    "use sample grim=yes": [OPTION, (EMIT, "    1 / (not turn.options(Choices).grim)\n" + EMIT)],
}


@pytest.mark.parametrize("shown", OUT_OF_THE_WAY)
def test_the_kit_finds_an_exception_where_bots_do_not_go(shown, tmp_path):
    plugins = [template(tmp_path, OUT_OF_THE_WAY[shown])]
    (fault,) = check_ruleset("sample", games=1, plugins=plugins).faults
    assert "ZeroDivisionError" in fault.message and shown in fault.script and len(fault.script.splitlines()) <= 12
    with pytest.raises(PluginError, match="ZeroDivisionError"):
        Encounter.from_text(fault.script, plugins=plugins)


def test_the_kit_lists_what_it_never_reached(turnlog, tmp_path):
    file = template(tmp_path, [("@rules.bot", GM_VERB.replace("BODY", "turn.require(False, TURNS, 'never')"))])
    command = ("check-ruleset", "sample", "--plugin", file, "--games", 1)
    report = turnlog(*command, "--json").json[0]
    assert report["ok"] and report["unreached"]["verbs"] == ["storm"] and report["unreached"]["options"] == []
    assert "flooded" in report["unreached"]["events"] and "struck" not in report["unreached"]["events"]
    assert "verbs: storm" in turnlog(*command).out


def test_the_kit_works_out_the_figures_of_a_finished_game(tmp_path):
    file = template(tmp_path, [("@rules.bot", "rules.figures(lambda look, events: {'x': None})\n@rules.bot")])
    assert "while working out its figures" in str(check_ruleset("sample", games=1, plugins=[file]))


def test_the_command_prints_the_script_and_exits_with_one(turnlog, tmp_path):
    file = template(tmp_path, FAULTS["an event holds a float"][1])
    ran = turnlog("check-ruleset", "sample", "--plugin", file, "--games", 1)
    assert ran.status == 1 and "roll=" in ran.out and ": strike " in ran.out


@pytest.mark.parametrize("name", Catalog().names())
def test_every_bundled_ruleset_passes(name):
    report = check_ruleset(name, games=2)
    assert report.ok and not report.skipped, str(report)


def test_a_new_ruleset_installs_and_passes_its_own_tests(turnlog, tmp_path, monkeypatch):
    assert turnlog("new-ruleset", "sky-duel").status == 0
    assert turnlog("new-ruleset", "sky-duel").status == 2
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        "site",
        "./turnlog-sky-duel",
    ]
    subprocess.run(install, check=True, capture_output=True)
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()))
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd="turnlog-sky-duel", capture_output=True, text=True
    )
    assert "4 passed" in tests.stdout, tests.stdout


def test_pytest_collects_scripts_and_points_at_the_failing_line(pytester):
    pytester.makefile(
        ".turns", good="roll d6 dice=3\nexpect rolled total=3", bad="roll d6 dice=3\n\nexpect rolled total=4"
    )
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*bad.turns:3: expected rolled total=4, but got rolled total=3"])


def test_objectives_work_over_a_new_ruleset(tmp_path):
    cast = "add A side=a\nadd B side=b\nobjective gate side=a difficulty=9"
    game = Encounter.from_text(f"use sample\nuse objectives\n{cast}", plugins=template(tmp_path))
    assert game.declare("A: attempt gate dice=4,4").event("attempted")["success"]
    assert game.declare("B: interrupt A dice=4,4").event("interrupted")["stopped"]
