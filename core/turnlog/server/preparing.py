"""The GM's routes for getting a game ready: its start, its creatures, its characters and its files."""

import re
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

from turnlog.catalog import Catalog
from turnlog.chat.drafting import draft_of
from turnlog.chat.reading import hooks_for, read_chat
from turnlog.encounter import Encounter
from turnlog.errors import InputError, RulesetError
from turnlog.kernel.look import Look
from turnlog.log.record import Record
from turnlog.registry.cards import Pick
from turnlog.schema.literals import quote
from turnlog.schema.names import fold, keyword
from turnlog.script import examples
from turnlog.script.reader import Script
from turnlog.script.words import split_line
from turnlog.server import cards
from turnlog.server.calls import Call
from turnlog.state.rows import Template
from turnlog.text.prose import printable

_MOST_FOUND, _MOST_PICKS = 40, 16
_VERB_FOR = {
    "roster": "csv tsv xlsx",
    "include": "turns",
    "abilities": "toml",
    "map": "dd2vtt df2vtt uvtt png jpg jpeg webp",
}
_OPEN_COUNTRY = "region from=0101 to=1010 terrain=plains\n"


def starts(call: Call) -> dict[str, Any]:
    """Each game with its ready-made adventures, and the script of an empty one, alone or with travel."""
    catalog, games = Catalog(call.table.plugins), []
    for name in catalog.names():
        try:
            ruleset = catalog.load(name)
        except RulesetError:
            continue
        if ruleset.contest and not (ruleset.needs or ruleset.needs_turns):
            travel = f"use hexcrawl\nuse {name}\n{_OPEN_COUNTRY}" if "hexcrawl" in catalog.names() else None
            games.append({"name": name, "title": ruleset.game, "script": f"use {name}\n", "withTravel": travel})
    found = [
        {
            "name": name,
            "about": _first_sentence(examples.about(text)),
            "uses": re.findall(r"(?m)^use (\S+)", text),
        }
        for name, text in examples.bundled().items()
    ]
    return {"games": sorted(games, key=lambda each: each["name"] != "srd5"), "examples": found}


def _first_sentence(text: str) -> str:
    return re.split(r"(?<=[.?]) ", text)[0]


def _setup_of(script: str) -> str:
    """An example as far as its first action, and without its seed, which would let anyone foresee the dice."""
    kept: list[str] = []
    verb, verbs = "", Script.parse(script).stack.book.verbs
    standing_orders = {spec.name for spec in verbs if spec.anytime and not spec.rolls}
    for line in script.splitlines():
        words = split_line(line)
        if words and keyword(words.verb) not in standing_orders and (words.actor or keyword(words.verb) == "autoplay"):
            break
        previous, verb = verb, keyword(words.verb) if words else ""
        if words and (verb, *words.values[:1]) == ("expect", "refused") and previous not in ("", "ask", "expect"):
            kept.pop()
        kept += [line] * (verb not in ("seed", "ask", "expect"))
    return re.sub(r"(\n#.*|\n)*\Z", "\n", "\n".join(kept), count=1)


def start(call: Call) -> dict[str, Any]:
    body = call.fields(script=str, example=str)
    text = _setup_of(examples.find(body["example"])[1]) if body["example"] else body["script"] or ""
    return {"findings": call.table.start(text)}


def creatures(call: Call) -> dict[str, Any]:
    """Those that `like=` can copy whose names hold the words, and the fields for building a character."""
    with call.table.turn(call.holder) as encounter:
        look = encounter.look()
    stock = (name for game in look.stack.games.values() for name in game.ability_rules.creatures())
    names = dict.fromkeys((*(each.name for each in look.world.home.all(Template).values()), *stock))
    words = fold(call.query.get("words", ""))
    found = sorted(
        (each for each in names if words in fold(each)), key=lambda each: (not fold(each).startswith(words), each)
    )
    return {"names": found[:_MOST_FOUND], "picks": [each._asdict() for each in _picks(look)]}


def _picks(look: Look) -> Iterator[Pick]:
    own = [each for ruleset in look.stack.book.used for build in ruleset.hooks.builds for each in build(look)]
    games = look.stack.games.values()
    lines = (line for game in games for line in game.sheet("actor").values() if line.is_stat and game.contest)
    usual = (Pick(each.name, cards.in_words(each.name), each.field.kind.choices) for each in lines)
    yield from own or list(usual)[:_MOST_PICKS]


def trial(call: Call) -> dict[str, Any]:
    """What a line that adds someone, or a file that was uploaded, would come to. Nothing is recorded."""
    body = call.fields(line=str, file=str, more=str, like=str, count=int)
    with call.table.turn(call.holder) as encounter:
        copy = encounter.fork()
        if body["file"] and body["file"] not in call.table.uploaded():
            raise InputError("there is no such upload")
        verb = _verb_for(call.table.uploads / body["file"]) if body["file"] else ""
        if body["file"] and not verb:
            return _findings_in(call.table.uploads / body["file"], copy)
        line = f"{verb} {quote(body['file'])} {body['more'] or ''}".strip() if verb else body["line"] or ""
        if body["like"]:
            line = "\n".join(_lines_that_add(copy.look(), body["like"], body["count"] or 1, body["more"] or ""))
        before, told = set(copy.look().world.names("actor")), copy.post(line)
    if refused := next((each.refused for each in told if isinstance(each, Record) and each.refused), None):
        raise InputError(refused.text)
    look = copy.look()
    facts = (fact for each in told if isinstance(each, Record) for fact in each.events if fact.name != "actor-added")
    remarks = [each.text for each in told if not isinstance(each, Record)]
    added = [
        {"name": each, **cards.described(look, each, ())} for each in look.world.names("actor") if each not in before
    ]
    said = [fact.text for fact in facts if fact.text and (not added or fact.name in ("not-automated", "choice-unmade"))]
    return {"line": line, "verb": verb, "told": [*map(printable, (*remarks, *said))], "added": added[:_MOST_FOUND]}


def _lines_that_add(look: Look, like: str, how_many: int, more: str) -> Iterator[str]:
    """They are numbered on from any that are there already."""
    names = (name for number in count(1) if not look.world.home.named(name := f"{like} {number}"))
    return (f"core.add {quote(name)} like={quote(like)} {more}" for name in islice(names, min(how_many, _MOST_FOUND)))


def _verb_for(file: Path) -> str:
    """Nothing, for a chat."""
    suffix = file.suffix.lower().removeprefix(".")
    if suffix != "json":
        return next((verb for verb, suffixes in _VERB_FOR.items() if suffix in suffixes.split()), "")
    content = file.read_bytes()
    marks = (("bestiary", b'"hit_points"'), ("map", b'"line_of_sight"'), ("", b'"messages"'))
    return next((verb for verb, mark in marks if mark in content), "roster")


def _findings_in(file: Path, game: Encounter) -> dict[str, Any]:
    hooks = hooks_for(game.look().stack.book.used)
    chat = read_chat(file, hooks)
    findings = draft_of(chat, (), game, hooks, trusts_posts=False).findings
    verdict = f"{len(findings)} things are not borne out." if findings else "Every roll that was placed is borne out."
    return {
        "told": [f"Read {len(chat.posts)} posts as {chat.format}. {verdict}", *map(printable, findings)],
        "added": [],
    }


def upload(call: Call) -> dict[str, Any]:
    call.table.upload(call.query["name"], call.body)
    return {"files": call.table.uploaded()}
