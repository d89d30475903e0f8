"""The scripts that ship with turnlog."""

import posixpath
import re
from importlib.resources import files

from turnlog.errors import InputError
from turnlog.schema.names import keyword, unknown


def bundled() -> dict[str, str]:
    """Each script's text, by RULESET/NAME. What it includes is written out, so that a copy plays anywhere."""
    folders = [folder for folder in files("turnlog_replays").iterdir() if folder.is_dir()]
    scripts = [(folder.name, file) for folder in folders for file in folder.iterdir() if file.name.endswith(".turns")]
    texts = {f"{folder}/{file.name.removesuffix('.turns')}": file.read_text("utf-8") for folder, file in scripts}
    return {name: _with_includes(name, texts) for name in sorted(texts)}


def _with_includes(name: str, texts: dict[str, str]) -> str:
    def included(line: re.Match[str]) -> str:
        text = texts[posixpath.normpath(posixpath.join(name, "..", line[1]))]
        return re.sub(r"(?m)^use .*\n", "", text)

    return re.sub(r"(?m)^include (\S+)\.turns$", included, texts[name])


def find(typed: str) -> tuple[str, str]:
    scripts, name = bundled(), keyword(typed).removesuffix(".turns").removeprefix("replays/")
    matches = [each for each in scripts if name in (each, each.partition("/")[2])]
    if len(matches) > 1:
        raise InputError(f'"{typed}" could be {" or ".join(matches)}')
    if not matches:
        raise InputError(
            unknown("example", typed, scripts if "/" in name else {each.partition("/")[2] for each in scripts})
        )
    return matches[0], scripts[matches[0]]


def about(script: str) -> str:
    """Its opening comment."""
    first = script.partition("\n")[0]
    return first.removeprefix("#").strip() if first.startswith("#") else ""
