"""Reading the text of a dice expression, as Avrae's `d20` library, Roll20 and Foundry write one."""

import re
from fractions import Fraction
from typing import Literal

import attrs

from turnlog import limits
from turnlog.caching import pattern
from turnlog.dice.operations import Kind, Operation, Selector
from turnlog.dice.terms import COMPARISONS, Chain, Constant, Group, Pool, Term
from turnlog.errors import InputError, LimitError
from turnlog.schema.literals import read_number
from turnlog.schema.names import fold, shorten

Dialect = Literal["", "avrae", "roll20"]
"""Whose reading to take where they differ. With none, it is the one that someone who types it more likely means."""

FACES_WERE_HERE = "§"
"""In a post's formula, it ends a pool, so that a comparison after it is not taken for a count of successes."""
_WHICH = r"(?:<=|>=|[<>=hl])?"
OPERATION = rf"(?:(?:rr|ro|ra|r|e|min?|max?|k|p|d|c[sf]){_WHICH}[0-9]+|k[hl]?|!(?!=)(?:[<>]=?[0-9]+)?|s[ad]?(?![a-z]))"
ATOM = pattern(
    rf"""(?P<count>[0-9]*) d (?P<sides>[0-9]+|%|f) (?P<operations>{OPERATION}*)
        (?: (?P<test>>=|<=|>|<) (?P<target>[0-9]+) (?![0-9.d]) )?
        | (?P<constant>[0-9]*\.[0-9]+|[0-9]+\.?)""",
    re.VERBOSE,
)
LABEL = re.compile(r"\[[^\[\]]*\]")
_PARTS = pattern(rf"(rr|ro|ra|min?|max?|c[sf]|s[ad]?|[rekpd!])({_WHICH})([0-9]*)")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("r", "rr"), "reroll"),
    **dict.fromkeys(("e", "!"), "explode"),
    **dict.fromkeys(("mi", "min"), "at-least"),
    **dict.fromkeys(("ma", "max"), "at-most"),
    **dict.fromkeys(("p", "d"), "drop"),
    "ro": "reroll-once",
    "ra": "explode-one",
    "k": "keep",
}
_MOST_SIDES_TO_REROLL = 1_000


