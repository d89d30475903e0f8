"""Collects `.turns` scripts as tests. pytest loads it through an entry point, in any project."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("turnlog_plugins", "Local ruleset files that .turns scripts may use.", type="paths")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return ScriptFile.from_parent(parent, path=file_path) if file_path.suffix == ".turns" else None


class ScriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScriptItem.from_parent(self, name=self.path.stem)


class ScriptItem(pytest.Item):
    def runtest(self) -> None:
        from turnlog import Encounter

        Encounter.from_script(self.path, plugins=self.config.getini("turnlog_plugins"))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        from turnlog import PluginError, TurnlogError
        from turnlog.text.prose import printable

        if isinstance(excinfo.value, TurnlogError) and not isinstance(excinfo.value, PluginError):
            return "\n".join(map(printable, str(excinfo.value).split("\n")))
        return super().repr_failure(excinfo, "short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
