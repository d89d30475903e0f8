"""Letting in other devices on the same network, when the GM asks. Until then only this computer can connect."""

import socket
from collections.abc import Callable
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from turnlog.errors import InputError
from turnlog.server import LOOPBACK
from turnlog.server.calls import Call


def own_address() -> str:
    """Connecting a datagram socket sends nothing: it only picks the interface that leads outward."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])


class Network:
    def __init__(self, listen: Callable[[socket.socket], None]) -> None:
        self._listen = listen

    def state(self, call: Call) -> dict[str, Any]:
        return {"isOpen": urlsplit(call.table.access.url).hostname not in LOOPBACK, "url": call.table.access.url}

    def open(self, call: Call) -> dict[str, Any]:
        if not self.state(call)["isOpen"]:
            try:
                address, port = own_address(), urlsplit(call.table.access.url).port or 0
                if not ip_address(address).is_private:
                    raise InputError(
                        "this computer is on the open internet and not a home network, so use a proxy with TLS"
                    )
                self._listen(socket.create_server((address, port)))
            except OSError as error:
                raise InputError(
                    f"phones cannot be let in ({error.strerror}); is this computer on the Wi-Fi?"
                ) from None
            call.table.access.move_to(f"http://{address}:{port}")
        return self.state(call)
