"""Splitting a line, as people really type it, into actor, verb, values and fields."""

import re

import attrs

from turnlog import limits
from turnlog.errors import InputError
from turnlog.schema.literals import quote, unescape, unquote
from turnlog.schema.names import INVISIBLE, shorten

_DOUBLE = '"“”„‟«»'
_INSIDE = r"(?:[^{0}\\]|\\.)*"
_OPENS_ANOTHER = r"(?<=[\s,:.])['‘][^\s,:=]"
_QUOTE_OR_COMMENT = re.compile(
    rf"""  "(?P<straight>{_INSIDE.format('"')})"
        | [{_DOUBLE}](?P<curly>{_INSIDE.format(_DOUBLE)})[{_DOUBLE}]
        | (?<![^\s=,:.]) ['‘‚] (?P<single>(?:(?!{_OPENS_ANOTHER})[^=#‚])+?) ['’‘] (?![^\s,:=])
        | (?<![^\s=,:.]) [‘‚] (?P<curly_single>[^’‘‚]+) ’ (?![^\s,:=])
        | (?P<comment> (?<![^\s{_DOUBLE}]) \#.* )
        | (?P<unclosed>[{_DOUBLE}])""",
    re.VERBOSE,
)
_INVISIBLE = str.maketrans(dict.fromkeys(INVISIBLE, ""))
_WIDE = str.maketrans("：，＝", ":,=")
_ODD_SPACE = re.compile(r"[^\S ]")
_ACTOR = re.compile(r"([^=:]*):\s*(?=[^\W\d]|$)")
_LOOSE = re.compile(r"\s*([+\-−]?=|[,;])\s*|\s*(:)\s+(?=[-+−\d])")
_BRACKETED = re.compile(r"(?<==)[(\[] ?[\w,]+ ?[)\]]")
_MASK = re.compile("\0([0-9]+)\0")


@attrs.frozen
class Words:
    """Values keep their quotes, made straight, because the field's type decides how they are read."""

    actor: str | None
    verb: str
    values: tuple[str, ...]
    fields: tuple[tuple[str, str], ...]


def split_line(line: str) -> Words | None:
    """None for a blank line or a comment."""
    if len(line) > limits.LINE_CHARACTERS:
        raise InputError(f"this line is past the limit of {limits.LINE_CHARACTERS:,} characters")
    if re.search("[\0\ud800-\udfff]", line):
        raise InputError("this line is not UTF-8 text")
    if re.search("[\n\r]", line.strip()):
        raise InputError("give one line at a time")
    quoted: list[str] = []
    text = _masked(_ODD_SPACE.sub(" ", line.translate(_INVISIBLE)), quoted).translate(_WIDE)
    text = " ".join(text.split())
    if not text:
        return None

    def unmask(word: str) -> str:
        return _MASK.sub(lambda match: quoted[int(match[1])], word) if quoted else word

    actor = None
    if prefix := _ACTOR.match(text):
        actor, text = " ".join(unquote(unmask(prefix[1])).split()), text[prefix.end() :]
        if not actor:
            raise InputError("a name belongs before the colon")
        if not text:
            raise InputError(f'"{shorten(actor)}:" needs a verb after it')
    text = _LOOSE.sub(lambda match: match[1] or match[2], text)
    verb, *rest = _BRACKETED.sub(lambda match: match[0].replace(" ", ""), text).split()
    values: list[str] = []
    fields: list[tuple[str, str]] = []
    for word in rest:
        name, equals, value = word.partition("=")
        if not equals or name.endswith(("<", ">")):
            if fields and fields[-1][0].lower().partition(".")[0] in ("note", "reason", "paste"):
                raise InputError(f'text with spaces needs quotes: {fields[-1][0]}="..."')
            values.append(unmask(word))
        elif not value or re.match(r"[\w.-]+=", value):
            raise InputError(f"{shorten(unmask(name))}= has no value")
        else:
            fields.append((unmask(name), unmask(value)))
    return Words(actor, unmask(verb), tuple(values), tuple(fields))


def one_line(line: object) -> Words:
    if not isinstance(line, str):
        raise InputError(f"a line is given as text, not as {type(line).__name__}")
    words = split_line(line)
    if words is None:
        raise InputError("the line is empty")
    return words


def _masked(line: str, quoted: list[str]) -> str:
    """The line without its comment, and with a numbered stand-in for each quoted text."""

    def stand_in(match: re.Match[str]) -> str:
        if match.lastgroup == "comment":
            return ""
        if match.lastgroup == "unclosed":
            raise InputError("a quotation mark is never closed")
        quoted.append(quote(unescape(match[match.lastgroup or 0])))
        return f"\0{len(quoted) - 1}\0"

    return _QUOTE_OR_COMMENT.sub(stand_in, line)
