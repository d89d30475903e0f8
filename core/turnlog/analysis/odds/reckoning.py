"""The odds of some lines, or of a recorded action."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from turnlog.analysis.odds.counting import Count
from turnlog.analysis.odds.measures import Asked, Happening, Measure, own_of
from turnlog.analysis.odds.report import LEFT_OUT, NOTHING_COMES, Odds, Spread
from turnlog.analysis.odds.trial import Played, Trial
from turnlog.dice.matters import TooManyOutcomes
from turnlog.dice.sources import PairedDice
from turnlog.errors import InputError, PluginError
from turnlog.kernel.guesses import partly_unknown, with_other_numbers
from turnlog.kernel.look import Look
from turnlog.kernel.vocabulary import Holding
from turnlog.log.record import Record
from turnlog.log.upcast import restore_action
from turnlog.rules.rulings import Rewind
from turnlog.schema.data import Action, Event, plain
from turnlog.script.actions import read_action
from turnlog.script.steps import Counted, Step
from turnlog.script.words import one_line
from turnlog.session.game import Game
from turnlog.state.rows import latest
from turnlog.state.world import World
from turnlog.visibility.audience import Viewer
from turnlog.visibility.views import look_as

_FARTHEST_RESUMED = 500


def odds_of_lines(look: Look, lines: Sequence[str], of: Sequence[str], runs: int, **limits: int) -> Odds:
    if not lines:
        raise InputError('odds needs a line, as in "Archer: attack Brute", or a record\'s number')

    def read(line: str) -> Step:
        words = one_line(line)
        return Step.read(look.stack, 0, lambda game: read_action(game, words, Path(), Counted(look.world)))

    return reckon(look, [*map(read, lines)], "; then ".join(lines), of, runs, **limits)[0]


def odds_of_record(game: Game, n: int, viewer: Viewer | None, of: Sequence[str], runs: int) -> Odds:
    """The odds as they stood before the record, with any dice that were reported for it thrown afresh."""
    records = _until_played_out(game, game.log.record(n, viewer))
    if not records[0].declaration_seen or records[0].refused:
        cause = "was refused, so nothing was rolled for it" if records[0].refused else "is not for you to see"
        raise InputError(f"record {n} {cause}")
    steps = [
        Step(0, restore_action(game.stack, each)[0], each.extras.without_dice().but(replays=None))
        for each in records
        # Whoever is awaited is taken to pass anyway, and on other dice there may be nothing to pass on.
        if each.declaration_seen and not each.refused and (each.n == n or each.action != "pass")
    ]
    before = look_as(game.stack, latest(_without_held_dice(game.replayer.world_at(n - 1))), viewer)
    odds, asked = reckon(before, steps, f"record {n}, {records[0].line}", of, runs)
    after = look_as(game.stack, latest(game.replayer.world_at(records[-1].n)), viewer)
    happened = [(fact.name, fact.fields) for each in records for fact in each.events]
    if viewer is None:
        happened = _happenings(after, (event for each in records for _, event, _ in game.replayer.events(each)))
    real = asked.read(happened, after)
    odds.actual = {name: real.get(each.measure, each.measure.otherwise) for name, each in odds.spreads.items()}
    odds.notes += [f"It plays out in record {records[-1].n}."] * (len(records) > 1)
    return odds


def reckon(
    look: Look, steps: Sequence[Step], about: str, of: Sequence[str], runs: int, **limits: int
) -> tuple[Odds, Asked]:
    if any(isinstance(step.what, Rewind) for step in steps):
        raise InputError("a rewind has no odds; ask at an earlier record instead")
    actors = [step.what.actor for step in (steps[0], steps[-1]) if isinstance(step.what, Action)]

    def work_out(supposed: Look) -> tuple[_Sums, int]:
        asked = Asked(supposed, of, actors)
        trial = Trial(supposed, steps)
        try:
            return _Sums(asked, Count(asked, **limits).over(trial)), 0
        except TooManyOutcomes:
            return _Sums(asked, ((trial(PairedDice(0, run)), Fraction(1, runs)) for run in range(runs))), runs

    try:
        sums, sampled = work_out(look)
        asked, spreads, private = sums.asked, sums.spreads(), partly_unknown(look, ["", *sums.named])
        others = [work_out(other)[0] for other in (with_other_numbers(look, private) if private else ())]
    except PluginError as error:
        if look.viewer is None:
            raise
        raise InputError(f"these odds cannot be worked out from what {look.viewer} knows; ask the GM") from error
    if sums.refused and sum(sums.refused.values()) == sums.whole and (len(steps) == 1 or not sums.values):
        raise InputError(f"it would be refused: {next(iter(sums.refused))}")
    notes = list(sums.notes)
    if look.viewer is not None:
        notes.append(f"This uses only what {look.viewer} knows.")
    supposed = [other.spreads() for other in others]
    known = {name: spread for name, spread in spreads.items() if all(each.get(name) == spread for each in supposed)}
    if known != spreads:
        notes.append(f"{LEFT_OUT}: those of {', '.join(name or 'the GM' for name in private)}.")
    if sums.stepped and not (sums.values or of) and any(getattr(step.what, "target", None) for step in steps):
        notes.insert(0, NOTHING_COMES)
    refusals = sums.refused.most_common(3) if all(other.refused == sums.refused for other in others) else []
    notes += [f"In {float(chance):.1%} of cases a line is refused: {why}" for why, chance in refusals]
    notes += [
        f'There can be several {event} events, and this is the first; choose one as in "{event}.FIELD target=NAME".'
        for event in sorted(asked.repeated)
    ]
    return Odds(about, known, sampled, 1 - sums.whole, notes), asked


class _Sums:
    def __init__(self, asked: Asked, trials: Iterable[tuple[Played, Fraction]]) -> None:
        self.asked, self.whole = asked, Fraction(0)
        self.values: dict[Measure, dict[Any, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
        self.refused: Counter[str] = Counter()
        self.notes: dict[str, None] = {}
        self.named: set[str] = set()
        self.stepped = False
        for played, chance in trials:
            happened = _happenings(played.look, played.events)
            self.whole += chance
            self.stepped |= played.stepped
            self.notes |= dict.fromkeys(played.notes)
            if asked.before.viewer:
                self.named |= {each for _, fields in happened for each in fields.values() if isinstance(each, str)}
            if played.refusal:
                self.refused[played.refusal.told] += chance  # type: ignore[assignment]
            for measure, value in asked.read(happened, played.look, played.rolled and not played.stepped).items():
                self.values[measure][tuple(value.items()) if isinstance(value, dict) else value] += chance

    def spreads(self) -> dict[str, Spread]:
        if self.asked.measures:
            measures = {
                typed: own_of(each) if own_of(each) in self.values else each
                for typed, each in self.asked.measures.items()
            }
        else:
            names = Counter(each.name for each in self.values)
            in_order = sorted(
                self.values, key=lambda each: (each.name.endswith(".falls"), each.name.endswith("damage"))
            )
            measures = {each.explicit if names[each.name] > 1 else each.name: each for each in in_order}
        return {name: self._spread(measure) for name, measure in measures.items()}

    def _spread(self, measure: Measure) -> Spread:
        chances = dict(self.values.get(measure, {}))
        if rest := self.whole - sum(chances.values()):
            chances[measure.otherwise] = chances.get(measure.otherwise, Fraction(0)) + rest
        return Spread(measure, chances)


class _Fields(Mapping[str, Any]):
    """An event's fields by their script names, made plain only as they are read."""

    def __init__(self, event: Event, attributes: Mapping[str, Any]) -> None:
        self._event, self._attributes = event, attributes

    def get(self, name: str, default: Any = None) -> Any:
        field = self._attributes.get(name)
        return plain(self._event.__dict__[field.attribute]) if field else default

    def __getitem__(self, name: str) -> Any:
        return plain(self._event.__dict__[self._attributes[name].attribute])

    def __iter__(self) -> Any:
        return iter(self._attributes)

    def __len__(self) -> int:
        return len(self._attributes)


def _happenings(look: Look, events: Iterable[Event]) -> list[Happening]:
    specs = ((look.stack.event_of[type(event)], event) for event in events)
    return [
        (spec.name, _Fields(event, spec.shape.by_name))
        for spec, event in specs
        if not (spec.quiet or (look.viewer and spec.gm_only))
    ]


def _until_played_out(game: Game, record: Record) -> list[Record]:
    """The record, and if its action goes on later, those up to the one that finishes it."""
    later = list(game.log.records(record.n + 1, record.n + _FARTHEST_RESUMED, record.viewer))
    unbroken = next((place for place, each in enumerate(later) if each.n in game.log.rewinds), len(later))
    last = max((place for place, each in enumerate(later[:unbroken], 1) if record.id in each.resumes), default=0)
    return [record, *later[:last]]


def _without_held_dice(world: World) -> World:
    for place in world.everywhere():
        for key, row in place.all(Holding).items():
            place.put(row.but(extras=row.extras.without_dice()), key)
    return world
