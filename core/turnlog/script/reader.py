"""Reading a whole script, and listing every faulty line."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import attrs

from turnlog import limits
from turnlog.catalog import Catalog, Plugin
from turnlog.errors import InputError, NotAllowedError, RulesetError, ScriptError
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.files import tables_in
from turnlog.rules.abilities.model import roll_name
from turnlog.rules.abilities.packs import names_to_give
from turnlog.rules.abilities.verbs import OfferAbilities
from turnlog.rules.counters import SetCounter
from turnlog.rules.roster import Add
from turnlog.rules.templates import MakeTemplate
from turnlog.schema.extras import NO_EXTRAS
from turnlog.schema.kinds import Whole
from turnlog.schema.literals import decode, unquote, write
from turnlog.schema.names import keyword, unknown
from turnlog.script.directives import DIRECTIVE_SPECS, Include, ReadRoster, directive_in
from turnlog.script.enrolment import roster_steps
from turnlog.script.expectations import Expectation, read_expectation
from turnlog.script.locating import locate
from turnlog.script.steps import Counted, Step, read_step
from turnlog.script.words import Words, split_line
from turnlog.state.characters import sheet_key
from turnlog.state.world import World

# Only a shortcut: an odder blank line or a longer comment is left to split_line.
_FILLED = re.compile(r"^(?![ \t]{0,200}(?:#.{0,2000})?$).+", re.MULTILINE)


@attrs.frozen
class Script:
    """A script with no faulty lines, ready to play."""

    name: str
    stack: Stack
    seed: int | None
    steps: tuple[Step, ...]

    @classmethod
    def read(cls, path: str | PathLike[str], *, plugins: Iterable[Plugin] = ()) -> "Script":
        return cls.parse(read_text(path), name=str(path), folder=Path(path).parent, plugins=plugins)

    @classmethod
    def parse(
        cls,
        text: str,
        *,
        name: str = "script",
        folder: str | PathLike[str] = ".",
        plugins: Iterable[Plugin] = (),
        options: Mapping[str, Any] | None = None,
    ) -> "Script":
        """`folder` is where files that it names are found. `options` override those on its `use` lines."""
        reader = _Reader(Catalog(plugins), options or {})
        reader.take(text, _Source(name, Path(folder)))
        reader.finish()
        return cls(name, reader.stack, reader.seed, tuple(reader.steps))


def read_into(stack: Stack, world: World, words: Words) -> list[Step]:
    """The steps of one line that is typed into a game in progress, which may name a file of many."""
    if not directive_in(stack, words):
        return [read_step(stack, 0, words, Path(), Counted(world))]
    reader = _Reader(Catalog(), {}, stack, Counted(world))
    reader.line(_Source("", Path()), 0, words)
    reader.finish()
    return reader.steps


def checked_seed(seed: object) -> int:
    whole: int = Whole(None, None).read(seed if isinstance(seed, str) else write(seed))
    return whole


def read_text(path: str | PathLike[str]) -> str:
    try:
        with open(path, "rb") as file:
            return read_stream(file, str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_stream(file: BinaryIO, name: str) -> str:
    content = file.read(limits.SCRIPT_BYTES + 1)
    if len(content) > limits.SCRIPT_BYTES:
        raise InputError(f"{name}: this script is past the limit of {limits.SCRIPT_BYTES // 10**6} MB")
    if content.startswith(b"turnlog event log"):
        raise InputError(f"{name}:1: this is a log, not a script; read it with: turnlog show {name}")
    try:
        text = decode(content)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: this is not UTF-8 text; save the script as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}:{line}: this is not UTF-8 text (it holds zero bytes); save the script as UTF-8")
    return text


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank or a comment, with its number."""
    for line_break in ("\r\n", "\r", "\u2028", "\u2029", "\x85"):
        text = text.replace(line_break, "\n")
    number, read_to = 1, 0
    for line in _FILLED.finditer(text):
        number, read_to = number + text.count("\n", read_to, line.start()), line.end()
        yield number, line[0]


class _Source(NamedTuple):
    name: str
    folder: Path
    included_by: tuple[Path, ...] = ()
    """The files that lead to it, itself last."""


