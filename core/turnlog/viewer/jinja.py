"""Filling in the pages. Everything is escaped unless a template says otherwise."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_IMPORT = re.compile(r'^import (?:\{[^}]*\}|(\w+)) from "\./([\w.-]+)"[^;]*;\n', re.MULTILINE)


@cache
def asset(name: str) -> str:
    return (files("turnlog.viewer") / "assets" / name).read_text("utf-8")


@cache
def script(entry: str) -> str:
    """A JavaScript module after all that it imports, as one script. A page that is one file cannot import."""
    joined: dict[str, str] = {}

    def add(name: str) -> None:
        text = asset(f"js/{name}")
        for default, imported in _IMPORT.findall(text):
            if default:
                joined.setdefault(imported, f"const {default} = {json.dumps(json.loads(asset(f'js/{imported}')))};\n")
            elif imported not in joined:
                add(imported)
        joined[name] = re.sub(r"(?m)^export ", "", _IMPORT.sub("", text))

    add(entry)
    return '"use strict";\n' + "".join(joined.values())


_PAGES = Environment(
    loader=PackageLoader("turnlog.viewer", "assets"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_PAGES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "default": str}
_PAGES.globals["script"] = script


def render_template(name: str, /, **values: Any) -> str:
    return _PAGES.get_template(name).render(values)
