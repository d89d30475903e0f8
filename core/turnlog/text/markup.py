"""Reports as they are posted: in a chat's markup, and in pieces that fit its limit."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from turnlog.errors import InputError
from turnlog.text.prose import Line, bbcode_line, markdown_line, text_line

Markup = Literal["text", "markdown", "bbcode"]
WRITERS: dict[Markup, Callable[[Line], str]] = {"text": text_line, "markdown": markdown_line, "bbcode": bbcode_line}

DISCORD_LIMIT = 2_000
SHORTEST_PIECE = 40


def markup_of(markdown: bool, bbcode: bool) -> Markup:
    if markdown and bbcode:
        raise InputError("choose Markdown or BBCode, and not both")
    return "markdown" if markdown else "bbcode" if bbcode else "text"


def written(lines: Iterable[Line], markup: Markup) -> str:
    return "\n".join(map(WRITERS[markup], lines))


def in_pieces(lines: Iterable[Line], markup: Markup, limit: int) -> list[str]:
    """Cut between paragraphs. One that is too long is cut between lines, and such a line between words."""
    if limit < SHORTEST_PIECE:
        raise InputError(f"a piece cannot be shorter than {SHORTEST_PIECE} characters")
    write, pieces = WRITERS[markup], [""]
    for paragraph in _paragraphs(lines):
        whole = "\n".join(map(write, paragraph))
        parts = (
            [whole] if _length(whole) <= limit else [part for line in paragraph for part in _cut(line, write, limit)]
        )
        for part in parts:
            joined = f"{pieces[-1]}\n{part}".lstrip("\n")
            if _length(joined) <= limit:
                pieces[-1] = joined
            else:
                pieces.append(part.lstrip("\n"))
    return [piece.rstrip() for piece in pieces if piece.strip()]


def _paragraphs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """A heading stays with the first thing under it, and a sentence with its working."""
    paragraph: list[Line] = []
    for line in lines:
        if line.style != "detail" and any(each.text and each.style not in ("heading", "line") for each in paragraph):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _cut(line: Line, write: Callable[[Line], str], limit: int) -> Iterator[str]:
    """The text is cut before it is marked up, so that no tag or escape is broken."""
    if _length(write(line)) > limit and line.cite:
        line = line._replace(text=f"{line.text} ({line.cite})", cite="")
    while _length(write(line)) > limit:
        room = min(len(line.text), limit)
        while room > 1 and (excess := _length(write(line._replace(text=line.text[:room]))) - limit) > 0:
            room = max(room - excess, room // 2)
        end = line.text.rfind(" ", 1, room + 1) if " " in line.text[1 : room + 1] else room
        yield write(line._replace(text=line.text[:end]))
        line = line._replace(text=line.text[end:].lstrip(), label="")
    yield write(line)


def _length(text: str) -> int:
    """As a chat counts it, with an emoji as two."""
    return len(text.encode("utf-16-le", "replace")) // 2
