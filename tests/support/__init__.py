from pathlib import Path

ROOT = Path(__file__).parents[2]
COVER = (ROOT / "replays/wod/cover.turns").read_text("utf-8")
SCRIPTS = sorted(ROOT.glob("replays/*/*.turns"))
TOY_FILE = Path(__file__).with_name("toy.py")


def script_id(path):
    return f"{path.parent.name}/{path.stem}"
