"""Each limit, tried in a process whose memory and processor time are capped."""

import json
import resource
import subprocess
import sys

import pytest

MEMORY = 1_000_000_000
PROCESSOR_SECONDS = 120


def capped(folder, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))

    command = [sys.executable, "-m", "turnlog", *arguments]
    return subprocess.run(command, cwd=folder, preexec_fn=cap, capture_output=True, text=True)


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


def walls(path, segments):
    line = [{"x": n % 300, "y": n // 300} for n in range(segments + 1)]
    path.write_text(
        json.dumps({"format": 0.3, "resolution": {"map_origin": {"x": 0, "y": 0}}, "line_of_sight": [line]})
    )


PAST = {
    "script": ("", lambda folder: sparse(folder / "a.turns", 50_000_000_000), "100 MB"),
    "line": ("roll " + "1+" * 6000 + "1", None, "10,000 characters"),
    "number": ("use wod\nadd A dexterity=1000000001", None, "1,000,000,000"),
    "dice": ("roll 1000000000d6", None, "1,000 dice"),
    "explosions": ("roll 1000d2!", None, "1,000"),
    "pool": ("use wod\nadd A dexterity=1000000000\nA: jump up=1", None, "1,000"),
    "count": ("add Mook count=1000000000", None, "10000"),
    "map size": ("use d616\nmap big.dd2vtt", lambda folder: sparse(folder / "big.dd2vtt", 50_000_000_000), "100 MB"),
    "walls": ("use d616\nmap big.dd2vtt", lambda folder: walls(folder / "big.dd2vtt", 100_001), "100,000"),
    "hexes": ("use hexcrawl\nregion from=1.1 to=100000.100000 terrain=plains", None, "1,000,000"),
}


@pytest.mark.parametrize("limit", PAST)
def test_past_a_limit_the_answer_is_a_message_that_names_it(limit, tmp_path):
    script, prepare, named = PAST[limit]
    (tmp_path / "a.turns").write_text(script)
    if prepare:
        prepare(tmp_path)
    ran = capped(tmp_path, "play", "a.turns")
    assert ran.returncode in (1, 2) and named in ran.stderr and "Traceback" not in ran.stderr


WITHIN = {
    "dice": "roll 1000d1000000000",
    "hidden actors": "use wod\nadd Spy count=3000 hidden=yes",
    "rewinds": "use wod\nadd A count=200\n" + "".join(f"roll d6\nrewind {2 * n}\n" for n in range(1, 3000)),
    "hexes": "use hexcrawl\nregion from=1.1 to=1000.1000 terrain=plains",
    "distances": "use d616\nadd A at=-1000000000,0\nadd B at=1000000000,7\nask sight A B",
}


@pytest.mark.parametrize("size", WITHIN)
def test_within_the_limits_a_script_plays_and_audits(size, tmp_path):
    (tmp_path / "a.turns").write_text(WITHIN[size])
    assert [
        capped(tmp_path, *command).returncode for command in (("play", "a.turns", "-o", "log"), ("audit", "log"))
    ] == [0, 0]
