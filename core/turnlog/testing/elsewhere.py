"""Playing the same scripts in another process, whose sets iterate in another order."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from turnlog.catalog import Plugin, import_file
from turnlog.errors import PluginError
from turnlog.registry.ruleset import Ruleset
from turnlog.testing.trial import Trial, digest

HASH_SEEDS = ("1", "2")


def can_travel(plugins: Sequence[Plugin]) -> bool:
    """A ruleset made inside a function exists in this process only."""
    return all(not isinstance(each, Ruleset) or _home(each) for each in plugins)


def digests_elsewhere(trials: Sequence[Trial], hash_seed: str) -> list[str]:
    plugins = [_home(each) if isinstance(each, Ruleset) else [str(Path(each).resolve())] for each in trials[0].plugins]
    job = {"path": sys.path, "plugins": plugins, "trials": [(trial.lines, str(trial.folder)) for trial in trials]}
    done = subprocess.run(
        [sys.executable, "-P", "-c", "from turnlog.testing.elsewhere import main; main()"],
        input=json.dumps(job),
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONHASHSEED": hash_seed},
        check=False,
    )
    if done.returncode:
        raise PluginError(f"the ruleset fails in another process: {done.stderr.strip().rpartition(chr(10))[2]}")
    digests: list[str] = json.loads(done.stdout.splitlines()[-1])
    return digests


def _home(ruleset: Ruleset) -> list[str] | None:
    module = ruleset.module
    file = getattr(sys.modules.get(module), "__file__", None)
    return [file, module, ruleset.name] if file and module != "__main__" else None


def _plugin(file: str, module: str = "", name: str = "") -> Plugin:
    if not module:
        return file
    try:
        home = import_module(module)
    except ImportError:
        home = import_file(Path(file))
    return next(value for value in vars(home).values() if isinstance(value, Ruleset) and value.name == name)


def main() -> None:
    job = json.load(sys.stdin)
    sys.path[:] = job["path"]
    plugins = tuple(_plugin(*each) for each in job["plugins"])
    digests = [digest(Trial(tuple(lines), Path(folder), plugins).play()) for lines, folder in job["trials"]]
    print(f"\n{json.dumps(digests)}")
