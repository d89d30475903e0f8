"""The webhook, against a stand-in on loopback."""

import json
import socket
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from support.serving import PATIENCE, eventually, in_a_process, ok


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        hook = self.server
        hook.got.append((time.monotonic(), json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        hook.asked = self.path, self.headers["User-Agent"]
        hook.may_answer.wait(PATIENCE)
        status, body = hook.answers.pop(0) if hook.answers else (204, b"")
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hook():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.got, server.answers, server.may_answer = [], [], Event()
        server.url = f"http://127.0.0.1:{server.server_port}/hooks/swordfish"
        server.text = lambda: "\n".join(body["content"] for _, body in server.got)
        server.may_answer.set()
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def test_it_posts_what_all_may_see_within_discords_limits(log, hook):
    with in_a_process(log, "--webhook", hook.url) as gm:
        ann = gm.seat("Kim", "Ann")
        ok(gm.act('Ghost: do lurk\nroll 1d6 secret=yes note="lurk"\nadd Shade hidden=yes at=9,9\nShade: do lurk'))
        ok(gm.act("Ann: initiative total=20\nBob: initiative total=5\nGhost: initiative total=2"))
        ok(gm.act('Shade: initiative total=1\nstart\nBob: queue "attack lurk"'))
        ok(ann.act("Ann: attack Ghost"))
        ok(ann.act(f'roll 1d6 note="@everyone {"🎲 " * 300}"\n' * 3 + "Ann: end"))
        receipt = ok(gm.post("receipt"))["receipt"]
        eventually(lambda: receipt in hook.text().replace("\\", ""))
    assert not [word for word in ("Ghost", "Shade", "lurk", ann.token, gm.token) if word in hook.text()]
    assert "everyone" in hook.text() and "Bob to act" in hook.text() and len(hook.got) > 1
    for _, body in hook.got:
        assert len(body["content"].encode("utf-16-le")) <= 4_000 and body["allowed_mentions"] == {"parse": []}


def test_it_waits_as_long_as_it_is_told_to_and_tries_again(log, hook):
    hook.answers.append((429, b'{"retry_after": 1.5}'))
    with in_a_process(log, "--webhook", hook.url) as gm:
        ok(gm.act("Ann: do wave"))
        eventually(lambda: len(hook.got) == 2)
    (first, body), (second, again) = hook.got
    assert body == again and second - first >= 1.5


def test_a_hook_that_hangs_or_fails_delays_no_post_and_is_not_named(log, hook):
    hook.may_answer.clear()
    hook.answers.append((400, b""))
    with in_a_process(log, "--webhook", hook.url) as gm:
        ok(gm.act("Ann: do wave"))
        eventually(lambda: hook.got)
        for _ in range(10):
            ok(gm.act("Ann: do bow"))
        assert len(hook.got) == 1
        hook.may_answer.set()
        eventually(lambda: "bow" in hook.text())
    assert "webhook is failing" in gm.output and "swordfish" not in gm.output


def test_a_dead_hook_delays_no_post(log):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with in_a_process(log, "--webhook", f"http://127.0.0.1:{deaf.getsockname()[1]}/") as gm:
            for _ in range(20):
                ok(gm.act("Ann: do bow"))
                time.sleep(0.02)
    assert "Traceback" not in gm.output


def test_it_names_itself_and_waits_for_confirmation_as_discord_asks(log, hook):
    with in_a_process(log, "--webhook", f"{hook.url}?thread_id=7") as gm:
        ok(gm.act("Ann: do wave"))
        eventually(lambda: hook.got)
    assert hook.asked[0].endswith("?thread_id=7&wait=true") and hook.asked[1].startswith("DiscordBot (")


def test_it_posts_no_more_to_a_hook_that_is_gone(log, hook):
    hook.answers.append((404, b""))
    with in_a_process(log, "--webhook", hook.url) as gm:
        ok(gm.act("Ann: do wave"))
        eventually(lambda: not ok(gm.post("receipt"))["posted"])
        ok(gm.act("Ann: do bow"))
    assert len(hook.got) == 1 and "webhook is gone" in gm.output


def test_a_forum_channel_is_told_what_it_needs(log, hook):
    hook.answers.append((400, b'{"code": 220001}'))
    with in_a_process(log, "--webhook", hook.url) as gm:
        ok(gm.act("Ann: do wave"))
    assert "?thread_id=" in gm.output


def test_a_reveal_just_before_the_table_closes_is_still_posted(log, hook):
    with in_a_process(log, "--webhook", hook.url) as gm:
        ok(gm.act("Ann: do wave"))
        eventually(lambda: hook.got)
        key = ok(gm.post("reveal"))["revealed"]
    assert key in hook.text()


def test_it_tells_nothing_of_a_scene_that_a_seat_is_not_in(log, hook):
    with in_a_process(log, "--webhook", hook.url) as gm:
        gm.seat("Kim", "Ann")
        ok(gm.act("scene Roof with=Ann\nscene Cellar with=Bob\nBob: do dig\nAnn: do wave"))
    assert "wave" in hook.text() and "Cellar" not in hook.text() and "dig" not in hook.text()
