"""Odds as numbers, as JSON and in words."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

import attrs

from turnlog.analysis.estimates import Estimate, wilson
from turnlog.analysis.odds.measures import Measure
from turnlog.schema.literals import write
from turnlog.text.prose import BLANK, Line, as_text

_MOST_BARS = 12
_MOST_IN_SHORT = 2
_BAR = 20
_LONGEST_FRACTION = 15

LEFT_OUT = "The GM has the odds that depend on private numbers, which are left out here"
NOTHING_COMES = "As things stand it comes to no hit, check or damage, however the dice fall."


class Spread(NamedTuple):
    """The chance of each value. None stands for there being no such event."""

    measure: Measure
    chances: dict[Any, Fraction]

    @property
    def is_numeric(self) -> bool:
        return any(map(_is_number, self.chances)) and all(each is None or _is_number(each) for each in self.chances)

    def in_order(self) -> list[tuple[Any, Fraction]]:
        if self.is_numeric:
            return sorted(self.chances.items(), key=lambda pair: (pair[0] is not None, pair[0] or 0))
        return sorted(self.chances.items(), key=lambda pair: (pair[0] is None, pair[0] is not True, -pair[1]))

    def at_least(self, value: Any) -> Fraction:
        return sum((p for each, p in self.chances.items() if each is not None and each >= value), Fraction(0))


@attrs.define
class Odds:
    """`odds["attacked.hit"]["yes"]` is a Fraction. Printing it gives the command's report."""

    about: str
    spreads: dict[str, Spread] = attrs.field(repr=False)
    runs: int
    """How many trials were sampled, or 0 if every way was counted."""
    left_out: Fraction
    """The chance that dice go on exploding for longer than they were followed."""
    notes: list[str]
    actual: dict[str, Any] | None = None
    """For a recorded action, what really happened."""

    @property
    def exact(self) -> bool:
        return not self.runs

    def __getitem__(self, name: str) -> dict[str, Fraction]:
        return {_word(value): chance for value, chance in self.spreads[name].in_order()}

    def __str__(self) -> str:
        return as_text(self.lines())

    def to_json(self) -> dict[str, Any]:
        odds = {name: self[name] for name in self.spreads}
        found: dict[str, Any] = {
            "exact": self.exact,
            "odds": {name: {value: str(p) for value, p in chances.items()} for name, chances in odds.items()},
        }
        if self.runs:
            found["runs"] = self.runs
            found["intervals"] = {
                name: {value: self._interval(p)._asdict() for value, p in chances.items()}
                for name, chances in odds.items()
            }
        if self.actual is not None:
            found["actual"] = {name: _word(value) for name, value in self.actual.items()}
            found["at_least"] = {
                name: str(self.spreads[name].at_least(value))
                for name, value in self.actual.items()
                if _is_number(value)
            }
        return found | {
            key: value for key, value in (("left_out", str(self.left_out or "")), ("notes", self.notes)) if value
        }

    def lines(self) -> Iterator[Line]:
        yield Line(f"The odds of {self.about}", "heading")
        if self.runs:
            yield Line(
                f"Estimated from {self.runs:,} trials, as there are too many ways to count. Ranges are 95% intervals.",
                "detail",
            )
        elif self.left_out:
            told = f"1 in {int(1 / self.left_out):,}"
            yield Line(f"Exact, but for a chance of {told} that dice go on exploding, which is left out.", "detail")
        else:
            yield Line("Exact: every way that the dice can fall was counted.", "detail")
        for name, spread in self.spreads.items():
            yield from (BLANK, *self._spread(name, spread))
            if self.actual is not None:
                yield Line(self._where_it_fell(spread, self.actual[name]), "good", 1)
        if not self.spreads and not any(note.startswith((NOTHING_COMES, LEFT_OUT)) for note in self.notes):
            yield from (BLANK, Line("It has no hit, check, damage or total. Ask about a field with --of EVENT.FIELD."))
        yield from (BLANK, *(Line(note, "detail") for note in self.notes)) if self.notes else ()

    def in_short(self) -> str:
        """One line for a player, such as "65% to hit, about 8 damage"."""
        parts: list[str] = []
        titled = [(each.measure.title, each) for each in self.spreads.values()]
        for title, spread in titled:
            chance = spread.chances.get(True, Fraction(0))
            percent = f"{min(max(round(chance * 100), 1), 99) if 0 < chance < 1 else int(chance * 100)}%"
            percent = f"about {round(chance * 20) * 5}%" if self.runs else percent
            if spread.measure.name.endswith(".hit"):
                parts.append(f"{percent} to hit")
            elif spread.measure.name.endswith(".success"):
                parts.append(f"{percent} that {title.partition(' (')[0]}")
            elif spread.measure.name.endswith(".falls") and chance:
                parts.append(f"{percent} that {title}")
        if harms := [each for title, each in titled if title.startswith("Damage to")]:
            dealt = sum(value * chance for each in harms for value, chance in each.chances.items() if _is_number(value))
            parts = [*parts[:_MOST_IN_SHORT], f"about {round(dealt)} damage{' in all' * (len(harms) > 1)}"]
        if any(note.startswith(LEFT_OUT) for note in self.notes):
            parts.append("only the GM knows the rest" if parts else "The odds depend on numbers that only the GM knows")
        return ", ".join(parts)

    def _spread(self, name: str, spread: Spread) -> Iterator[Line]:
        title = spread.measure.title if spread.measure.title not in ("", "own") else name
        if all(value is None or type(value) is bool for value in spread.chances) and set(spread.chances) != {None}:
            absent = spread.chances.get(None)
            never = f"; in {self._chance(absent)} it does not come to that" if absent else ""
            yield Line(f"{title}: {self._chance(spread.chances.get(True, Fraction(0)))}{never}", "line")
            return
        mean = sum(value * chance for value, chance in spread.chances.items() if _is_number(value))
        counted = ", counting none as 0" * (None in spread.chances)
        yield Line(f"{title}: {float(mean):.1f} on average{counted}" if spread.is_numeric else title, "line")
        bars = _bars(spread)
        tallest, width = max(bars.values()), max(map(len, bars))
        for label, chance in bars.items():
            bar = "█" * ceil(chance / tallest * _BAR)
            yield Line(f"{label:>{min(width, 30)}} {bar} {self._chance(chance, fraction=False)}", depth=1)

    def _where_it_fell(self, spread: Spread, value: Any) -> str:
        told = f"It came out {_word(value)}, a chance of {self._chance(spread.chances.get(value, Fraction(0)))}"
        if not _is_number(value):
            return f"{told}."
        return f"{told}; {_word(value)} or more comes up in {self._chance(spread.at_least(value), fraction=False)}."

    def _chance(self, chance: Fraction, fraction: bool = True) -> str:
        if self.runs:
            _, low, high = self._interval(chance)
            return f"about {float(chance):.1%} ({low:.1%} to {high:.1%})"
        percent = (
            "under 0.1%" if 0 < chance < 0.0005 else "over 99.9%" if 0.9995 < chance < 1 else f"{float(chance):.1%}"
        )
        is_short = fraction and chance.denominator > 1 and len(str(chance)) <= _LONGEST_FRACTION
        return f"{percent} ({chance})" if is_short else percent

    def _interval(self, chance: Fraction) -> Estimate:
        return wilson(int(chance * self.runs), self.runs)


def _bars(spread: Spread) -> dict[str, Fraction]:
    """Many numbers are gathered into ranges of equal width, and many other values into "the rest"."""
    pairs = spread.in_order()
    if len(pairs) <= _MOST_BARS + 1:
        return {_word(value): chance for value, chance in pairs}
    bars: dict[str, Fraction] = defaultdict(Fraction)
    if not spread.is_numeric:
        for place, (value, chance) in enumerate(pairs):
            bars[_word(value) if place < _MOST_BARS else "the rest"] += chance
        return bars
    numbers = [value for value, _ in pairs if value is not None]
    low, high = numbers[0] // 1, numbers[-1] // 1
    step = ceil((high - low + 1) / _MOST_BARS)
    for value, chance in pairs:
        start = 0 if value is None else low + (value - low) // step * step
        end = min(start + step - 1, high)
        bars["none" if value is None else f"{start} to {end}" if end > start else str(start)] += chance
    return bars


def _is_number(value: Any) -> bool:
    return type(value) in (int, Fraction)


def _word(value: Any) -> str:
    return value if isinstance(value, str) else write(value)
