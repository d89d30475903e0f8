"""Runs the manual's examples.

A `turns` block that uses a ruleset is played, a `python` block is run, and each `$` line of a `console` block is run
and held to the lines under it, where `...` stands for anything. `<!-- file: NAME -->` before a block saves it instead,
and `<!-- append: NAME -->` adds it to the file. After `<!-- from: PATH -->`, a block must be an excerpt of that file.
"""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import turnlog
from support import ROOT
from turnlog import testing, toolkit

PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/**/*.md")) - set(ROOT.glob("docs/reference/*")))]
BLOCK = re.compile(r"(?:<!-- (file|append|from): (\S+) -->\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
OFFLINE_INSTALL = f"{sys.executable} -m pip install -q --no-index --no-deps --no-build-isolation --target site ."


def run(command, folder):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONPATH": os.pathsep.join(map(str, (folder / "site", ROOT / "core", ROOT / "plugins"))),
    }
    return subprocess.run(
        command, shell=True, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def check_console(text, folder):
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        ran = run(command.replace("pip install -e .", OFFLINE_INSTALL), folder)
        status = re.search(r"# exits with (\d)", command)
        assert ran.returncode == (int(status[1]) if status else 0), f"{command}\n{ran.stdout}"
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in expected.split("..."))
        assert re.search(pattern, " ".join(ran.stdout.split())), f"{command}\n{ran.stdout}"


@pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: f"{page.parent.name}/{page.stem}".removeprefix(f"{ROOT.name}/")
)
def test_a_pages_examples_run_as_printed_and_its_links_lead_somewhere(page, tmp_path):
    (tmp_path / "replays").symlink_to(ROOT / "replays")
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    text = page.read_text("utf-8")
    for mode, name, language, body in BLOCK.findall(text):
        if mode == "from":
            assert body in (page.parent / name).read_text("utf-8")
        elif name:
            with (tmp_path / name).open(mode[0].replace("f", "w"), encoding="utf-8") as file:
                file.write(body + "\n\n")
        elif language == "console":
            check_console(body, tmp_path)
        elif language == "python":
            (tmp_path / "example.py").write_text(body, "utf-8")
            ran = run("python example.py", tmp_path)
            assert ran.returncode == 0, ran.stdout
        elif language == "turns" and re.search(r"^use ", body, re.MULTILINE):
            turnlog.Encounter.from_text(body)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", text))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_public_name_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    methods = [name for cls in (turnlog.Ruleset, turnlog.Encounter) for name in dir(cls) if name[0] != "_"]
    names = [*turnlog.__all__, *toolkit.__all__, *testing.__all__, *methods]
    assert [name for name in names if not re.search(rf"[`. @]{name}[`(\[\],.]", manual)] == []


def test_the_toolkits_page_has_every_method_of_its_classes():
    page = (ROOT / "docs" / "toolkit.md").read_text("utf-8")
    classes = (toolkit.TurnOrder, toolkit.Downfall, toolkit.Skills, toolkit.Battlemap, toolkit.hexes.HexGrid)
    classes += (toolkit.Deck, toolkit.Rerolls)
    names = [*toolkit.grid.__all__, *(name for cls in classes for name in dir(cls) if name[0] != "_")]
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", page)] == []


def test_the_generated_reference_is_what_the_code_gives():
    generated = runpy.run_path(str(ROOT / "docs/site/generate.py"))["pages"]()
    committed = {page.name: page.read_text("utf-8") for page in ROOT.glob("docs/reference/*")}
    stale = [name for name in {*generated, *committed} if generated.get(name) != committed.get(name)]
    assert not stale, "run: python docs/site/generate.py"
