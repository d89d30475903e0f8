"""One message's lines as a post. Avrae's have a title, and then each target's name over its rolls."""

import re
from collections.abc import Sequence

from turnlog.chat.labels import labelled, plain, rolls_in
from turnlog.registry.readers import ChatPost, PostedRoll

_TITLE = re.compile(
    r"(?:An? )?(?P<actor>.{1,80}?) (?:makes an? (?P<roll>.+)|attacks with (?:an? |the )?(?P<weapon>.+)"
    r"|casts (?P<spell>.+)|(?:uses|has an?|attempts to|performs) (?P<other>.+))!"
)
_REPEAT = r"(?:attack|damage|save|iteration) \d+"
_NO_ONE = re.compile(rf"(?i){_REPEAT}|meta|spell slots|effect|description|no target|miss!?|.*[:◉〇<].*|.{{60,}}")
_DICE_COMMAND = re.compile(r"(?:<@!?\d+>|@(?P<name>.+?)) *(?::game_die:|🎲)")


def is_a_title(line: str) -> bool:
    return _TITLE.fullmatch(plain(line)) is not None


def post_of(poster: str, time: str, lines: Sequence[str]) -> ChatPost:
    lines = _with_totals_joined([each.strip() for each in lines if each.strip()])
    text = "\n".join(map(plain, lines))
    title = _TITLE.fullmatch(plain(lines[0])) if lines else None
    if title is None:
        asker = _DICE_COMMAND.match(text)
        headings = ("", *map(plain, lines))
        rolls = tuple(roll for line, above in zip(lines, headings, strict=False) for roll in rolls_in(line, above[:60]))
        return ChatPost(poster, time, text, (asker and asker["name"]) or poster, rolls=rolls)
    using = title["weapon"] or title["spell"] or title["other"] or ""
    rolls, targets = _under_their_targets(lines[1:], title["roll"] or "")
    return ChatPost(poster, time, text, title["actor"], using, bool(title["spell"]), targets, rolls)


def _with_totals_joined(lines: list[str]) -> list[str]:
    """Avrae's !roll puts the total on a line of its own."""
    joined: list[str] = []
    for line in lines:
        if joined and (total := re.fullmatch(r"Total:? ?(-?\d+)", plain(line))):
            joined[-1] += f" = {total[1]}"
        else:
            joined.append(line)
    return joined


def _under_their_targets(lines: Sequence[str], heading: str) -> tuple[tuple[PostedRoll, ...], tuple[str, ...]]:
    rolls, targets, target, dc = list[PostedRoll](), list[str](), "", None
    for line, following in zip(lines, (*lines[1:], ""), strict=False):
        words = plain(line)
        if found := list(rolls_in(line, heading)):
            is_a_miss = plain(following).lower().startswith("miss")
            for roll in found:
                succeeds = (bool(target) and not is_a_miss) if roll.purpose == "attack" and target else roll.succeeds
                rolls.append(roll._replace(target=target, dc=dc if roll.purpose == "save" else None, succeeds=succeeds))
        elif stated := labelled("", words.replace(":", "")).dc:
            dc = stated
        elif words.lower() in ("meta", "no target"):
            target = ""
        elif (
            not _NO_ONE.fullmatch(words)
            and re.match(rf"(?i)[\w ()!]+:|{_REPEAT}", plain(following))
            and "<" not in following
        ):
            targets.append(target := words)
    return tuple(rolls), tuple(targets)
