"""A chat as a script. Each line is played as it is written, so the draft is known to play."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Any

import attrs

from turnlog.chat.labels import is_a_roll
from turnlog.chat.reading import with_damage_joined
from turnlog.chat.scribe import STAND_IN, Attempt, Scribe, dice_of, named_within, pasted, sides_of
from turnlog.dice.pasted import read_post
from turnlog.encounter import Encounter
from turnlog.errors import InputError
from turnlog.log.record import Record
from turnlog.registry.readers import Chat, ChatPost, PostedRoll
from turnlog.schema.literals import quote, write
from turnlog.schema.names import fold, shorten
from turnlog.session.lines import line_of

_LONGEST_COMMENT = 300
_MOST_STEPS_BETWEEN_POSTS = 100
_OF_THE_CHAT = ("core.name", "core.arm", "core.ability")
"""A refusal under one of these means that the post has not been understood."""


@attrs.define
class Draft:
    lines: list[str]
    counts: Counter[str] = attrs.Factory(Counter)
    """Rolls by the verb that they were placed in, with "roll" for the rest, and "unread" for those in comments."""
    findings: list[str] = attrs.Factory(list)


def draft_of(chat: Chat, head: Sequence[str], game: Encounter, hooks: Any, trusts_posts: bool) -> Draft:
    """`game` is what the lines of `head` come to."""
    names = [each.name for each in game.look().stack.book.used]
    writer = _Writer(Draft([*head]), game, (hooks.turnlog_scribe(rulesets=names) or Scribe)(trusts_posts))
    posts = with_damage_joined([writer.scribe.understood(writer.readable(post)) for post in chat.posts])
    if trusts_posts:
        writer.add_the_cast(posts)
    for post in posts:
        writer.write(post)
    writer.close_windows()
    return writer.draft


@attrs.define
class _Writer:
    draft: Draft
    game: Encounter
    scribe: Scribe

    def readable(self, post: ChatPost) -> ChatPost:
        rolls = tuple(each for each in post.rolls if is_a_roll(each.text))
        unread = [each.text for each in post.rolls if each not in rolls]
        self.draft.counts["unread"] += len(unread)
        self.draft.findings += [f"{_source(post)}: {_why_unread(each)}." for each in unread]
        return post._replace(rolls=rolls, text="\n".join((*unread, post.text)))

    def add_the_cast(self, posts: Sequence[ChatPost]) -> None:
        self._comment("All that follows about these actors is only what their posts imply.")
        for actor, side in sides_of(posts).items():
            for line in self.scribe.implied(actor, side, posts):
                if (record := self._tried(line)) and not record.refused:
                    self._play(line)

    def write(self, post: ChatPost) -> None:
        self.draft.lines.append("")
        self._comment(f"{_source(post)}: {post.text}")
        post = self._with_known_names(post)
        left, why = list(post.rolls), ""
        if self.game.world.named(post.actor):
            if any(each.purpose == "attack" and not each.target for each in post.rolls):
                self._add_the_stand_in()
            for attempt in self.scribe.attempts(self.game.look(), post):
                if all(any(each is one for one in left) for each in attempt.rolls):
                    fault = self._place(post, attempt)
                    why = why or fault
                    left = [one for one in left if fault or all(each is not one for each in attempt.rolls)]
        elif any(each.purpose for each in left):
            why = f'no one in the game is named "{shorten(post.actor)}"'
        if why and not self.scribe.trusts_posts and any(each.purpose for each in left):
            self.draft.findings.append(f"{_source(post)}: It could not be checked: {why}.")
        for roll in left:
            note = ": ".join(filter(None, (_source(post), " ".join(filter(None, (roll.label, roll.purpose))), why)))
            line = f"core.roll {quote(dice_of(roll).formula)} {pasted(roll)} note={quote(_one_line(note))}"
            if (record := self._tried(line)) and not record.refused:
                self._play(line.removeprefix("core.") if "roll" not in self._own_verbs() else line, post)
                self.draft.counts["roll"] += 1
            else:
                self._comment(roll.text)
                self.draft.findings.append(f'{_source(post)}: "{_one_line(roll.text)}" could not be played.')
                self.draft.counts["unread"] += 1

    def _own_verbs(self) -> list[str]:
        return [name for name, spec in self.game.look().stack.verbs.items() if spec.owner != "core"]

    def _place(self, post: ChatPost, attempt: Attempt) -> str:
        """Why it cannot be, if it cannot."""
        steps, line = list[str](), attempt.line
        trial = self.game.fork()
        for _ in range(_MOST_STEPS_BETWEEN_POSTS):
            try:
                record = trial.fork().declare(line)
            except InputError as error:
                return str(error)
            if not record.refused:
                break
            if record.refused.rule in _OF_THE_CHAT or (self.scribe.trusts_posts and record.refused.rule == "core.dice"):
                return record.refused.text
            if record.refused.rule in self.scribe.rules_of_position and "waive=" not in line:
                line += (
                    f' waive={",".join(self.scribe.rules_of_position)} reason="a chat does not say where anyone stood"'
                )
            elif (step := _step_toward(trial, record)) and not trial.declare(step).refused:
                steps.append(step)
            else:
                break
        for words in attempt.might_add if _faults(record) else ():
            with suppress(InputError):
                if _faults(other := trial.fork().declare(f"{line} {words}")) < _faults(record):
                    line, record = f"{line} {words}", other
                    break
        if record.refused and self.scribe.trusts_posts:
            return record.refused.text
        for step in steps:
            self._play(step)
        claims = list(dict.fromkeys(_claims_not_borne_out(record, attempt.rolls)))
        self.draft.findings += [f"{_source(post)}: {each}" for each in claims]
        self._play(f"{line} note={quote(_one_line('. '.join((_source(post), *claims))))}", post)
        self.draft.counts[record.action or ""] += len(attempt.rolls)
        return ""

    def close_windows(self) -> None:
        while self.game.look().open_window_row() and (upcoming := self.game.next()) and upcoming.then:
            self._play(f"{write(upcoming.actors[0])}: pass")

    def _add_the_stand_in(self) -> None:
        if not self.game.world.named(STAND_IN):
            self._comment(f"{STAND_IN} stands in for targets that the posts do not name.")
            self._play(f"add {STAND_IN} {self.scribe.stand_in_fields}".strip())

    def _with_known_names(self, post: ChatPost) -> ChatPost:
        actors = self.game.look().world.names("actor")

        def known(name: str) -> str:
            """Or the one actor with whom it shares its first word, as a player's short name does."""
            alike = [each for each in actors if fold(each).split()[:1] == fold(name).split()[:1]]
            is_short = len(alike) == 1 and min(len(name.split()), len(alike[0].split())) == 1
            return self.game.world.named(name) or (alike[0] if is_short else name)

        rolls = tuple(each._replace(target=known(each.target)) for each in post.rolls)
        # A GM posts for the monsters, and names them in the labels.
        labels = (each.label for each in rolls if each.purpose and not self.game.world.named(known(post.actor)))
        actor = next((name for each in labels if (name := named_within(each, actors))), known(post.actor))
        return post._replace(actor=actor, targets=tuple(map(known, post.targets)), rolls=rolls)

    def _tried(self, line: str) -> Record | None:
        with suppress(InputError):
            return self.game.fork().declare(line)
        return None

    def _play(self, line: str, post: ChatPost | None = None) -> None:
        record = self.game.declare(line)
        self.draft.lines += [line, *(["expect refused"] if record.refused else [])]
        told = [fact.text for fact in record.events if fact.name in ("paste-differs", "paste-miscounted")]
        told += [f"The rules refuse it: {record.refused.text}."] if record.refused else []
        self.draft.findings += [f"{_source(post)}: {each}" if post else each for each in told]

    def _comment(self, text: str) -> None:
        self.draft.lines.append(f"# {_one_line(text.replace(chr(10), ' / '))}")


