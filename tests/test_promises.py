"""What a release offered keeps working: its logs, and its names."""

import json

import pytest

from support import ROOT
from support.surface import BUNDLED, released, surface

FROZEN = ROOT / "replays/frozen"


def within(old, new):
    """A later version may add fields, and nothing else."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: within(value, new[name]) for name, value in old.items() if name in new}
    return new


@pytest.mark.parametrize("name", BUNDLED)
def test_a_frozen_log_opens_whole_to_the_state_stored_beside_it(turnlog, name):
    log, stored = FROZEN / f"{name}.turnlog", json.loads((FROZEN / f"{name}.json").read_text("utf-8"))
    assert within(stored["state"], turnlog("state", log, "--json").json[0]) == stored["state"]
    assert [record["line"] for record in turnlog("show", log, "--json").json] == stored["lines"]
    (audit,) = turnlog("audit", log, "--json", "--receipt", stored["receipt"]).json
    assert not audit["tampered"] and audit["receipt"] == stored["receipt"]


def test_no_released_name_is_gone():
    today = surface()
    gone = [(name, part) for name, parts in released().items() for part in parts if part not in today.get(name, ())]
    assert [name for name in released() if name not in today] == [] and gone == []
