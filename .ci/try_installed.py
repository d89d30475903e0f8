"""Uses an installed turnlog from an empty folder: it plays with the shipped library, and serves the table."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, Request, build_opener

TURNLOG = str(Path(sys.executable).with_name("turnlog"))


def turnlog(line: str) -> str:
    return subprocess.run([TURNLOG, *line.split()], check=True, stdout=subprocess.PIPE, text=True).stdout


def fetch(url: str, token: str) -> str:
    request = Request(url, headers={"Authorization": f"Bearer {token}"})
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return str(response.read().decode())


def play() -> None:
    for name in ("cover", "road", "five"):
        turnlog(f"example {name} -o {name}.turns")
        turnlog(f"play {name}.turns -o {name}.turnlog")
        turnlog(f"audit {name}.turnlog")
    turnlog("view five.turnlog -o five.html")
    assert "Fireball" in turnlog("show five.turnlog")
    turnlog("new-ruleset sample")
    turnlog("check-ruleset sample --games 2 --plugin turnlog-sample/turnlog_sample/__init__.py")
    turnlog("new-ruleset bog --pack-for srd5")


def serve() -> None:
    command = [TURNLOG, "serve", "five.turnlog", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            listening = json.loads(server.stdout.readline())
            address, token = listening["url"].partition("#")[0].rstrip("/"), listening["token"]
            assert "<script" in fetch(f"{address}/", token)
            assert "Troll" in json.loads(fetch(f"{address}/api/state", token))["actors"]
        finally:
            server.terminate()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        play()
        serve()
