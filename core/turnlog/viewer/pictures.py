"""A battle map's own image. It goes into a page, and never into a log."""

import base64
import binascii
import json
from pathlib import Path
from typing import Any, NamedTuple

from turnlog import limits
from turnlog.errors import InputError
from turnlog.schema.literals import decode
from turnlog.session.game import Game

_SIGNATURES = {"png": (0, b"\x89PNG"), "jpeg": (0, b"\xff\xd8\xff"), "webp": (8, b"WEBP")}


class MapPicture(NamedTuple):
    name: str
    address: str
    size: tuple[float, float] | None
    """In squares, if its file says. It is drawn only under a map of that size."""

    @classmethod
    def read(cls, path: Path) -> "MapPicture":
        try:
            if path.stat().st_size > limits.MAP_BYTES:
                raise InputError(f"{path} is past the limit of {limits.MAP_BYTES // 10**6} MB")
            return cls.of(path.read_bytes(), str(path))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None

    @classmethod
    def of(cls, content: bytes, name: str) -> "MapPicture":
        size = None
        if not _kind(content):
            try:
                document = json.loads(decode(content))
                content, squares = base64.b64decode(document["image"]), document["resolution"]["map_size"]
                size = (float(squares["x"]), float(squares["y"]))
            except (ValueError, LookupError, TypeError, RecursionError, binascii.Error):
                content = b""
        if not (kind := _kind(content)):
            raise InputError(f"{name} holds no picture; give a PNG, JPEG or WebP file, or a Universal VTT map with one")
        return cls(name, f"data:image/{kind};base64,{base64.b64encode(content).decode()}", size)

    def fits(self, width: float, height: float) -> bool:
        return self.size is None or (abs(self.size[0] - width) < 0.01 and abs(self.size[1] - height) < 0.01)

    def require_place_in(self, game: Game) -> None:
        """A picture is laid over the rectangle that an imported map gave."""
        plans = (value for record in game.log.records() if record.action == "map" for value in record.fields.values())
        sizes = [plan["size"] for plan in plans if isinstance(plan, dict) and plan.get("size")]
        if not any(self.fits(*map(float, size)) for size in sizes):
            cause = (
                "is of another size than any map in"
                if sizes
                else "needs a Universal VTT map to lie under, and there is none in"
            )
            raise InputError(f"{self.name} {cause} {game.log.name}")

    def to_json(self) -> dict[str, Any]:
        return {"address": self.address, "size": self.size}


def _kind(content: bytes) -> str | None:
    return next((kind for kind, (at, signature) in _SIGNATURES.items() if content.startswith(signature, at)), None)
