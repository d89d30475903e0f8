"""Each entry of the library, played with reported dice. The expected values are worked from the SRD's text.

In library/*.txt, "## NAME" starts a script about that ability or monster, and "## NAME: more" another.
"""

import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from turnlog import Encounter, InputError
from turnlog.catalog import Catalog
from turnlog.text.abilities import abilities_named, library_of
from turnlog_srd5.book import LIBRARY
from turnlog_srd5.monsters import MONSTERS

GAME = Catalog().stack(["srd5"], {})
SCRIPTS = [
    pytest.param(script, id=f"{file.stem}/{title}")
    for file in sorted(Path(__file__).with_name("library").glob("*.txt"))
    for title, script in re.findall(r"(?ms)^## ([^\n]+)\n(.*?)(?=^## |\Z)", file.read_text("utf-8"))
]
TESTED = {each.id.partition("/")[2].partition(": ")[0] for each in SCRIPTS}


@pytest.mark.parametrize("script", SCRIPTS)
def test_entry(script):
    assert re.search(r"(?m)^expect ", script)
    game = Encounter.from_text(f"use srd5\nseed 1\n{script}")
    records = list(game.log.records())
    assert {roll.name for each in records for roll in each.rolls if roll.source != "reported"} <= {"initiative"}
    assert [
        fact.text for each in records for fact in each.events if fact.name in ("dice-unused", "went-no-further")
    ] == []
    assert game.fork(0).world != game.world == game._game.replayer.world_at(len(game))


@pytest.mark.parametrize("file", sorted(LIBRARY.glob("*/*.toml")), ids=lambda file: file.stem)
def test_each_entry_of_a_file_reads_and_has_a_test_unless_nothing_of_it_is_automated(file):
    tables, untested = tomllib.loads(file.read_text("utf-8")), []
    for name, table in tables.items():
        if file.parent.name == "monsters":
            assert MONSTERS.table(name) == table and not Encounter("srd5").declare(f'add It like="{name}"').refused
        else:
            (ability,), text = abilities_named(GAME, name)
            assert tomllib.loads(text) == {name: table}, f"{name} is defined twice"
        if name not in TESTED and (file.parent.name == "monsters" or ability.automated != "no"):
            untested.append(name)
    assert untested == []


def test_the_library_is_as_whole_as_the_manual_says():
    def row(title, *kinds):
        counts = Counter(each.automated for each in library_of(GAME) if each.basics.kind in kinds)
        return f"| {title} | {counts['yes']} | {counts['partly']} | {counts['no']} |"

    partly = sum("srd5.manual" in GAME.ability_rules.creature(GAME, name).stats for name in MONSTERS.names())
    rows = [
        row("Spells", "spell"),
        row("Features, invocations and feats", "feature", "invocation", "feat"),
        f"| Monsters | {len(MONSTERS.names()) - partly} | {partly} | 0 |",
    ]
    assert "\n".join(rows) in (Path(__file__).parents[2] / "docs/rulesets/srd5.md").read_text("utf-8")


def test_a_shapechanger_named_without_its_form_is_given_one_to_try():
    assert "Vampire, Vampire Form" in Encounter("srd5").declare("add V like=Vampire").refused.text


@pytest.mark.parametrize("amount", ["max(0, 9 - 1d6)", "1 if (level)d4 > 2 else 0"])
def test_dice_that_must_be_rolled_first_are_a_fault_of_the_file(amount, tmp_path):
    (tmp_path / "own.toml").write_text(f'[Ward]\ndo.heal = "{amount}"\n')
    with pytest.raises(InputError, match=r"own.toml:2: .* roll them first"):
        Encounter("srd5").declare(f'abilities "{tmp_path / "own.toml"}"')


def test_the_odds_of_a_record_do_not_count_its_pass_as_refused():
    cast = "add Wizard class=wizard level=3 spells=Shield\nadd Orc like=Orc"
    game = Encounter.from_text(f"use srd5\n{cast}\nOrc: attack Wizard dice=15\nWizard: pass")
    odds = game.odds(record=3)
    assert float(odds["attacked.hit"]["yes"]) == 0.8 and not [note for note in odds.notes if "refused" in note]
