"""Reading a saved chat with whichever reader knows it, and putting together what belongs together."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from turnlog.chat import discord, roll20, transcripts
from turnlog.chat.labels import is_a_roll
from turnlog.errors import InputError
from turnlog.registry.readers import Chat, ChatPost, PostedRoll, readers
from turnlog.registry.ruleset import Ruleset
from turnlog.schema.literals import decode
from turnlog.script.tables import file_content

MOST_POSTS = 5_000
MOST_LINES = 50_000
_THREE_PARTS = re.compile(
    r"(?P<lead>Rolling |[^:=⇒]{1,80}: )?(?P<formula>[^=⇒]+)(?P<sign> [=⇒] )(?P<working>[^=⇒]+) = (?P<total>\d+)"
)


def hooks_for(rulesets: Iterable[Ruleset]) -> Any:
    return readers(rulesets, transcripts, roll20, discord)


def read_chat(path: Path, hooks: Any) -> Chat:
    try:
        text = "\n".join(decode(file_content(path)).splitlines())
    except UnicodeDecodeError:
        raise InputError(f"{path}: it is not text in UTF-8, or in UTF-16 with a byte order mark") from None
    try:
        if "\0" in text:
            raise InputError("it is not a text file")
        if text.count("\n") > MOST_LINES and not text.lstrip().startswith(("{", "<")):
            raise InputError(f"it is past the limit of {MOST_LINES:,} lines; save only the part that is in dispute")
        chat: Chat = hooks.turnlog_read_chat(text=text)
        if len(chat.posts) > MOST_POSTS:
            raise InputError(f"it is past the limit of {MOST_POSTS:,} posts; save only the part that is in dispute")
        if not any(post.rolls for post in chat.posts):
            raise InputError(f"it was read as {chat.format}, and no roll with its result was found in it")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return chat


def with_damage_joined(posts: Sequence[ChatPost]) -> list[ChatPost]:
    """Damage that is posted by itself goes with the attack that its actor has just made."""
    joined: list[ChatPost] = []
    for post in posts:
        last = next((each for each in reversed(joined[-3:]) if each.rolls), None)
        purposes = [each.purpose for each in last.rolls if each.purpose] if last and last.actor == post.actor else []
        if last and purposes[-1:] == ["attack"] and {each.purpose for each in post.rolls} == {"damage"}:
            place = next(n for n in range(len(joined) - 1, -1, -1) if joined[n] is last)
            joined[place] = last._replace(rolls=last.rolls + post.rolls, text=f"{last.text}\n{post.text}")
        else:
            joined.append(post)
    return [post._replace(rolls=_summed(post.rolls)) for post in joined]


def _summed(rolls: Sequence[PostedRoll]) -> tuple[PostedRoll, ...]:
    """Several rolls of damage for one blow, as for two types or a sneak attack, are one."""
    summed: list[PostedRoll] = []
    for roll in rolls:
        if summed and roll.purpose == summed[-1].purpose == "damage" and roll.target in (summed[-1].target, ""):
            first, second = (_THREE_PARTS.fullmatch(each.text) for each in (summed[-1], roll))
            if first and second:
                formula, working = (f"{first[part]} + {second[part]}" for part in ("formula", "working"))
                total = int(first["total"]) + int(second["total"])
                text = f"{first['lead'] or ''}{formula}{first['sign']}{working} = {total}"
                if is_a_roll(text):
                    summed[-1] = summed[-1]._replace(text=text)
                    continue
        summed.append(roll)
    return tuple(summed)
