"""Roll20's chat archive, saved from a browser, with the roll templates of its own fifth-edition sheet."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from turnlog.chat.labels import DIE, labelled, plain
from turnlog.errors import InputError
from turnlog.registry.readers import Chat, ChatPost, PostedRoll, hookimpl

if TYPE_CHECKING:
    from bs4 import Tag

_NAMES = ".sheet-label a, .sheet-label > span, .sheet-header span, .sheet-title span, .sheet-rollname, caption"


@hookimpl
def turnlog_read_chat(text: str) -> Chat | None:
    if not re.match(r"\s*<(?:!|html|head|body|div|meta)", text, re.IGNORECASE):
        return None
    from bs4 import BeautifulSoup

    messages = BeautifulSoup(text, "html.parser").select("div.message")
    if not messages:
        raise InputError(
            "it is a web page with no Roll20 messages in it; open the archive, choose Show on One Page, and save the "
            "complete page. From a forum, copy the posts into a text file"
        )
    poster, time, posts = "", "", list[ChatPost]()
    for message in messages:
        poster, time = _take(message, ".by").rstrip(":") or poster, _take(message, ".tstamp") or time
        actor, name = _take(message, ".sheet-charname") or poster.removesuffix(" (GM)"), _name_in(message)
        rolls = tuple(_typed_roll(message) if "rollresult" in message["class"] else _inline_rolls(message, name))
        using = name if any(each.purpose in ("attack", "damage") for each in rolls) else ""
        posts.append(ChatPost(poster, time, plain(message.get_text(" ")), actor, using, rolls=rolls))
    return Chat("a Roll20 archive", posts)


def _take(message: "Tag", selector: str) -> str:
    found = message.select_one(selector)
    return plain(found.extract().get_text()) if found else ""


def _name_in(message: "Tag") -> str:
    names = (re.sub(r"\([-+]?\d+\)", "", plain(each.get_text(" "))).strip() for each in message.select(_NAMES))
    return next(iter(names), "")


def _typed_roll(message: "Tag") -> Iterator[PostedRoll]:
    parts = (message.select_one(each) for each in (".formula", ".formattedformula", ".rolled"))
    formula, working, total = (plain(each.get_text()) if each else "" for each in parts)
    dice, words = re.fullmatch(r"(.*?[\d)\]}%])(?: ([^\W\d].*))?|.*", formula).groups("")  # type: ignore[union-attr]
    yield labelled(f"{dice or formula} = {working.replace(' ', '')} = {total}", words)


def _inline_rolls(message: "Tag", name: str) -> Iterator[PostedRoll]:
    """The sheet may throw every d20 twice, and leave it to the table whether the second counts."""
    from bs4 import BeautifulSoup

    kinds, has_a_d20 = (
        " ".join(each for tag in message.select("[class*=rolltemplate-]") for each in tag["class"]),
        False,
    )
    for roll in message.select(".inlinerollresult"):
        working = plain(
            BeautifulSoup(str(roll.get("title") or roll.get("original-title") or ""), "html.parser").get_text()
        )
        if not DIE.search(working):
            continue
        text = f"{working} = {plain(roll.get_text())}"
        if roll.find_parent(class_="sheet-damagetemplate"):
            kind = roll.parent.find_next_sibling(class_="sheet-sublabel") if roll.parent else None
            label = plain(kind.get_text()).lower() if kind else ""
            yield PostedRoll(text, "healing" if label == "healing" else "damage", label)
        elif "d20" in working and has_a_d20:
            yield PostedRoll(text, label="the second d20, for advantage or disadvantage")
        else:
            has_a_d20 |= "d20" in working
            yield PostedRoll(text, "attack") if "atk" in kinds else labelled(text, name)