class _Reader:
    """It takes `use`, `seed` and `include` as they come, and reads the other lines once the rulesets are all known."""

    def __init__(
        self, catalog: Catalog, overrides: Mapping[str, Any], playing: Stack | None = None, counted: Container[str] = ()
    ) -> None:
        self.catalog, self.overrides, self.playing, self._counted_in_play = catalog, overrides, playing, counted
        self.rulesets: list[Ruleset] = list(playing.book.used) if playing else []
        self.options: dict[str, Any] = {}
        self.stack = playing or catalog.stack([], {})
        self.seed: int | None = None
        self.lines: list[tuple[int, _Source, int, Words]] = []
        self.steps: list[Step] = []
        self.problems: list[tuple[int, str]] = []
        self.counted: set[str] = set()
        self.acted = self.asked = self.ruleset_missing = False
        self.just_asked: str | None = None
        self._place = self._included = 0

    def __contains__(self, name: object) -> bool:
        """Whether a counter or a note of this name has been met, or is one that a game may give."""
        if name in self.counted or name in self._counted_in_play:
            return True
        given = map(sheet_key, names_to_give(self.stack))
        return not self.stack.sheet("actor").find(str(name)) and str(name).removesuffix("-uses") in given

    def take(self, text: str, source: _Source) -> None:
        for number, line in _filled_lines(text):
            self._place += 1
            with self._noting_faults(self._place, source, number):
                if words := split_line(line):
                    self.line(source, number, words)

    def line(self, source: _Source, number: int, words: Words) -> None:
        verb = keyword(words.verb) if words.actor is None else ""
        if verb == "use":
            self._use(words, bool(source.included_by))
        elif verb == "seed":
            self._seed(words)
        elif directive_in(self.stack, words) is DIRECTIVE_SPECS["include"]:
            self._include(source, words)
        else:
            self.lines.append((self._place, source, number, words))

    def finish(self) -> None:
        # Without the ruleset every line would look wrong, and bury the one that is.
        if not self.ruleset_missing:
            self.stack = self.playing or self.catalog.stack(self.rulesets, self.options | dict(self.overrides))
            for place, source, number, words in self.lines:
                with self._noting_faults(place, source, number):
                    steps = self._steps(number, words, source.folder)
                    self.steps += (
                        [attrs.evolve(each, file=source.name) for each in steps] if source.included_by else steps
                    )
        if self.problems:
            raise ScriptError(*(problem for _, problem in sorted(self.problems)))

    @contextmanager
    def _noting_faults(self, place: int, source: _Source, number: int) -> Iterator[None]:
        try:
            yield
        except (InputError, RulesetError) as error:
            if isinstance(error, NotAllowedError):
                raise
            self.problems.append((place, f"{source.name}:{number}: {error}" if source.name else str(error)))

    def _include(self, source: _Source, words: Words) -> None:
        directive = read_step(self.stack, 0, words, source.folder).what
        assert isinstance(directive, Include)
        path = locate(source.folder, directive.file)
        chain = source.included_by or (Path(source.name).resolve(),)
        if path.resolve() in chain:
            raise InputError(f"{directive.file} includes itself, by way of {' and '.join(each.name for each in chain)}")
        self._included += 1
        if len(chain) > limits.NESTING or self._included > limits.INCLUDES:
            raise InputError(f"includes are past the limit of {limits.INCLUDES:,} files, {limits.NESTING} deep")
        if not path.is_file():
            raise InputError(f"{directive.file}: there is no such file")
        self.take(read_text(path), _Source(str(path), path.parent, (*chain, path.resolve())))

    def _steps(self, number: int, words: Words, folder: Path) -> list[Step]:
        verb = keyword(words.verb) if words.actor is None else ""
        if verb == "expect":
            return [Step.read(self.stack, number, lambda game: (self._expectation(game, words), NO_EXTRAS))]
        if verb == "ask":
            self.asked, self.just_asked = True, keyword(words.values[0]).rpartition(".")[2] if words.values else None
        else:
            self.acted, self.just_asked = True, None
        steps = [read_step(self.stack, number, words, folder, self)]
        if isinstance(steps[0].what, ReadRoster):
            steps = roster_steps(self.stack, number, steps[0].what, folder)
        for what in (step.what for step in steps):
            names = [*what.counters, *what.notes] if isinstance(what, Add | MakeTemplate) else []
            self.counted.update(map(sheet_key, [what.name] if isinstance(what, SetCounter) else names))
            if isinstance(what, OfferAbilities) and what.text:
                for name in tables_in(what.text):
                    self.counted.update((f"dice.{roll_name(name)}", sheet_key(name)))
        return steps

    def _expectation(self, stack: Stack, words: Words) -> Expectation:
        expectation = read_expectation(stack, words, self.just_asked, self)
        if expectation.of_answer and not self.asked:
            raise InputError(f'"expect {expectation.name}" checks an answer, so "ask {expectation.name}" comes first')
        if not expectation.of_answer and not self.acted and not (expectation.name == "refused" and self.asked):
            raise InputError("there is no action yet for this expect to check")
        return expectation

    def _use(self, words: Words, included: bool) -> None:
        # A file of characters can say which game they are for, and still be included by a script that uses it.
        if (
            included
            and not words.fields
            and [keyword(unquote(each)) for each in words.values] in ([each.name] for each in self.rulesets)
        ):
            return
        if self.playing:
            raise InputError("this game's rulesets are already chosen")
        if any(each.actor or keyword(each.verb) not in ("ask", "expect") for *_, each in self.lines):
            raise InputError("use comes before any action")
        missing, self.ruleset_missing = self.ruleset_missing, True
        if len(words.values) != 1:
            raise InputError(f"use names one ruleset, with its options: {', '.join(self.catalog.names())}")
        ruleset = self.catalog.load(unquote(words.values[0]))
        if missing:
            return
        self.ruleset_missing = ruleset not in self.rulesets
        self.stack = self.catalog.stack([*self.rulesets, ruleset], self.options)
        self.rulesets.append(ruleset)
        self.ruleset_missing = False
        fields = ruleset.option_shape.by_name if ruleset.option_shape else {}
        for typed, raw in words.fields:
            if keyword(typed) not in fields:
                raise InputError(f"{ruleset.name} has an {unknown('option', typed, fields)}")
            option = f"{ruleset.name}.{keyword(typed)}"
            if option in self.options:
                raise InputError(f"{keyword(typed)}= is given twice")
            self.options[option] = fields[keyword(typed)].read(raw)

    def _seed(self, words: Words) -> None:
        if len(words.values) != 1 or words.fields:
            raise InputError("seed is written: seed N")
        if self.seed is not None or self.playing:
            raise InputError("the script already has a seed")
        self.seed = checked_seed(words.values[0])