class Reader:
    def __init__(self, text: str, dialect: Dialect) -> None:
        spaced = LABEL.sub(" ", fold(text)).translate(str.maketrans({"≥": ">=", "≤": "<=", "{": "(", "}": ")"}))
        self.text, self.rest = text, re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(spaced.split()))
        self.dialect = dialect
        self.readings: list[str] = []

    def whole(self) -> Chain:
        root = self._comparison(0)
        if self.rest:
            raise self._unreadable()
        return root

    def _unreadable(self) -> InputError:
        text = shorten(self.text.replace(FACES_WERE_HERE, ""))
        return InputError(f'"{text}" is not a dice expression, such as 3d6+2, 4d6kh3, 1d6! or 8d10>=7')

    def _comparison(self, depth: int) -> Chain:
        if depth > limits.NESTING:
            raise LimitError(f"{shorten(self.text)} has brackets past the limit of {limits.NESTING} deep")
        signs, sums = ["+"], [self._sum(depth)]
        while sign := self._sign(*COMPARISONS):
            signs.append(sign)
            sums.append(self._sum(depth))
        return attrs.evolve(Chain(tuple(signs), tuple(sums)) if sums[1:] else sums[0], bracketed=depth > 0)

    def _sum(self, depth: int) -> Chain:
        signs, terms = ["+"], [self._product(depth)]
        if isinstance(first := terms[0], Chain) and first.signs == ("-",) and not first.bracketed:
            signs, terms = ["-"], [*first.terms]
        while sign := self._sign("+", "-"):
            signs.append(sign)
            terms.append(self._product(depth))
        return Chain(tuple(signs), tuple(terms))

    def _product(self, depth: int) -> Term:
        signs, terms = ["×"], [self._signed(depth)]
        while sign := self._sign("x", "*", "×", "//", "/", "%"):
            signs.append("×" if sign in "x*" else sign)
            terms.append(self._signed(depth))
            low, high = terms[-1].bounds()
            if signs[-1] != "×" and low <= 0 <= high:
                raise InputError(f"{shorten(self.text)} could divide by zero")
            if len(terms) > limits.NESTING:
                raise LimitError(f"{shorten(self.text)} is past the limit of {limits.NESTING} factors")
        return Chain(tuple(signs), tuple(terms)) if terms[1:] else terms[0]

    def _signed(self, depth: int) -> Term:
        is_negative = False
        while sign := self._sign("+", "-"):
            is_negative ^= sign == "-"
        term = self._bracketed(depth) if self._sign("(") else self._atom()
        return Chain(("-",), (term,)) if is_negative else term

    def _bracketed(self, depth: int) -> Term:
        items, is_a_set = [self._comparison(depth + 1)], False
        while self._sign(","):
            is_a_set = True
            items += [] if self.rest.startswith(")") else [self._comparison(depth + 1)]
        if not self._sign(")"):
            raise self._unreadable()
        written = re.match(rf"(?:[kp]{_WHICH}[0-9]+|k[hl]|d[hl][0-9]+)*", self.rest)
        assert written is not None
        self.rest, operations = self.rest[written.end() :], self._operations(written[0], 0)
        if not (operations or is_a_set):
            return items[0]
        inner: Term = items[0]
        while isinstance(inner, Chain) and inner.signs == ("+",):
            inner = inner.terms[0]
        if isinstance(inner, Pool | Group) and not is_a_set:
            return attrs.evolve(inner, operations=inner.operations + operations)
        return Group(tuple(attrs.evolve(each, bracketed=False) for each in items), operations)

    def _atom(self) -> Term:
        if not (atom := ATOM().match(self.rest)):
            raise self._unreadable()
        self.rest = self.rest[atom.end() :].removeprefix(FACES_WERE_HERE)
        if written := atom["constant"]:
            whole, _, part = written.partition(".")
            value = _number(whole) + Fraction(_number(part[:9]), 10 ** len(part[:9]))
            return Constant(int(value) if value.denominator == 1 else value)
        return self._pool(atom)

    def _sign(self, *among: str) -> str:
        sign = next((each for each in among if self.rest.startswith(each)), "")
        self.rest = self.rest[len(sign) :]
        return sign

    def _pool(self, atom: re.Match[str]) -> Term:
        count, written, told = _number(atom["count"], 1), atom["sides"], shorten(atom[0])
        if written == "f" or (written == "%" and self.dialect == "avrae"):
            pool = Pool(count, 3, "fudge") if written == "f" else Pool(count, 10, "tens")
        else:
            pool = Pool(count, 100 if written == "%" else _number(written))
        if not count and pool.sides:
            return Constant(0)
        if not pool.sides and not self.dialect:
            raise InputError(f"{told} needs at least one side")
        if not pool.sides:
            return Constant(0)
        operations = self._operations(atom["operations"], pool.sides)
        pool = attrs.evolve(pool, operations=operations, test=atom["test"] or "", target=_number(atom["target"]))
        if self.dialect == "roll20" and pool.test in ("<", ">"):
            pool = attrs.evolve(pool, test=pool.test + "=")
        for each in operations:
            self._require_sense(pool, each, told)
        return pool

    def _require_sense(self, pool: Pool, operation: Operation, told: str) -> None:
        first = operation.selectors[0]
        if operation.kind in ("at-least", "at-most") and first.test != "=":
            raise InputError(f"{told}: a least or a most is a plain number")
        if operation.kind in ("reroll", "reroll-once") and (
            pool.sides > _MOST_SIDES_TO_REROLL or pool.marked == "fudge"
        ):
            raise InputError(f"{told}: only numbered dice of up to {_MOST_SIDES_TO_REROLL:,} sides reroll")
        if operation.kind in ("reroll", "explode") and (operation.kind == "reroll" or not operation.is_by_rank):
            faces = range(1, min(pool.sides, _MOST_SIDES_TO_REROLL) + 1)
            if all(operation.picks(pool.value_of(face)) for face in faces) and pool.sides <= _MOST_SIDES_TO_REROLL:
                raise InputError(f"{told} would {operation.kind} every face for ever")

    def _operations(self, written: str, sides: int) -> tuple[Operation, ...]:
        """Those of a kind that stand together are one, which chooses what any of them would."""
        operations: list[Operation] = []
        for name, test, digits in _PARTS().findall(written):
            if name not in _KINDS:
                continue  # Roll20 only colours or sorts the dice.
            kind, selector = _KINDS[name], self._selector(name, test, digits, sides)
            if operations and operations[-1].kind == kind and kind not in ("at-least", "at-most"):
                operations[-1] = Operation(kind, (*operations[-1].selectors, selector))
            else:
                operations.append(Operation(kind, (selector,)))
        if len(operations) > limits.NESTING:
            raise LimitError(f"{shorten(self.text)} does more to its dice than the limit of {limits.NESTING} things")
        return tuple(operations)

    def _selector(self, name: str, test: str, digits: str, sides: int) -> Selector:
        """Only Roll20 has `r` and `!`. Its < and > include the number, and Avrae's do not."""
        number = _number(digits, sides if name == "!" else 1)
        if not test and name in ("k", "d"):
            return Selector("=" if (name, self.dialect) == ("k", "avrae") else "h" if name == "k" else "l", number)
        if test in ("<", ">") and (name in ("r", "!") or self.dialect == "roll20"):
            if name == "r" and not self.dialect:
                told = f"r{test}{number} rerolls a {number} too, as in Roll20; Avrae's rr{test}{number} would not"
                self.readings.append(told)
            return Selector(test + "=", number)
        if test in ("<", ">") and name == "ro" and not self.dialect:
            told = f"ro{test}{number} keeps a {number}, as in Avrae; Roll20 would reroll it"
            self.readings.append(f"{told}, which is ro{test}={number} here")
        return Selector(test or "=", number)


def _number(digits: str | None, default: int = 0) -> int:
    return int(read_number(digits)) if digits else default
