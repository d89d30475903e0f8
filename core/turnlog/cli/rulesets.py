"""Commands about rulesets: rules, abilities, new-ruleset and check-ruleset."""

import sys
from pathlib import Path
from typing import Any

import click

from turnlog.catalog import Catalog
from turnlog.cli.app import (
    COUNT,
    FILE,
    Plugins,
    app,
    json_option,
    plugin_option,
    posting_options,
)
from turnlog.cli.output import Form, say, say_json
from turnlog.errors import RulesetError
from turnlog.kernel import vocabulary as core
from turnlog.schema.names import keyword
from turnlog.text.prose import BLANK, Line


@app.command()
@click.argument("ruleset", required=False)
@json_option
@posting_options
@plugin_option
def rules(ruleset: str | None, as_json: bool, form: Form, plugins: Plugins) -> None:
    """List the rulesets, or print one's rules and vocabulary.

    The ruleset "core" is what all of them share.
    """
    from turnlog.text.reference import reference, reference_lines

    catalog = Catalog(plugins)
    if ruleset is not None:
        found = reference(core.rules if keyword(ruleset) == "core" else catalog.load(ruleset))
        say_json(found) if as_json else say(reference_lines(found), form)
        return
    listed = [_listing(catalog, name) for name in catalog.names()]
    if as_json:
        say_json(listed)
    else:
        lines = [
            Line(f"{each['name']:<12} {each.get('error') or each['title']}", "refusal" if "error" in each else "plain")
            for each in listed
        ]
        say(
            [
                *lines,
                BLANK,
                Line("`turnlog rules NAME` prints one, and `turnlog rules core` what all share.", "detail"),
            ],
            form,
        )


@app.command()
@click.argument("ruleset")
@click.argument("name", required=False)
@click.option("--words", is_flag=True, help="List all that can be written in an ability for this ruleset.")
@json_option
@posting_options
@plugin_option
def abilities(ruleset: str, name: str | None, words: bool, as_json: bool, form: Form, plugins: Plugins) -> None:
    """List a ruleset's abilities, with what is automated and what is left to the GM.

    With the NAME of an ability or a monster, print its definition too, to read or to copy.
    """
    from turnlog.text import abilities as told

    catalog = Catalog(plugins)
    game = catalog.stack([*catalog.load(ruleset).needs, ruleset], {})
    if words:
        say(told.vocabulary_lines(game), form)
        return
    found, text = told.abilities_named(game, name) if name else (told.library_of(game), "")
    if as_json:
        say_json(list(map(told.account_of, found)))
    elif not found:
        say([Line(f'{ruleset} comes with no abilities. A script can read some with "abilities FILE".')], form)
    else:
        written = (Line(line) for line in text.strip().splitlines())
        say([*list(told.listing_lines(found))[1:], *([BLANK, *written] if text else [])], form)


def _listing(catalog: Catalog, name: str) -> dict[str, Any]:
    try:
        ruleset = catalog.load(name)
    except RulesetError as error:
        return {"name": name, "error": str(error)}
    return {"name": name, "title": ruleset.title, "version": ruleset.version, "package": ruleset.package}


@app.command()
@click.argument("name")
@click.option(
    "--pack-for", metavar="RULESET", help="Start a pack of abilities for that ruleset, which holds only data."
)
@json_option
def new_ruleset(name: str, pack_for: str | None, as_json: bool) -> None:
    """Write a small, working plugin package in ./turnlog-NAME.

    NAME has lower-case letters, digits and hyphens.
    """
    from turnlog.testing.scaffold import scaffold

    folder, written = scaffold(name, Path(), pack_for)
    if as_json:
        say_json({"folder": str(folder), "files": [str(path) for path in written]})
        return
    steps = [
        f"cd {folder}",
        'pip install -e ".[test]"',
        "pytest",
        "turnlog play examples/try.turns"
        if pack_for
        else f"turnlog check-ruleset {folder.name.removeprefix('turnlog-')}",
    ]
    say([Line("Wrote", "heading"), *(Line(str(path), depth=1) for path in written), BLANK, Line("Next", "heading")])
    say(Line(step, depth=1) for step in steps)


@app.command()
@click.argument("name")
@click.option(
    "--script",
    type=FILE,
    multiple=True,
    metavar="SCRIPT",
    help="Play on from it, not from the ruleset's own setups. Repeatable.",
)
@click.option("--games", type=COUNT, default=8, metavar="N", help="Games from each setup; 8 if not given.")
@click.option("--seed", default=0, metavar="S", help="Another seed plays other games.")
@json_option
@plugin_option
def check_ruleset(name: str, script: tuple[Path, ...], games: int, seed: int, as_json: bool, plugins: Plugins) -> None:
    """Check a ruleset by playing it at random.

    For each fault it prints the shortest script that it found to show it, and exits with 1.
    """
    from turnlog import testing

    report = testing.check_ruleset(name, scripts=script, games=games, seed=seed, plugins=plugins)
    say_json(report.to_json()) if as_json else say(report.lines())
    sys.exit(0 if report.ok else 1)
