import re

import pytest
from markdown_it import MarkdownIt

from support import COVER
from support.toy import toy
from turnlog import Add, Do, Encounter

NASTY = [
    "**bold** _it_ ~~gone~~ ||spoiler|| `code`",
    "[link](http://a.example) ![x](y) <b>tag</b> &amp; <http://a.example>",
    "@everyone <@123> <#1> :smile: http://a.example www.a.example discord.gg/a a.com",
    "# heading",
    "- item",
    "1. item",
    "123) item",
    "> quote",
    "back\\*slash\\",
]


def with_text(text):
    game = toy()
    game.declare(Add(text))
    game.declare(Do(text, text), note=text)
    return game


@pytest.mark.parametrize("text", NASTY)
def test_users_text_cannot_become_markup_or_a_mention(text):
    game = with_text(text)
    for markdown in (game.show(4, markdown=True), game.explain(4, markdown=True)):
        parser = MarkdownIt("commonmark").enable("strikethrough")
        html = parser.render(markdown)
        assert set(re.findall(r"<(\w+)", html)) <= {"p", "strong", "ul", "li"}
        assert not re.search(r"<li>\s*<ul>", html)
        words = "".join(child.content for token in parser.parse(markdown) for child in token.children or ())
        assert f"{text} does this: {text}." in words.replace("\u200b", "")
        assert not re.search(r"@\w|://|:smile:|www\.a|\.gg|\.com|(?<!\\)\|\|", markdown)


def test_users_text_cannot_become_an_escape_code(turnlog, played):
    log = played('use wod\nadd "Ann\x1b[2J\x9b\u202e"\nroll d6 note="\x1b]0;title\x07"\n')
    outputs = [
        turnlog(*command)
        for command in [
            ("show", log),
            ("show", log, "--script"),
            ("show", log, "--json"),
            ("state", log),
            ("explain", log, 2),
            ("act", log, "\x1b[1m: jump"),
            ("act", log, "\x1b[1m"),
        ]
    ]
    assert not re.search("[\x07\x1b\x9b\u202e]", "".join(ran.out + ran.err for ran in outputs))
    assert "Ann\\x1b[2J" in outputs[0].out


def test_the_explanation_of_the_cover_dispute_ends_the_argument():
    told = Encounter.from_text(COVER).explain(11)
    for part in (
        "38 against 32 is a lead of 6",
        "two fifths of 65 yards",
        "4 short of wall at 30",
        "52",
        "safe",
        "wod.head-start",
        "Raven",
    ):
        assert part in told


def test_an_explanation_gives_dice_working_source_and_options():
    told = toy("Bob: step 9\nAnn: strike Bob waive=toy.reach dice=1,2\n").explain(4)
    for part in ("2d6 reported 1, 2", "3 against 7", "Source: Toy, p. 3", "toy.reach=2"):
        assert part in told
