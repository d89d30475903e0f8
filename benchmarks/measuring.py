"""How every figure is taken and printed: rivals run turn about, and a ratio is the median of its rounds."""

import gc
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from time import process_time
from typing import NamedTuple

HERE = Path(__file__).parent
REPLAYS = HERE.parent / "replays"

# A launcher keeps this process's own memory out of the command's peak, which a forked child would inherit.
_LAUNCHER = """
import resource, subprocess, sys
command = [sys.executable, "-m", "turnlog", *sys.argv[1:]]
subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def timed(work: Callable[[], object]) -> float:
    """In seconds of CPU time."""
    start = process_time()
    work()
    return process_time() - start


def turn_about(rounds: int, rivals: Mapping[str, Callable[[], float]]) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, rival in rivals.items():
            gc.collect()
            seconds[name].append(rival())
    return seconds


def python(code: str, *arguments: object, source: Path = HERE.parent) -> str:
    """What a new process prints, with the turnlog that is under `source`."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (source / "core", source / "plugins", HERE)))}
    # Start-up is measured as an installed copy has it, with its bytecode kept.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    line = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(line, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def command(*arguments: object, source: Path = HERE.parent) -> Cost:
    """A whole turnlog process."""
    seconds, peak = map(float, python(_LAUNCHER, *arguments, source=source).split())
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def heading(title: str, *columns: str) -> None:
    columns = columns or ("Work", "Measured")
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(work: str, measured: str) -> None:
    print(f"| {work} | {measured} |", flush=True)


def speed_row(work: str, ours: Sequence[float], theirs: Sequence[float]) -> None:
    ratio, spread = _ratio(theirs, ours)
    row(work, f"{ratio:.2f} times as fast {spread}: {_against(ours, theirs)}")


def cost_row(work: str, large: Sequence[float], small: Sequence[float]) -> None:
    ratio, spread = _ratio(large, small)
    row(work, f"{ratio:.2f} times {spread}: {_against(large, small)}")


def _ratio(over: Sequence[float], under: Sequence[float]) -> tuple[float, str]:
    ratios = [top / bottom for top, bottom in zip(over, under, strict=True)]
    return median(ratios), f"({min(ratios):.2f}–{max(ratios):.2f})"


def _against(first: Sequence[float], second: Sequence[float]) -> str:
    one, other = median(first), median(second)
    if one >= 0.1:
        return f"{one:.2f} against {other:.2f} s"
    if one >= 0.002:
        return f"{one * 1e3:.1f} against {other * 1e3:.1f} ms"
    return f"{one * 1e6:,.1f} against {other * 1e6:,.1f} µs"