def _faults(record: Record) -> float:
    return inf if record.refused else sum(fact.name == "paste-differs" for fact in record.events)


def _why_unread(text: str) -> str:
    try:
        read_post(text)
    except InputError as error:
        return str(error).partition("; report its")[0]
    return f'"{_one_line(text)}" has no result'


def _step_toward(game: Encounter, refused: Record) -> str | None:
    """A chat leaves out the passes and the ends of turns between its rolls."""
    upcoming, look = game.next(), game.look()
    if upcoming is None or upcoming.then is None:
        return None
    is_anothers_turn = upcoming.actors and refused.actor not in upcoming.actors and look.in_play(refused.actor or "")
    if look.open_window_row() or (is_anothers_turn and refused.refused and refused.refused.rule != "core.dice"):
        return line_of(game._game, upcoming.then)
    return None


def _claims_not_borne_out(record: Record, rolls: Sequence[PostedRoll]) -> Iterator[str]:
    outcomes = (fact.fields for fact in record.events if {"hit", "success"} & fact.fields.keys())
    stated = (each for each in rolls if each.purpose in ("attack", "save"))
    for roll, outcome in zip(stated, outcomes, strict=False):
        words = ("a miss", "a hit") if "hit" in outcome else ("a failure", "a success")
        ruled = outcome.get("hit", outcome.get("success"))
        if roll.succeeds is not None and ruled is not None and ruled != roll.succeeds:
            whose = f"{roll.target}'s save" if roll.purpose == "save" and roll.target else "It"
            yield f"{whose} was posted as {words[roll.succeeds]}, and is {words[ruled]}."
        if roll.dc is not None and outcome.get("dc") not in (None, roll.dc):
            yield f"The DC was posted as {roll.dc}, and is {outcome['dc']}."


def _source(post: ChatPost) -> str:
    poster = f"{post.actor}, by {post.poster}" if post.poster and post.actor not in ("", post.poster) else post.poster
    return _one_line(", ".join(filter(None, (poster or post.actor, post.time))) or "A post")


def _one_line(text: str) -> str:
    text = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return text if len(text) <= _LONGEST_COMMENT else f"{text[:_LONGEST_COMMENT]}…"
