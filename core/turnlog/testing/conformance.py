"""The conformance kit: one test that any ruleset can be given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from random import Random

from turnlog.catalog import Catalog, Plugin, listed
from turnlog.errors import InputError, PluginError, TurnlogError
from turnlog.registry.ruleset import Ruleset
from turnlog.script.directives import DEFAULT_CAP
from turnlog.script.reader import read_text
from turnlog.script.words import split_line
from turnlog.state.rows import Campaign
from turnlog.testing import elsewhere, leaks, library
from turnlog.testing.copies import Secret, copied_secret, secrets_of, with_open_sheets
from turnlog.testing.inventing import Inventor
from turnlog.testing.probing import probe, probed_setups
from turnlog.testing.random_play import play_at_random, play_with_bots
from turnlog.testing.reach import Reach
from turnlog.testing.report import Fault, Report
from turnlog.testing.seats import seat_faults
from turnlog.testing.trial import Found, Trial, digest
from turnlog.testing.twins import twin_leaks

SHRINKING_TRIES = 400
BOT_LINES_CHECKED = 150

_USUAL_CAST = ("add Red1 side=red", "add Red2 side=red", "add Blue1 side=blue", "add Blue2 side=blue")


def check_ruleset(
    ruleset: str | Ruleset,
    *,
    scripts: Iterable[str | PathLike[str]] = (),
    games: int = 8,
    seed: int = 0,
    plugins: Iterable[Plugin] = (),
) -> Report:
    """Plays `games` random games and some bots' games from each setup: `scripts`, or else the ruleset's own.

    Shorter games then try each of its verbs and questions with made-up values and loaded dice, under each option.
    Last, `games` more mix in arms, effects, counters, scenes, secrets, queues, rewinds and adopted what-ifs.
    """
    local = (*listed(plugins), *([ruleset] if isinstance(ruleset, Ruleset) else []))
    found = ruleset if isinstance(ruleset, Ruleset) else Catalog(local).load(ruleset)
    kit, setups = _Kit(Report(found.name), Reach(found)), []
    for setup in _setups(found, list(scripts), local):
        kit.check(setup, games, seed)
        setups.append(setup)
    kit.check_abilities(games, seed)
    kit.check_in_a_scene(seed)
    kit.check_together()
    kit.probe(setups, games, seed)
    kit.combine(setups, games, seed)
    kit.report.unreached = kit.reach.unreached
    return kit.report


def _setups(ruleset: Ruleset, scripts: Sequence[str | PathLike[str]], plugins: tuple[Plugin, ...]) -> Iterator[Trial]:
    texts = [(read_text(path), Path(path).parent) for path in scripts] or [(text, Path()) for text in ruleset.setups]
    if not texts and ruleset.needs_turns:
        raise InputError(f"{ruleset.name} is an add-on, so it needs a rules.setup() or --script that uses a base too")
    if not texts:
        bases = [*ruleset.needs, *(name.partition(".")[0] for name, _, _ in ruleset.amendments)]
        inherited = Catalog(plugins).load(bases[0]).setups[:1] if bases else []
        cast = [line for text in inherited for line in text.splitlines() if not line.startswith("use ")] or _USUAL_CAST
        texts = [("\n".join([*(f"use {name}" for name in dict.fromkeys([*bases, ruleset.name])), *cast]), Path())]
    for text, folder in texts:
        Trial(tuple(text.splitlines()), folder, plugins).script()
        lines = [(line, split_line(line)) for line in text.splitlines()]
        kept = [
            line
            for line, words in lines
            if words and (words.actor or words.verb.lower() not in ("seed", "ask", "expect"))
        ]
        yield Trial(tuple(kept), folder, plugins)


class _Kit:
    def __init__(self, report: Report, reach: Reach) -> None:
        self.report, self.reach = report, reach
        self.sound: list[Trial] = []
        self._first: Trial | None = None

    def check(self, setup: Trial, games: int, seed: int) -> None:
        self._first = self._first or setup
        hidden, unending = leaks.with_a_hidden_actor(setup), []
        for game in range(seed * games + 1, (seed + 1) * games + 1):
            seeded = _seeded(setup, game)
            trial, found = play_at_random(seeded, Random(game), self.reach)
            self._examine(trial, found, *([seat_faults] if game % 4 == 1 or games < 4 else []))
            for secret in () if found else secrets_of(self.reach.ruleset, seeded):
                self._look_for_copies(secret, trial, len(seeded.lines))
            if game % 2 or games == 1:
                if hidden:
                    self._examine(
                        *play_at_random(_seeded(hidden, game), Random(game), self.reach), leaks.hidden_name_leaks
                    )
                    self._compare_twins(_seeded(hidden, game), Random(game))
                trial, found, ended = play_with_bots(_seeded(setup, game), str(game), self.reach)
                shortened = trial if found else trial.with_lines(trial.lines[: len(setup.lines) + BOT_LINES_CHECKED])
                self._examine(shortened, found)
                unending.append(not ended)
        if not any(game.routine for game in setup.script().stack.games.values()):
            self._add(setup, ("ending", "no ruleset says who acts next: use toolkit.TurnOrder, or @rules.routine"))
        elif 2 * sum(unending) > len(unending):
            advice = "emit ActorOut when someone falls, and offer legal actions that lead there"
            message = f"played on by its bot, most games are not over after {DEFAULT_CAP:,} actions: {advice}"
            self._add(setup, ("ending", message))

    def check_abilities(self, games: int, seed: int) -> None:
        if self._first is None:
            return
        ruleset, setup = self.reach.ruleset, _seeded(self._first, seed)
        if fault := next(library.unreadable(ruleset, setup), None):
            self._add(*fault)
            return
        for given in library.with_abilities(ruleset, setup, games, Random(seed)):
            self._examine(*play_at_random(given, Random(seed), self.reach), seat_faults)

    def check_in_a_scene(self, seed: int) -> None:
        """The first setup again, as a scene whose actors then go on to a second."""
        if self.report.faults or not self._first or self._first.play().world.count(Campaign):
            return
        uses, lines = _opening(self._first), self._first.lines
        trial = _seeded(self._first.with_lines([*lines[:uses], "core.scene First", *lines[uses:]]), seed + 1)
        if len(trial.script().stack.games) > 1 or not trial.script().stack.contest:
            return
        trial, found = play_at_random(trial, Random(seed), self.reach, leaves_scenes=False)
        if not found:
            second = trial.with_lines([*trial.lines, "core.end-scene", "core.scene Second"])
            trial, found = play_at_random(second, Random(seed), self.reach)
        self._examine(trial, found)

    def probe(self, setups: Sequence[Trial], games: int, seed: int) -> None:
        inventor = Inventor(Random(seed))
        for setup in probed_setups(setups, self.reach, games):
            met = probe(_seeded(setup, seed), self.reach, inventor)
            if met and all(fault.check != met[1][0] for fault in self.report.faults):
                self._add(*_shrunk(*met, Trial.faults))

    def combine(self, setups: Sequence[Trial], games: int, seed: int) -> None:
        from turnlog.testing.combinations import play_combinations

        if not self.report.faults and (met := play_combinations([_seeded(each, seed) for each in setups], games, seed)):
            self._add(*met)

    def check_together(self) -> None:
        if not self.sound:
            self.report.skipped["process"] = "no game got far enough"
            return
        for trial, found in leaks.secret_result_leaks(self.sound):
            self._add(trial, found)
        if not elsewhere.can_travel(self.sound[0].plugins):
            self.report.skipped["process"] = "the ruleset is not at the top level of a module"
        elif odd := self._differing_elsewhere(self.sound):
            prefixes = [odd.with_lines(odd.lines[:end]) for end in range(_opening(odd) + 1, len(odd.lines) + 1)]
            message = "another process gives another log or state: something depends on a set's order, or on a global"
            self._add(self._differing_elsewhere(prefixes) or odd, ("process", message))

    def _look_for_copies(self, secret: Secret, played: Trial, setup_lines: int) -> None:
        def examine(trial: Trial) -> Iterator[Found]:
            return (copied[1] for copied in [copied_secret(secret, trial)] if copied)

        for trial in (played, with_open_sheets(played)):
            if all(fault.check != "secrets" for fault in self.report.faults) and (found := next(examine(trial), None)):
                shortest, _ = _shrunk(trial, found, examine, setup_lines)
                self._add(*(copied_secret(secret, shortest) or (shortest, found)))

    def _compare_twins(self, trial: Trial, random: Random) -> None:
        # Any exception is the other checks' to find and shrink.
        with suppress(PluginError, InputError):
            for shown, found in twin_leaks(trial, random):
                self._add(shown, found)

    def _differing_elsewhere(self, trials: list[Trial]) -> Trial | None:
        here = [digest(trial.play()) for trial in trials]
        try:
            there = [elsewhere.digests_elsewhere(trials, hash_seed) for hash_seed in elsewhere.HASH_SEEDS]
        except PluginError as error:
            self._add(trials[0], ("process", str(error)))
            return None
        return next(
            (trial for trial, *digests in zip(trials, here, *there, strict=True) if len(set(digests)) > 1), None
        )

    def _examine(self, trial: Trial, met: Found | None, *more: Callable[[Trial], Iterator[Found]]) -> None:
        self.report.games += 1
        clean = met is None
        for examine in (Trial.faults, *more):
            try:
                faults = dict(reversed(list(examine(trial))))
            except (InputError, PluginError):
                faults, clean = {}, False
            for check, message in faults.items():
                clean = False
                if all(fault.check != check for fault in self.report.faults):
                    self._add(*_shrunk(trial, (check, message), examine))
        if met:
            self._add(trial, met)
        if clean:
            self.sound.append(trial)

    def _add(self, trial: Trial, found: Found) -> None:
        if all(fault.check != found[0] for fault in self.report.faults):
            self.report.faults.append(Fault(*found, trial.text))


def _opening(trial: Trial) -> int:
    """How many lines the `use` and `seed` directives take."""
    return sum(line.split()[0].lower() in ("use", "seed") for line in trial.lines)


def _seeded(setup: Trial, seed: int) -> Trial:
    uses = _opening(setup)
    return setup.with_lines([*setup.lines[:uses], f"seed {seed}", *setup.lines[uses:]])


def _shrunk(
    trial: Trial, found: Found, examine: Callable[[Trial], Iterator[Found]], keep: int = 0
) -> tuple[Trial, Found]:
    """Drops ever smaller runs of lines, from the end, for as long as the same check fails. It keeps the first few."""
    keep, size, tries = keep or _opening(trial), len(trial.lines) // 2, 0
    while size and tries < SHRINKING_TRIES:
        length = len(trial.lines)
        for end in range(length, keep, -size):
            tries += 1
            shorter = trial.with_lines([*trial.lines[: max(end - size, keep)], *trial.lines[end:]])
            try:
                again = next((each for each in examine(shorter) if each[0] == found[0]), None)
            except TurnlogError:
                again = None
            if again:
                trial, found = shorter, again
        size = size // 2 if size > 1 or len(trial.lines) == length else 1
    return trial, found
