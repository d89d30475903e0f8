"""msgpack, with exact numbers."""

from fractions import Fraction
from functools import partial
from typing import Any

import msgpack

_EXACT = 1


def _pack_exact(value: object) -> object:
    if isinstance(value, Fraction | int):
        whole = value.denominator == 1 and -(2**63) <= value < 2**63
        return int(value) if whole else msgpack.ExtType(_EXACT, f"{value.numerator}/{value.denominator}".encode())
    raise TypeError(f"a {type(value).__name__} cannot be stored in a log")


def _unpack_exact(code: int, stored: bytes) -> Fraction | int:
    numerator, denominator = map(int, stored.split(b"/"))
    if code != _EXACT or denominator < 1:
        raise ValueError("unknown kind of value")
    return numerator if denominator == 1 else Fraction(numerator, denominator)


def packer() -> msgpack.Packer:
    return msgpack.Packer(default=_pack_exact)


def pack(value: Any) -> bytes:
    return packer().pack(value)


unpack = partial(msgpack.unpackb, use_list=False, ext_hook=_unpack_exact, strict_map_key=False)

MALFORMED = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    msgpack.UnpackException,
)
"""What reading a well-chained frame with made-up contents can raise."""
