"""Plain text: posts copied from Discord or a forum, or the log that Foundry exports."""

import re
from collections.abc import Iterator

from turnlog.chat.labels import DIE, labelled, plain, rolls_in
from turnlog.chat.messages import is_a_title, post_of
from turnlog.registry.readers import Chat, hookimpl

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp]\.?[Mm]\.?)?"
_DAY = r"(?:Today|Yesterday|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|(?:[A-Z][a-z]{2},? )?[A-Z][a-z]{2,8} \d{1,2},? \d{4})"
_TIME = rf"(?:{_DAY}(?:,| at)? )?{_CLOCK}|{_DAY}"
_HEADERS = [
    re.compile(each)
    for each in (
        rf"\[(?P<time>{_TIME})\] ?(?P<poster>[^:]{{1,60}})(?::(?P<rest>.*))?",
        rf"(?P<poster>[^:]{{1,60}}?)(?: ?\b(?:APP|BOT))? ?(?:[—–|•-] ?| )\(?(?P<time>{_TIME})\)?:?",
        r"(?P<poster>[^:]{1,60}) (?:wrote|said|says):(?P<rest>.*)",
    )
]
_SPEAKER = re.compile(r"(?P<poster>[^\W\d][\w .'’-]{0,40}): (?P<rest>.+)")
_FOUNDRYS_RULE = "-" * 27


@hookimpl(trylast=True)
def turnlog_read_chat(text: str) -> Chat:
    # Discord puts a bot's badge and the time on lines of their own.
    text = re.sub(r"\n(?:(?:APP|BOT) *\n)? *— *", " — ", text.replace("\u202f", " ").replace("\xa0", " "))
    posts = [post_of(*each) for each in _messages(text.splitlines())]
    return Chat("Foundry's log" if _FOUNDRYS_RULE in text else "posts in plain text", posts)


def _messages(lines: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    headers = [next(filter(None, (each.fullmatch(plain(line)) for each in _HEADERS)), None) for line in lines]
    has_headers = any(each and not DIE.search(each["poster"]) for each in headers)
    poster, time, said = "", "", list[str]()
    for line, header in zip(lines, headers, strict=True):
        header = header if header and not DIE.search(header["poster"]) else None
        if not has_headers and not (said and is_a_title(said[0])):
            header = _speaker(line)
        if said and (header or is_a_title(line) or line.startswith(_FOUNDRYS_RULE)):
            yield poster, time, said
            said = []
        if header:
            found = header.groupdict()
            poster, time, line = found["poster"].strip(), found.get("time", ""), found.get("rest") or ""
        if line.strip() and not line.startswith(_FOUNDRYS_RULE):
            said.append(line)
    if said:
        yield poster, time, said


def _speaker(line: str) -> re.Match[str] | None:
    """In "Ann: Longbow: 1d20 ...", Ann speaks. In "Damage: 1d8 ...", no one new does."""
    found = _SPEAKER.fullmatch(line.strip())
    if found is None or labelled("", found["poster"]).purpose:
        return None
    is_bare_roll = DIE.match(found["rest"]) and next(rolls_in(line), None)
    return None if is_bare_roll else found
