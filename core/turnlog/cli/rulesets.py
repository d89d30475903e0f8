"""Commands about rulesets: rules, new-ruleset and check-ruleset."""

from pathlib import Path
from typing import Annotated, Any

import typer

from turnlog.cli.app import Json, Markdown, Plugins, app, plugins
from turnlog.cli.output import say, say_json
from turnlog.engine.catalog import CORE, Catalog
from turnlog.engine.errors import RulesetError
from turnlog.engine.names import keyword
from turnlog.referee.prose import BLANK, Line


@app.command()
def rules(
    ruleset: Annotated[
        str | None, typer.Argument(metavar="[RULESET]", help="A ruleset, or core for what all share.")
    ] = None,
    as_json: Json = False,
    markdown: Markdown = False,
    plugin: Plugins = None,
) -> None:
    """List the rulesets, or print one's rules, options and vocabulary."""
    from turnlog.referee.reference import reference, reference_lines

    catalog = Catalog(plugins(plugin))
    if ruleset is not None:
        found = reference(CORE if keyword(ruleset) == "core" else catalog.load(ruleset))
        say_json(found) if as_json else say(reference_lines(found), markdown)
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
            markdown,
        )


def _listing(catalog: Catalog, name: str) -> dict[str, Any]:
    try:
        ruleset = catalog.load(name)
    except RulesetError as error:
        return {"name": name, "error": str(error)}
    return {"name": name, "title": ruleset.title, "version": ruleset.version, "package": ruleset.package}


@app.command("new-ruleset")
def new_ruleset(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Lower-case letters, digits and hyphens.")],
    as_json: Json = False,
) -> None:
    """Write a small, working plugin package in ./turnlog-NAME."""
    from turnlog.testing.scaffold import scaffold

    folder, written = scaffold(name, Path())
    if as_json:
        say_json({"folder": str(folder), "files": [str(path) for path in written]})
        return
    steps = [
        f"cd {folder}",
        'pip install -e ".[test]"',
        "pytest",
        f"turnlog check-ruleset {folder.name.removeprefix('turnlog-')}",
    ]
    say([Line("Wrote", "heading"), *(Line(str(path), depth=1) for path in written), BLANK, Line("Next", "heading")])
    say(Line(step, depth=1) for step in steps)


@app.command("check-ruleset")
def check_ruleset(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The ruleset to check.")],
    script: Annotated[
        list[Path] | None,
        typer.Option(metavar="SCRIPT", help="Play on from this script, not the ruleset's own setups. Repeatable."),
    ] = None,
    games: Annotated[int, typer.Option(min=1, help="Games to play from each setup.")] = 8,
    seed: Annotated[int, typer.Option(help="Another seed plays other games.")] = 0,
    as_json: Json = False,
    plugin: Plugins = None,
) -> None:
    """Play a ruleset at random, and check that it keeps the engine's promises.

    For each fault it prints the shortest script that it found to show it, and exits with 1.
    """
    from turnlog import testing

    report = testing.check_ruleset(name, scripts=script or (), games=games, seed=seed, plugins=plugins(plugin))
    say_json(report.to_json()) if as_json else say(report.lines())
    raise typer.Exit(0 if report.ok else 1)
