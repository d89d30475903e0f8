"""Where faces come from. Each roll has an address, and its faces follow from the key and the address alone."""

from functools import lru_cache
from hashlib import blake2b
from typing import Any, Protocol

ALGORITHM = "blake2b-rejection-1"

SOURCES = ("rolled", "reported", "carried", "hypothetical")
ROLLED, REPORTED, CARRIED, HYPOTHETICAL = range(4)

Faces = tuple[int, ...]

Address = tuple[int, int, str, str, int, int]
"""The id of the action being decided, the id of the one that owns the roll, its name, roller, occurrence and sides."""


class Dice(Protocol):
    source: int

    def throw(self, address: Address, count: int) -> tuple[Faces, int]:
        """The faces, and how many of the first ones were carried over from another log."""


class CountedDice:
    """Dice that go through every way of falling, and so need to know which ways come to the same."""

    source = HYPOTHETICAL

    def choose(self, address: Address, count: int, matters: Any) -> Faces:
        raise NotImplementedError

    def throw(self, address: Address, count: int) -> tuple[Faces, int]:
        return self.choose(address, count, None), 0


@lru_cache(maxsize=16)
def seed_key(seed: int) -> bytes:
    return blake2b(f"turnlog seed {seed}".encode(), digest_size=32).digest()


class KeyedDice:
    source = ROLLED

    def __init__(self, key: bytes) -> None:
        self._keyed = blake2b(key=key)

    def throw(self, address: Address, count: int) -> tuple[Faces, int]:
        action, owner, name, roller, occurrence, sides = address
        return self.faces(f"{action}\0{owner}\0{name}\0{roller}\0{occurrence}\0{sides}", sides, count), 0

    def faces(self, label: str, sides: int, count: int) -> Faces:
        """The first `count` faces of the endless row that belongs to the label."""
        faces: Faces = ()
        block = 0
        while len(faces) < count:
            hasher = self._keyed.copy()
            hasher.update(f"{label}\0{block}".encode())
            if sides < 256:
                faces += tuple(hasher.digest().translate(*_byte_to_face(sides))[: count - len(faces)])
            else:
                faces += _large_faces(hasher.digest(), sides)[: count - len(faces)]
            block += 1
        return faces


class PairedDice(KeyedDice):
    """Keys on each roller's nth roll of a name, so that two variants of a fight stay paired after they diverge."""

    def __init__(self, seed: int, run: int) -> None:
        super().__init__(seed_key(seed))
        self._run, self.stream = run, f"{seed}\0{run}"
        self._thrown: dict[tuple[str, str], int] = {}

    def throw(self, address: Address, count: int) -> tuple[Faces, int]:
        _, _, name, roller, _, sides = address
        nth = self._thrown.get((name, roller), 0)
        self._thrown[name, roller] = nth + 1
        return self.faces(f"run {self._run}\0{name}\0{roller}\0{nth}\0{sides}", sides, count), 0


@lru_cache(maxsize=256)
def _byte_to_face(sides: int) -> tuple[bytes, bytes]:
    """A table from byte to face, and the bytes to reject because they would favour the low faces."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


def _large_faces(digest: bytes, sides: int) -> Faces:
    words = (int.from_bytes(digest[at : at + 8], "big") for at in range(0, len(digest), 8))
    return tuple(word % sides + 1 for word in words if word < 2**64 - 2**64 % sides)
