"""Finding rulesets by name. Only those that a game names are ever imported."""

import sys
import traceback
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import util
from importlib.metadata import EntryPoint, entry_points
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from turnlog.errors import InputError, RulesetError
from turnlog.kernel import vocabulary as core
from turnlog.registry.readers import hooks_of
from turnlog.registry.rulebook import Rulebook
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.stack import Stack
from turnlog.rules.procedure import PROCEDURE
from turnlog.schema.names import keyword, unknown

_FILE_MODULE = "turnlog_file_"

Plugin = Ruleset | str | PathLike[str]
"""A ruleset that is not installed: the object itself, or the path of a Python file."""


class Catalog:
    """The installed rulesets, and any local ones that the caller supplies."""

    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        self.local: dict[str, Ruleset] = {}
        for plugin in listed(plugins):
            ruleset = plugin if isinstance(plugin, Ruleset) else _from_file(Path(plugin).resolve())
            if self.local.setdefault(ruleset.name, ruleset) is not ruleset:
                packages = f"{self.local[ruleset.name].package or 'one'} and {ruleset.package or 'another'}"
                raise RulesetError(f'two plugins are both named "{ruleset.name}": {packages}')

    def names(self) -> list[str]:
        return sorted({*self.local, *_installed()})

    def load(self, typed: str) -> Ruleset:
        if not isinstance(typed, str):
            raise InputError(f"{typed!r} is not a ruleset's name; give each as an argument of its own")
        name = keyword(typed)
        if name in self.local:
            return self.local[name]
        if name not in _installed():
            raise RulesetError(
                f"{unknown('ruleset', typed, self.names())} (a local one is loaded with --plugin FILE.py)"
            )
        return _from_entry_point(name)

    def stack(self, rulesets: Iterable[str | Ruleset], options: Mapping[str, Any]) -> Stack:
        used = [each if isinstance(each, Ruleset) else self.load(each) for each in rulesets]
        return Stack.of(Rulebook([core.rules, *used], options, PROCEDURE))


def listed(plugins: Iterable[Plugin]) -> tuple[Plugin, ...]:
    """One plugin may stand for a list of one."""
    return (plugins,) if isinstance(plugins, Ruleset | str | PathLike) else tuple(plugins)


@cache
def _installed() -> dict[str, list[EntryPoint]]:
    found: dict[str, list[EntryPoint]] = {}
    for point in entry_points(group="turnlog"):
        found.setdefault(keyword(point.name), []).append(point)
    return found


@cache
def _from_entry_point(name: str) -> Ruleset:
    points = _installed()[name]
    packages = sorted(f"{point.dist.name} {point.dist.version}" if point.dist else point.value for point in points)
    if len(points) > 1:
        raise RulesetError(f'two plugins are both named "{name}": {" and ".join(packages)}; uninstall one')
    label = f"the plugin {name} ({packages[0]})"
    try:
        module = points[0].load()
    except Exception as error:
        raise _import_failure(label, error) from error
    ruleset = _ruleset_of(module, label)
    if ruleset.name != name:
        raise RulesetError(f'{label} calls its ruleset "{ruleset.name}"; the entry point needs the same name')
    ruleset.package = packages[0]
    return ruleset


def _from_file(path: Path) -> Ruleset:
    if not path.is_file() or path.suffix != ".py":
        raise RulesetError(f"the plugin {path.name} cannot be loaded: there is no such Python file in {path.parent}")
    ruleset = _ruleset_of(import_file(path), f"the plugin {path.name}")
    ruleset.package = f"--plugin {path.name}"
    return ruleset


def import_file(path: Path) -> ModuleType:
    """Runs a local Python file, once for each version of it."""
    return _import_file(path, path.stat().st_mtime_ns)


@cache
def _import_file(path: Path, modified: int) -> ModuleType:
    """A bot that imports a plugin's file by its name must get the same classes, whichever of them is loaded first."""
    imported = sys.modules.get(path.stem)
    is_ours = imported is not None and imported.__name__.startswith(_FILE_MODULE)
    if imported and not is_ours and Path(getattr(imported, "__file__", None) or "").resolve() == path:
        return imported
    spec = util.spec_from_file_location(f"{_FILE_MODULE}{path.stem}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    if is_ours or (imported is None and _shadows_nothing(path)):
        sys.modules[path.stem] = module
    sys.path.append(str(path.parent))
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise _import_failure(f"the file {path.name}", error) from error
    finally:
        sys.path.remove(str(path.parent))
    return module


def _shadows_nothing(path: Path) -> bool:
    other = util.find_spec(path.stem) if path.stem.isidentifier() else None
    return other is None or Path(other.origin or "").resolve() == path


def _import_failure(label: str, error: Exception) -> RulesetError:
    cause = str(error) if isinstance(error, RulesetError) else f"{type(error).__name__}: {error}"
    places = [
        f" ({Path(frame.f_code.co_filename).name}:{line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_name == "<module>"
    ]
    return RulesetError(f"{label} cannot be loaded: {cause}{''.join(places[-1:])}")


def _ruleset_of(module: object, label: str) -> Ruleset:
    try:
        found = hooks_of([module]).turnlog_ruleset()
    except pluggy.PluginValidationError as error:
        cause = str(error).partition(" in plugin ")[0]
        raise RulesetError(f"{label} has a faulty hook: {cause}; a ruleset's hook is turnlog_ruleset()") from error
    except Exception as error:
        raise _import_failure(label, error) from error
    if len(found) != 1 or not isinstance(found[0], Ruleset):
        raise RulesetError(
            f"{label} needs a function turnlog_ruleset(), marked @turnlog.hookimpl, that returns its Ruleset"
        )
    found[0].plugin = module
    return found[0]
