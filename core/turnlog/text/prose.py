"""Reports as lines that print to a terminal or paste into a chat. Whatever users typed stays text in both."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from turnlog.caching import pattern

_UNPRINTABLE = pattern("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*_~|\[\]<>#&$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_LIVE = pattern(
    r"@|(?<=\w):(?=//)|(?<!\w):(?=\w+:)|(?<=\bwww)\.|(?<=\w)\.(?=[a-z]{2,24}/|(?:com|net|org|io|gg|co|me|tv)\b)",
    re.IGNORECASE,
)
_ZERO_WIDTH = "\u200b"

Style = Literal["plain", "heading", "line", "detail", "refusal", "good", "quote"]


class Line(NamedTuple):
    text: str
    style: Style = "plain"
    depth: int = 0
    label: str = ""
    """Stands before the text, such as a record's number."""
    cite: str = ""
    """The rule that follows it."""


BLANK = Line("")


def printable(text: str) -> str:
    """Control characters, which could start an escape code or reorder a line, written out as text."""
    return text if text.isprintable() else _UNPRINTABLE().sub(lambda match: ascii(match[0])[1:-1], text)


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join(map(text_line, lines))


def text_line(line: Line) -> str:
    text, _, depth, label, cite = line
    return printable(f"{f'{label:>4}  ' if label else '  ' * depth}{text}{f' [{cite}]' if cite else ''}").rstrip()


def pieces(line: Line) -> tuple[str, str, str]:
    """The margin, the text and the citation."""
    margin = f"{printable(line.label):>4}  " if line.label else "  " * line.depth
    return margin, printable(line.text), f" [{printable(line.cite)}]" if line.cite else ""


def markdown_line(line: Line) -> str:
    text = escape(f"{line.label}. {line.text}" if line.label.isdigit() else f"{line.label} {line.text}".strip())
    cite = f" ({escape(line.cite)})" if line.cite else ""
    if not text:
        return ""
    if line.style in ("heading", "line") and not (line.depth and not line.label):
        return f"\n**{text}**" if line.label else f"**{text}**"
    indent = "  " if line.style in ("detail", "quote") else ""
    return f"{indent}- {text}{cite}" if line.depth else f"{text}{cite}"


def bbcode_line(line: Line) -> str:
    """Forums share no way to escape a tag, so a zero-width space after each bracket keeps it from being one."""
    text = f"{line.label}. {line.text}" if line.label.isdigit() else f"{line.label} {line.text}".strip()
    text = printable(f"{text} ({line.cite})" if line.cite else text).replace("[", "[" + _ZERO_WIDTH)
    text = _LIVE().sub(lambda match: match[0] + _ZERO_WIDTH, text)
    if text and line.style in ("heading", "line") and not (line.depth and not line.label):
        return f"\n[b]{text}[/b]" if line.label else f"[b]{text}[/b]"
    return f"{'◦' if line.style in ('detail', 'quote') else '•'} {text}" if line.depth and text else text


def escape(text: str) -> str:
    """Markup is escaped. Mentions, emoji codes and bare links take no backslash, so a zero-width space parts them."""
    text = _MARKUP.sub(lambda match: "\\" + match[0], printable(text).strip())
    text = _LIST_NUMBER.sub(r"\1\\\2", text)
    text = _LIVE().sub(lambda match: match[0] + _ZERO_WIDTH, text)
    return unicodedata.normalize("NFC", text)
