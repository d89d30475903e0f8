"""Dice expressions: `3d6+2`, `4d6kh3`, `1d6!`, `8d10>=7`, `2d6ro1`, `2d6[fire]`, `(1d8+3)/2`, `d%`, `4dF`."""

import re
from contextlib import suppress
from functools import lru_cache

import attrs

from turnlog import limits
from turnlog.dice.matters import Matters
from turnlog.dice.notation import ATOM, LABEL, Dialect, Reader
from turnlog.dice.sources import Faces
from turnlog.dice.terms import Chain, Constant, Throw
from turnlog.errors import InputError, LimitError
from turnlog.schema.names import fold, shorten

_CHANGES_THE_ROLL = re.compile(
    r"^(?:(?:plus|minus|times|x|adv|dis|k[hl]?|[a-z]{1,2}[<>]?\d+)\b|d\d)|\b\d*d\d+\b|[-+]\s*\d"
)


@attrs.frozen
class Expression:
    root: Chain
    readings: tuple[str, ...] = ()
    """How it was read, wherever Avrae and Roll20 would differ."""

    @property
    def dice(self) -> int:
        """How many it rolls before any explode or are rerolled."""
        return sum(pool.count for pool in self.root.pools())

    @property
    def modifier(self) -> int:
        """The plain numbers that it adds."""
        terms = zip(self.root.signs, self.root.terms, strict=True)
        return int(
            sum(-term.value if sign == "-" else term.value for sign, term in terms if isinstance(term, Constant))
        )

    def bounds(self) -> tuple[int, int]:
        low, high = self.root.bounds()
        return int(low), int(high)

    def roll(self, throw: Throw) -> tuple[int, str]:
        """The total and its working."""
        thrown = 0

        def counted(count: int, sides: int, matters: Matters) -> Faces:
            nonlocal thrown
            thrown += count
            if thrown > limits.DICE:
                raise OverflowError(thrown)
            return throw(count, sides, matters)

        total, working = self.root.roll(counted)
        rounded = ["the fraction is dropped, as in Avrae; Roll20 would keep it"] * (total.denominator != 1)
        return int(total), "; ".join([working, *self.readings, *rounded])


@lru_cache(maxsize=256)
def parse_expression(text: str, dialect: Dialect = "") -> Expression:
    """Raises InputError, which is a ValueError, for anything that is not a dice expression."""
    reader = Reader(text, dialect)
    expression = Expression(reader.whole(), tuple(reader.readings))
    if expression.dice > limits.DICE:
        raise LimitError(f"{shorten(text)} is past the limit of {limits.DICE:,} dice in one roll")
    return expression


def without_comment(text: str) -> str:
    """Words may follow an expression, as in Avrae, unless they look meant to change it."""
    for gap in re.finditer(r"\s+(?=#|[^\W\d_])", text):
        before, comment = text[: gap.start()], fold(text[gap.end() :])
        if before.count("[") == before.count("]") and not _CHANGES_THE_ROLL.search(comment):
            with suppress(InputError):
                parse_expression(before)
                return before
    return text


@lru_cache(maxsize=1024)
def typical_roll(text: str) -> float:
    """For a bot to weigh: the mean of plain dice, and the middle of their range if some are kept or rerolled."""
    return float(parse_expression(text).root.middle())


def most_of(text: str) -> int:
    """What it comes to if every die shows its best."""
    return parse_expression(text).bounds()[1]


def with_dice_doubled(text: str) -> str:
    """The expression with each die that adds to it rolled twice, as on a critical hit."""
    text = LABEL.sub("", text.lower())

    def doubled(atom: re.Match[str]) -> str:
        if atom["constant"] or _is_subtracted(text[: atom.start()]):
            return atom[0]
        if re.search("[kpd]|ra|[hl]", atom["operations"]):
            return f"({atom[0]}+{atom[0]})"
        return f"{2 * int(atom['count'] or 1)}{atom[0].removeprefix(atom['count'])}"

    return ATOM().sub(doubled, text)


def _is_subtracted(before: str) -> bool:
    minus_at_each_depth = [False]
    for sign in before:
        if sign == "(":
            minus_at_each_depth.append(False)
        elif sign == ")":
            minus_at_each_depth.pop()
        elif sign in "+-":
            minus_at_each_depth[-1] = sign == "-"
    return sum(minus_at_each_depth) % 2 == 1


def bare(text: str) -> str:
    """A spelling in which two ways of writing one formula are the same."""
    return re.sub(r"(?<![\da-z%])1(?=d)|\s", "", LABEL.sub("", fold(text)))
