"""Values as they are written in a script."""

import re
from collections.abc import Mapping
from fractions import Fraction

import webencodings

from turnlog import limits
from turnlog.errors import InputError, LimitError
from turnlog.schema.names import fold, shorten

QUOTED = r'"(?:[^"\\]|\\.)*"'
_QUOTED = re.compile(QUOTED)
_ESCAPE = re.compile(r'\\(["\\])|\\u\{((?:10|[0-9a-f])?[0-9a-f]{1,4})\}')
# As Windows shows it: two backslashes, a server, and then single ones up to a file.
_NETWORK_PATH = re.compile(r'\\\\[\w.$-]+(?:\\(?!u\{)[^\\"]+){2,}')
_BARE = re.compile(r"(?!['‘’‚`])[^\s\"“”„‟«»<>#=,;:：，\\\u200b\u200e\u200f\u2060\ufeff]+")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+/[0-9]+|[0-9]+\.?[0-9]*|\.[0-9]+)")


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def is_quoted(raw: str) -> bool:
    return _QUOTED.fullmatch(raw) is not None


def unquote(raw: str) -> str:
    if '"' not in raw:
        return raw
    return _QUOTED.sub(lambda match: unescape(match[0][1:-1]), raw)


def unescape(text: str) -> str:
    """What stands between quotes. Any other backslash is itself, as in a Windows path, and so is a network path."""
    if _NETWORK_PATH.fullmatch(text):
        return text
    return _ESCAPE.sub(lambda match: match[1] or chr(int(match[2], 16)), text)


def with_escapes(line: str) -> str:
    """The line with each character in its quoted text that a script would not read back written as an escape."""

    def escaped(match: re.Match[str]) -> str:
        return "".join(each if each.isprintable() else f"\\u{{{ord(each):x}}}" for each in match[0])

    return line if line.isprintable() else _QUOTED.sub(escaped, line)


def decode(content: bytes, errors: str = "strict") -> str:
    """UTF-8, or what a byte-order mark says. Raises UnicodeDecodeError."""
    return webencodings.decode(content, "utf-8", errors=errors)[0]


def split(raw: str, separator: str) -> list[str]:
    """Splits at each separator that is outside quotes."""
    if '"' not in raw:
        return raw.split(separator)
    parts = [""]
    for piece in re.findall(f"{QUOTED}|.", raw, re.DOTALL):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def read_number(raw: str) -> Fraction:
    text = fold(unquote(raw)).replace("⁄", "/")
    # Folding would turn 1½ into 11/2.
    if not _NUMBER.fullmatch(text) or re.search(r"\d[¼-¾⅐-⅞²³¹]", raw):
        raise InputError(f'"{shorten(unquote(raw))}" is not a number')
    if len(text) > 40:
        raise LimitError(f"{shorten(text)} is too long: numbers are limited to {limits.NUMBER:,} either way")
    try:
        number = Fraction(text)
    except ZeroDivisionError:
        raise InputError(f"{text} divides by zero") from None
    if abs(number) > limits.NUMBER:
        raise LimitError(f"{text} is past the limit of {limits.NUMBER:,} either way")
    return number


def write_number(number: Fraction | int) -> str:
    """A decimal where a short one is exact, and otherwise a fraction."""
    if number.denominator == 1 or 10_000 % number.denominator:
        return str(number)
    whole, part = divmod(abs(int(number * 10_000)), 10_000)
    return f"{'-' if number < 0 else ''}{whole}.{part:04}".rstrip("0")


def write(value: object) -> str:
    """The text that reads back as this plain value."""
    if isinstance(value, str):
        return value if value.isalnum() or _BARE.fullmatch(value) else quote(value)
    if type(value) is int:
        return str(value)
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Fraction):
        return write_number(value)
    if isinstance(value, Mapping):
        return ",".join(f"{write(key)}:{write(item)}" for key, item in value.items()) or "none"
    if isinstance(value, tuple | list):
        nested = any(isinstance(item, tuple | list) for item in value)
        return (";" if nested else ",").join(map(write, value)) or "none"
    raise InputError(f"{shorten(repr(value))} is a {type(value).__name__}; use whole numbers, Fractions and text")
