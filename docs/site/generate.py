"""Writes docs/reference from the code. A test fails while those pages differ from what this gives."""

import inspect
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import attrs
import click

from turnlog.catalog import Catalog
from turnlog.cli import app
from turnlog.kernel import vocabulary as core
from turnlog.text.prose import Line
from turnlog.text.reference import reference, reference_lines

FOLDER = Path(__file__).parents[1] / "reference"
NOTICE = "<!-- Written by docs/site/generate.py. Change the code, and run that. -->"
PUBLIC_MODULES = ("turnlog", "turnlog.toolkit", "turnlog.abilities", "turnlog.chats", "turnlog.testing")
BUNDLED = sorted(folder.name.removeprefix("turnlog_") for folder in FOLDER.parents[1].glob("plugins/turnlog_*"))


def pages() -> dict[str, str]:
    rulesets = [core.rules, *map(Catalog().load, BUNDLED)]
    made = {"commands": _commands(), "python": _python()}
    made |= {each.name: _vocabulary(each.name, reference_lines(reference(each))) for each in rulesets}
    return {f"{name}.md": _tidy([title, "", NOTICE, *lines]) for name, (title, *lines) in made.items()}


def _tidy(lines: Iterable[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip() + "\n"


def _prose(text: str) -> str:
    """On one line, with whatever Markdown would take for markup escaped, except within backticks."""
    parts = " ".join(text.split()).split("`")
    parts[::2] = [re.sub(r"([*_\[\]|])", r"\\\1", part).replace("<", "&lt;") for part in parts[::2]]
    return "`".join(parts)


def _vocabulary(name: str, lines: Iterable[Line]) -> Iterator[str]:
    title, *rest = lines
    yield from (f"# {name}: vocabulary", "", f"{_prose(title.text)}. `turnlog rules {name}` prints the same.")
    for line in rest:
        if line.style == "heading":
            yield from ("", f"## {line.text}", "")
        elif line.text:
            text = f"`{line.text}`" if line.style == "line" else _prose(line.text)
            yield f"{'    ' * (line.depth - 1)}- {text}" if line.depth else text


def _commands() -> Iterator[str]:
    yield from ("# Every command", "", "[Commands](../commands.md) has the exit status and the shapes of the JSON.")
    for name, command in sorted(app.commands.items()):
        context = click.Context(command, info_name=name)
        usage = " ".join(["turnlog", name, *command.collect_usage_pieces(context)])
        yield from ("", f"## {name}", "", f"`{usage.strip()}`")
        for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
            is_example = paragraph.startswith("\b")
            yield from ("", *(["```sh", paragraph.strip("\b\n"), "```"] if is_example else [_prose(paragraph)]))
        yield from ("", "| Flag | Does |", "|---|---|")
        for option in (each for each in command.params if isinstance(each, click.Option) and not each.hidden):
            flag = f"{', '.join(option.opts)} {option.metavar or ''}".strip()
            yield f"| `{flag}` | {_prose(option.help or '')} |"


def _python() -> Iterator[str]:
    yield from ("# The Python API", "", "Deeper modules may change, and so may a method that only this page shows.")
    yield "[Python](../python.md), [Plugins](../plugins.md) and [Toolkit](../toolkit.md) explain them by topic."
    for name in PUBLIC_MODULES:
        yield from _module(import_module(name))


def _module(module: Any) -> Iterator[str]:
    own = (name for name, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__)
    names = getattr(module, "__all__", None) or [name for name in own if not name.startswith("_")]
    members = {name: getattr(module, name) for name in sorted(names, key=str.lower) if not name.startswith("_")}
    modules = [each for each in members.values() if inspect.ismodule(each)]
    defined = {name: each for name, each in members.items() if _is_ours(each)}
    yield from ("", f"## {module.__name__}", "", _prose((module.__doc__ or "").partition("\n\n")[0]), "")
    yield from (_entry(name, each) for name, each in defined.items() if not inspect.isclass(each))
    if others := [f"`{name}`" for name, each in members.items() if name not in defined and each not in modules]:
        yield from ("", f"Types and constants: {', '.join(others)}.")
    for name, each in defined.items():
        yield from _class(name, each) if inspect.isclass(each) else ()
    for each in modules:
        yield from _module(each)


def _is_ours(member: Any) -> bool:
    is_defined = isinstance(member, type) or inspect.isfunction(inspect.unwrap(member))
    return is_defined and member.__module__.startswith("turnlog")


def _class(name: str, cls: type) -> Iterator[str]:
    public = [base for base in cls.__mro__[1:] if _is_ours(base) and _is_public(base)]
    yield from ("", f"### {name}", "")
    yield f"`{name}{_parameters(cls)}`{f', a kind of `{public[0].__name__}`' if public else ''}. {_docstring(cls)}"
    yield ""
    for member in sorted(each for each in dir(cls) if not each.startswith("_")):
        owner = next(base for base in cls.__mro__ if member in vars(base))
        found = vars(owner)[member]
        if _is_ours(owner) and not any(issubclass(base, owner) for base in public):
            if isinstance(found, property):
                yield f"- `{member}` {_docstring(found.fget)}"
            elif inspect.isfunction(found) or isinstance(found, classmethod | staticmethod):
                yield _entry(member, getattr(cls, member))


def _is_public(cls: type) -> bool:
    return any(cls.__name__ in import_module(name).__all__ for name in PUBLIC_MODULES)


def _entry(name: str, function: Any) -> str:
    return f"- `{name}{_parameters(function)}` {_docstring(function)}"


def _docstring(member: Any) -> str:
    text = member.__doc__ or ""
    # A NamedTuple with none is given its signature for one.
    return "" if text.startswith(f"{member.__name__}(") else _prose(text)


def _parameters(member: Any) -> str:
    """Without annotations, which each version of Python prints in its own way."""
    if inspect.isclass(member) and issubclass(member, BaseException):
        return ""
    written, is_keyword_only = [], False
    for each in inspect.signature(member).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not is_keyword_only:
            written.append("*")
        is_keyword_only |= each.kind in (each.KEYWORD_ONLY, each.VAR_POSITIONAL)
        stars = "*" * (each.kind is each.VAR_POSITIONAL) + "**" * (each.kind is each.VAR_KEYWORD)
        is_plain = each.default is not attrs.NOTHING and (
            type(each.default) in (int, str, bool) or each.default is None
        )
        default = "" if each.default is each.empty else f"={each.default!r}" if is_plain else "=..."
        written += [] if each.name == "self" else [f"{stars}{each.name}{default}"]
    return f"({', '.join(written)})"


if __name__ == "__main__":
    for page, text in pages().items():
        (FOLDER / page).write_text(text, "utf-8")
