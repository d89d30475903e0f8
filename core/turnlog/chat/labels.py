"""What the words round a roll say of it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from turnlog.dice.pasted import LONGEST, read_post
from turnlog.errors import InputError
from turnlog.registry.readers import PostedRoll, Purpose

DIE = re.compile(r"(?i)(?<![a-z\d])\d*d(?:\d+|%)(?![a-z]{4})")
_PURPOSES: tuple[tuple[Purpose, str], ...] = (
    ("initiative", r"init(?:iative)?"),
    ("death-save", r"death sav(?:e|ing throw)"),
    ("healing", r"heal(?:ing|s)?"),
    ("damage", r"damage|dmg"),
    ("attack", r"to[ -]hit|attacks?|atk"),
    ("save", r"saves?|saving throw"),
    ("check", r"(?:skill|ability) check|check|test"),
)
_AIMED = re.compile(r"(?i)\b(?:vs\.?|against|at|on) (?!dc\b|ac\b)(?:the )?(.+)")
_FILLER = re.compile(
    r"(?i)\b(?:rolls?|rolling|rolled|with|an?|the|for|makes?|using|(?:vs\.? )?dc ?\d+)\b|\(.*?\)|[-:!,]"
)
_OUTCOME = re.compile(r"(?i); ?(success|failure)!?$")
_LABEL_AFTER = re.compile(r"(?<=\d)\. +([^\W\d].*?)\.?$")
_NEXT_LABEL = re.compile(r"(?<=[\d`)\]])[ ,;.]+(?=\**[A-Za-z][\w ']{0,30}\**:)")


def plain(text: str) -> str:
    """Without Markdown."""
    return " ".join(re.sub(r"\*\*|__|[`\\]", "", text).split())


def is_a_roll(text: str) -> bool:
    with suppress(InputError):
        return read_post(text) is not None
    return False


def rolls_in(line: str, heading: str = "") -> Iterator[PostedRoll]:
    """A line may hold several, each after its label. One with no label takes `heading`."""
    pieces = [line] if is_a_roll(_OUTCOME.sub("", line)) else _NEXT_LABEL.split(line[:LONGEST])
    for piece in pieces:
        outcome, text = _OUTCOME.search(piece), _OUTCOME.sub("", piece).strip()
        if (after := _LABEL_AFTER.search(text)) and is_a_roll(text[: after.start()]):
            yield labelled(text[: after.start()], after[1])
        elif (die := DIE.search(text)) and is_a_roll(text):
            before, colon, _ = plain(text[: die.start()]).rpartition(":")
            comment = re.search(r"(?i)(?:reason:|#) *(.+)", text[die.end() :])
            words = plain(comment[1]) if comment else before if colon else plain(text[: die.start()]).rstrip("( ")
            words = heading if words.lower() in ("", "result", "rolling", "rolled") else words
            yield labelled(text, words)._replace(succeeds=outcome and outcome[1].lower() == "success")
        elif die and re.search(r"[=⇒] ?[`(]?-?\d|rolled -?\d+ using", text):
            yield PostedRoll(text)  # It cannot be read, and will be counted as that.


def labelled(text: str, words: str) -> PostedRoll:
    dc, aimed = re.search(r"(?i)\bdc ?(\d{1,3})\b", words), _AIMED.search(words)
    words = words[: aimed.start()] if aimed else words
    purpose: Purpose = ""
    for each, pattern in _PURPOSES:
        words, found = re.subn(rf"(?i)\b(?:{pattern})\b", "", words) if not purpose else (words, 0)
        purpose = each if found else purpose
    label, target = (" ".join(_FILLER.sub(" ", each).split()) for each in (words, aimed[1] if aimed else ""))
    return PostedRoll(text, purpose, label, target, int(dc[1]) if dc else None)
