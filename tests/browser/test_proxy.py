"""A player scans their QR code, and plays through a proxy with TLS. All of it is on loopback."""

import io
import select
import socket
import ssl
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
import trustme
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from support.browsing import YARD, main_button, press


@pytest.fixture
def proxy():
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)

    class Relay(BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                tls.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(("127.0.0.1", server.behind)) as inner,
            ):
                while data := (ready := select.select([outer, inner], [], [])[0][0]).recv(65536):
                    (inner if ready is outer else outer).sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_qr_code_leads_to_a_seat_behind_tls(table, proxy):
    table.serve().api("start", script=YARD)
    table.kill()
    direct, outside = table.url, f"https://127.0.0.1:{proxy.server_address[1]}"
    table.serve("--url", outside)
    table.url, proxy.behind = direct, int(direct.rpartition(":")[2])
    gm = table.gm()
    press(gm, "Players")
    gm.get_by_label("Player", exact=True).fill("Pat")
    gm.get_by_role("checkbox", name="Ann").check()
    press(gm, "Make a seat")
    link = zxingcpp.read_barcode(Image.open(io.BytesIO(gm.get_by_alt_text("Pat's link").screenshot()))).text
    assert link.startswith(f"{outside}/#")
    ann = table.open(link)
    main_button(ann, "End turn")
    table.api("act", line="Ogre: end")
    expect(ann.locator("#turn")).to_contain_text("Bob to act")
