"""Writing a new package, for a ruleset or a pack of abilities, from the files in `template/`."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

from turnlog.catalog import Catalog
from turnlog.errors import InputError
from turnlog.log.files import reporting
from turnlog.schema.names import keyword, shorten

_EVERY_PACKAGE = {"pyproject.toml": "pyproject.toml.in", "README.md": "README.md.in"}
_FILES = {
    "ruleset": {
        **_EVERY_PACKAGE,
        "$module/__init__.py": "ruleset.py.in",
        "examples/duel.turns": "duel.turns.in",
        "tests/test_$module.py": "test_ruleset.py.in",
    },
    "pack": {**_EVERY_PACKAGE, "$module/abilities.toml": "abilities.toml.in", "examples/try.turns": "try.turns.in"},
}


def scaffold(typed: str, parent: Path, pack_for: str | None = None) -> tuple[Path, list[Path]]:
    """The new folder, and the files in it."""
    name = keyword(typed).removeprefix("turnlog-")
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 60:
        raise InputError(
            f'"{shorten(typed)}" cannot name a ruleset: start with a letter, then use letters, digits and hyphens'
        )
    if name in ("core", "replays", *Catalog().names()):
        raise InputError(f"the name {name} is taken; choose another")
    folder = parent / f"turnlog-{name}"
    if folder.exists():
        raise InputError(f"{folder} already exists, and is left as it is")
    names, written = {"name": name, "module": f"turnlog_{name.replace('-', '_')}"}, []
    kind, names["ruleset"] = ("pack", Catalog().load(pack_for).name) if pack_for else ("ruleset", name)
    with reporting(folder):
        for target, source in _FILES[kind].items():
            written.append(folder / Template(target).substitute(names))
            written[-1].parent.mkdir(parents=True, exist_ok=True)
            text = files("turnlog.testing").joinpath("template", kind, source).read_text("utf-8")
            written[-1].write_text(Template(text).substitute(names), "utf-8")
    return folder, written
