"""Reading dice expressions: `3d6+2`, `4d6kh3`, `1d6!`, `8d10>=7`, `2d6ro1`, `2d6[fire]`, `(1d8+3)/2`, `d%`, `4dF`."""

import re
from functools import lru_cache

import attrs

from turnlog import limits
from turnlog.caching import pattern
from turnlog.dice.matters import Matters
from turnlog.dice.sources import Faces
from turnlog.dice.terms import TESTS, Chain, Constant, Pool, Term, Throw
from turnlog.errors import InputError, LimitError
from turnlog.schema.literals import read_number
from turnlog.schema.names import fold, shorten

POOL = r"""(?P<count>[0-9]*) d (?P<sides>[0-9]+|%|f)
    (?: (?P<reroll>rr|ro|r) (?P<when><=|>=|<|>|=)? (?P<face>[0-9]+) )?
    (?P<explode> ! | e(?P=sides) )?
    (?: (?P<keep>kh|kl|k) (?P<kept>[0-9]*) | (?P<drop>dl|dh|pl|ph|d) (?P<dropped>[0-9]+) )?
    (?: (?P<test>>=|<=|>|<) (?P<target>[0-9]+) )?"""
_ATOM = pattern(rf"{POOL} | (?P<constant>[0-9]+)", re.VERBOSE)
_LABEL = re.compile(r"\[[^\[\]]*\]")
_MOST_SIDES_TO_REROLL = 1_000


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
        return sum(-term.value if sign == "-" else term.value for sign, term in terms if isinstance(term, Constant))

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
def parse_expression(text: str) -> Expression:
    """Raises InputError, which is a ValueError, for anything that is not a dice expression."""
    reader = _Reader(text)
    expression = Expression(reader.sum(0), tuple(reader.readings))
    if reader.rest:
        raise reader.unreadable()
    if expression.dice > limits.DICE:
        raise LimitError(f"{shorten(text)} is past the limit of {limits.DICE:,} dice in one roll")
    return expression


@lru_cache(maxsize=1024)
def typical_roll(text: str) -> float:
    """For a bot to weigh: the mean of plain dice, and the middle of their range if some are kept or rerolled."""
    return float(parse_expression(text).root.middle())


def most_of(text: str) -> int:
    """What it comes to if every die shows its best."""
    return parse_expression(text).bounds()[1]


def with_dice_doubled(text: str) -> str:
    """The expression with each die that adds to it rolled twice, as on a critical hit."""
    text = _LABEL.sub("", text.lower())

    def doubled(atom: re.Match[str]) -> str:
        if atom["constant"] or _is_subtracted(text[: atom.start()]):
            return atom[0]
        if atom["keep"] or atom["drop"]:
            return f"({atom[0]}+{atom[0]})"
        return f"{2 * int(atom['count'] or 1)}{atom[0].removeprefix(atom['count'])}"

    return _ATOM().sub(doubled, text)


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


class _Reader:
    def __init__(self, text: str) -> None:
        spaced = _LABEL.sub(" ", fold(text)).replace("≥", ">=").replace("≤", "<=")
        self.text, self.rest = text, re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(spaced.split()))
        self.readings: list[str] = []

    def sum(self, depth: int) -> Chain:
        if depth > limits.NESTING:
            raise LimitError(f"{shorten(self.text)} has brackets past the limit of {limits.NESTING} deep")
        signs, terms = [self._sign("+-") or "+"], [self._product(depth)]
        while sign := self._sign("+-"):
            signs.append(sign)
            terms.append(self._product(depth))
        return Chain(tuple(signs), tuple(terms), bracketed=depth > 0)

    def unreadable(self) -> InputError:
        return InputError(f'"{shorten(self.text)}" is not a dice expression, such as 3d6+2, 4d6kh3, 1d6! or 8d10>=7')

    def _product(self, depth: int) -> Term:
        signs, terms = ["×"], [self._atom(depth)]
        while sign := self._sign("x*×/"):
            signs.append("/" if sign == "/" else "×")
            terms.append(self._atom(depth))
            low, high = terms[-1].bounds()
            if sign == "/" and low <= 0 <= high:
                raise InputError(f"{shorten(self.text)} could divide by zero")
            if len(terms) > limits.NESTING:
                raise LimitError(f"{shorten(self.text)} is past the limit of {limits.NESTING} factors")
        return Chain(tuple(signs), tuple(terms)) if terms[1:] else terms[0]

    def _atom(self, depth: int) -> Term:
        if self._sign("("):
            inner = self.sum(depth + 1)
            if not self._sign(")"):
                raise self.unreadable()
            return inner
        if not (atom := _ATOM().match(self.rest)):
            raise self.unreadable()
        self.rest = self.rest[atom.end() :]
        return Constant(_number(atom, "constant", 0)) if atom["constant"] else self._pool(atom)

    def _sign(self, among: str) -> str:
        sign = self.rest[:1] if self.rest[:1] in among else ""
        self.rest = self.rest[len(sign) :]
        return sign

    def _pool(self, atom: re.Match[str]) -> Pool:
        sides, count = {"%": 100, "f": 3}.get(atom["sides"]) or _number(atom, "sides", 0), _number(atom, "count", 1)
        keep = _number(atom, "kept", 1) if atom["keep"] else None
        keep = count - _number(atom, "dropped", 0) if atom["drop"] else keep
        if sides < 1 or count < 1:
            raise InputError(f"{shorten(atom[0])} needs at least one die, with at least one side")
        if atom["explode"] and sides == 1:
            raise LimitError(f"{shorten(atom[0])} would explode past the limit of {limits.DICE:,} dice in one roll")
        if keep is not None and not 1 <= keep <= count:
            raise InputError(f"{shorten(atom[0])} cannot keep {keep} of {count} dice")
        return Pool(
            count,
            sides,
            fudge=atom["sides"] == "f",
            explodes=bool(atom["explode"]),
            rerolls=self._rerolls(atom, sides) if atom["reroll"] else frozenset(),
            rerolls_once=atom["reroll"] == "ro",
            keep=keep,
            keep_lowest=(atom["keep"] or atom["drop"]) in ("kl", "dh", "ph"),
            test=atom["test"] or "",
            target=_number(atom, "target", 0),
        )

    def _rerolls(self, atom: re.Match[str], sides: int) -> frozenset[int]:
        """Only Roll20 has `r`, and only Avrae `rr`. Roll20's < and > include the number, and Avrae's do not."""
        kind, when, face = atom["reroll"], atom["when"] or "=", _number(atom, "face", 0)
        if sides > _MOST_SIDES_TO_REROLL or atom["sides"] == "f":
            raise InputError(f"{shorten(atom[0])}: only numbered dice of up to {_MOST_SIDES_TO_REROLL:,} sides reroll")
        if when in ("<", ">") and kind == "r":
            self.readings.append(f"r{when}{face} rerolls a {face} too, as in Roll20; Avrae's rr{when}{face} would not")
            when += "="
        elif when in ("<", ">") and kind == "ro":
            self.readings.append(
                f"ro{when}{face} keeps a {face}, as in Avrae; Roll20 would reroll it, which is ro{when}={face} here"
            )
        faces = frozenset(each for each in range(1, sides + 1) if TESTS[when](each, face))
        if len(faces) == sides and kind != "ro":
            raise InputError(f"{shorten(atom[0])} would reroll every face for ever")
        return faces


def _number(atom: re.Match[str], group: str, default: int) -> int:
    return int(read_number(atom[group])) if atom[group] else default
