"""Installed packs of abilities. They are looked at only for a name that the game itself does not have."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from turnlog.errors import InputError, RulesetError
from turnlog.registry.readers import hookimpl, hooks_of
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.files import AbilityFile, read_file, tables_in
from turnlog.rules.abilities.library import entries_in
from turnlog.schema.names import fold, keyword

GROUP = "turnlog.abilities"
"""An entry point's name is the ruleset that the pack is for."""


class PackFile(NamedTuple):
    name: str
    file: AbilityFile
    abilities: tuple[str, ...]

    def text_of(self, typed: str) -> str:
        """The whole file, if the ability does not stand under headers of its own."""
        return entries_in(self.file.text).get(fold(typed), ("", self.file.text))[1]


class _DataOnly:
    """Implements the hook for a package that holds nothing but TOML files."""

    def __init__(self, package: ModuleType) -> None:
        self._folders = list(package.__path__)

    @hookimpl
    def turnlog_abilities(self) -> list[Path]:
        return sorted({file for folder in self._folders for file in Path(folder).glob("*.toml")})


@lru_cache(maxsize=16)
def packs_for(stack: Stack) -> Sequence[PackFile]:
    names = [each.name for each in stack.book.used]
    plugins = [each.plugin for each in stack.book.used if each.plugin]
    for point in (each for each in entry_points(group=GROUP) if keyword(each.name) in names):
        try:
            module = point.load()
            plugins.append(module if hasattr(module, "turnlog_abilities") else _DataOnly(module))
        except Exception as error:
            raise RulesetError(f"the pack {point.value} cannot be loaded: {error}") from error
    return [_read(Path(path)) for paths in hooks_of(plugins).turnlog_abilities(rulesets=names) for path in paths]


def _read(path: Path) -> PackFile:
    name = f"{path.parent.name}/{path.name}"
    try:
        file = read_file(path, {})
    except (InputError, OSError, ValueError) as error:
        raise RulesetError(f"the pack's file {name} cannot be read: {error}") from None
    return PackFile(name, file, tuple(tables_in(file)))


def pack_with(stack: Stack, typed: str) -> PackFile | None:
    found = [pack for pack in packs_for(stack) if fold(typed) in map(fold, pack.abilities)]
    if len(found) > 1:
        files = " and ".join(sorted(pack.name for pack in found))
        raise InputError(f'{files} both have "{typed}"; uninstall one, or offer your own with "abilities FILE"')
    return found[0] if found else None


def names_to_give(stack: Stack) -> Iterator[str]:
    """Of all the abilities and counters that a script may mention. The packs come last."""
    for game in stack.games.values():
        yield from game.ability_rules.names(game)
    for pack in packs_for(stack):
        yield from pack.abilities
