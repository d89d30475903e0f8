"""Reading a dice bot's line. One grammar serves every tool:

    [label] FORMULA [WORKING] [TOTAL] [comment]        or        [label] TOTAL using FORMULA [WORKING]

Faces stand in brackets, either after each die of the formula or in the working. A working without brackets has one
item for each term of the formula.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import attrs

from turnlog.caching import pattern
from turnlog.dice.expressions import Expression, parse_expression
from turnlog.dice.matters import Matters
from turnlog.dice.sources import Faces
from turnlog.dice.terms import Pool
from turnlog.errors import InputError, LimitError
from turnlog.schema.names import fold, shorten

LONGEST = 2_000

_MARKUP = pattern(r"\*\*|~~|__|[`\\]|(?<![\d)] )(?<![\d)])\*|\*(?! ?[\d(])|\[/?(?:b|i|u|s|color[^\]]*)\]")
_N = r"-?\d{1,9}"
_DICE = r"(?<![a-z\d])\d*d(?:\d+|%|f)(?:(?:rr|ro|r|e|kh|kl|k|dl|dh|pl|ph|d|!|[<>]=?)\d*){0,5}(?![a-z\d])"
_FACES = rf"(?:\( ?{_N}!?(?: ?[,+ ] ?{_N}!?)* ?\)|\[ ?{_N}(?: ?[,+ ] ?{_N})* ?\])"
_TYPE = r"\[[^\[\]\d]*\]"
_SIGN = r" ?[-+*/x×] ?"
_ITEM = rf"(?:{_FACES}|\d{{1,9}}(?: ?, ?\d{{1,9}})*)(?: ?{_TYPE})?"
_BETWEEN = r"(?:[ ,:;=⇒→➔\]]|[-=]>|\b(?:rolls?|results?|total|with rolls of)\b)*"
_WORKING_AND_TOTAL = pattern(
    rf"""{_BETWEEN}(?P<working>-?{_ITEM}(?:(?:{_SIGN}|,? ?(?=[\[(])){_ITEM})*)?"""
    rf"""(?:(?![-+]){_BETWEEN}(?<![\d(\[])(?P<total>{_N}))?(?:[^\d]*|[ ,.]*(?:reason:|#).*)"""
)
_TOTAL_FIRST = re.compile(rf"({_N}) using $")


class _Die(NamedTuple):
    face: int
    sides: int
    is_extra: bool


@attrs.frozen
class Post:
    """What a pasted line says."""

    formula: str
    expression: Expression
    dice: tuple[tuple[int, int], ...]
    """Each face with its die's sides, or none if the post shows only totals."""
    total: int
    worked_out: int | None
    """What its own faces and formula come to, where every tool would agree."""
    may_be_sorted: bool
    all_at_once: tuple[tuple[int, int], ...] = ()
    """The same dice as if every term were thrown together, and only then any exploded or were rerolled."""

    @property
    def counts_successes(self) -> bool:
        return any(pool.test for pool in self.expression.root.pools())


@lru_cache(maxsize=256)
def read_post(text: str) -> Post:
    """Raises InputError for a line that could be misread."""
    if len(text) > LONGEST:
        raise LimitError(f"a pasted line is limited to {LONGEST:,} characters")
    line = " ".join(fold(_MARKUP().sub("", text)).split())
    cause = "it has no dice such as 1d20"
    for first in list(re.finditer(_DICE, line))[:3]:
        try:
            return _post(line, first)
        except LimitError:
            raise
        except InputError as error:
            cause = str(error)
        # Dice may stand in the label, but a second roll must not be taken for the first.
        if not re.match(r"[^\d=]*" + _DICE, line[first.end() :]):
            break
    raise InputError(
        f'"{shorten(text)}" cannot be read as a roll: {cause}; report its faces with dice=, or its result with total='
    )


def _post(line: str, first: re.Match[str]) -> Post:
    label = line[: first.start()]
    lead = re.search(r"\(*(?:(?<![\w.])\d+ ?[+*x×] ?){0,9}$", label)
    assert lead is not None
    pool = _DICE + (rf"(?: ?{_FACES})?" if re.match(rf" ?{_FACES}", line[first.end() :]) else "")
    found = re.match(rf"{pool}(?: ?{_TYPE}| ?\)|{_SIGN}\(* ?(?:{pool}|\d+))*", line[first.start() :])
    assert found is not None
    written, rest = lead[0] + found[0], line[first.start() + found.end() :]
    formula = " ".join(re.sub(rf"({_DICE}) ?{_FACES}", r"\1", written).split())
    expression = parse_expression(formula)
    if not (tail := _WORKING_AND_TOTAL().fullmatch(rest)):
        raise InputError(f'"{shorten(rest.strip())}" is not its working and its total')
    working, total = tail["working"] or "", tail["total"]
    if early := _TOTAL_FIRST.search(label[: lead.start()]):
        total = early[1]
    elif total is None and re.fullmatch(_N, working):
        working, total = "", working
    groups = [_numbers(each) for each in re.findall(rf"{_DICE} ?({_FACES})", written) or re.findall(_FACES, working)]
    if not groups and total and isinstance(expression.root.terms[0], Pool) and expression.root.signs == ("+",):
        working = working or total
    faces = _faces(expression, groups or _bare_groups(expression, working, "rolls of" in rest))
    return _checked(formula, expression, faces, None if total is None else int(total), "request" in label)


def _numbers(text: str) -> Faces:
    return tuple(map(int, re.findall(_N, text)))


def _bare_groups(expression: Expression, working: str, only_faces: bool) -> list[Faces]:
    items = [_numbers(item) for item in re.findall(r"\d+(?: ?, ?\d+)*", working)]
    terms = expression.root.terms
    if only_faces:
        return items
    if len(items) != len(terms) or any(pool.fudge for pool in expression.root.pools()):
        return []
    return [item for item, term in zip(items, terms, strict=True) if isinstance(term, Pool)]


def _faces(expression: Expression, groups: list[Faces]) -> list[_Die]:
    """Nothing, if some dice are shown only as their sum."""
    pools = list(expression.root.pools())
    if len(groups) == 1 < len(pools) and len(groups[0]) == expression.dice:
        faces = iter(groups[0])
        groups = [tuple(next(faces) for _ in range(pool.count)) for pool in pools]
    if len(groups) != len(pools):
        return []
    dice: list[_Die] = []
    for pool, shown in zip(pools, groups, strict=True):
        if len(shown) == 1 and (pool.count > 1 or pool.test or (pool.explodes and shown[0] >= pool.sides)):
            return []
        in_order = _in_rolling_order(pool, tuple(each + 2 for each in shown) if pool.fudge else shown)
        for place, face in enumerate(in_order):
            if not 1 <= face <= pool.sides:
                raise InputError(f"a d{pool.sides} has no face {face}")
            dice.append(_Die(face, pool.sides, place >= pool.count))
    return dice


def _in_rolling_order(pool: Pool, shown: Faces) -> list[int]:
    """Bots show a reroll next to the die that it replaces, and turnlog rolls them all afterwards."""
    rounds, nth = [], 0
    for face in shown:
        rounds.append((nth, face))
        nth = nth + 1 if face in pool.rerolls and not (pool.rerolls_once and nth) else 0
    return [face for _, face in sorted(rounds, key=lambda each: each[0])]


def _checked(formula: str, expression: Expression, dice: list[_Die], total: int | None, sorts: bool) -> Post:
    if not dice:
        low, high = expression.bounds()
        if total is None:
            raise InputError("it shows neither faces nor a total")
        if not low <= total <= high:
            raise InputError(f"{formula} cannot come to {total}")
        return Post(formula, expression, (), total, None, False)
    faces = [die.face for die in dice]
    waiting = list(faces)

    def throw(count: int, sides: int, matters: Matters) -> Faces:
        if count > len(waiting):
            raise InputError(f"it shows too few faces for {formula}")
        return tuple(waiting.pop(0) for _ in range(count))

    worked_out = expression.roll(throw)[0]
    if waiting:
        raise InputError(f"it shows too many faces for {formula}")
    # Roll20's > includes the number, so a count of successes cannot be checked without knowing the tool.
    disputed = total is not None and any(pool.test in ("<", ">") for pool in expression.root.pools())
    descending = len(set(faces)) > 1 and faces == sorted(faces, reverse=True)
    posted = worked_out if total is None else total
    shown = tuple((die.face, die.sides) for die in dice)
    at_once = tuple((die.face, die.sides) for die in sorted(dice, key=lambda die: die.is_extra))
    return Post(formula, expression, shown, posted, None if disputed else worked_out, sorts and descending, at_once)
