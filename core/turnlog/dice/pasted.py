"""Reading a dice bot's line. One grammar serves every tool:

    [label] FORMULA [WORKING] [TOTAL] [comment]        or        [label] TOTAL using FORMULA [WORKING]

Faces stand in brackets, either after each die of the formula or in the working. A working without brackets has one
item for each term of the formula.
"""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import attrs

from turnlog.caching import pattern
from turnlog.dice.expressions import Expression, parse_expression
from turnlog.dice.matters import Matters
from turnlog.dice.notation import FACES_WERE_HERE, OPERATION, Dialect
from turnlog.dice.shown import Shown, faces_as_thrown
from turnlog.dice.sources import Faces
from turnlog.dice.terms import Pool
from turnlog.errors import InputError, LimitError
from turnlog.schema.names import fold, shorten

LONGEST = 2_000
_LONGEST_LEAD = 200

_MARKUP = pattern(
    r"\*\*|__|[`\\]|(?<! )\*(?! ?[\d(])|(?<![\d)\] ])\*|(?<![\d)\]] )(?<= )\*(?! )|^\*|\[/?(?:b|i|u|s|color[^\]]*)\]"
)
_STRUCK = "~"
_N = r"-?\d{1,9}"
_DECIMAL = r"\d{1,9}(?:\.\d{1,18})?"
_DICE = rf"(?<![a-z\d])\d*d(?:\d+|%|f){OPERATION}{{0,20}}(?:[<>]=?\d+)?(?![a-z\d])"
_VALUE = rf"{_N}{_STRUCK}?(?: ?-> ?{_N}{_STRUCK}?)*!?"
_FACES = rf"(?:\( ?(?:{_VALUE}(?: ?[,+ ] ?{_VALUE})*)? ?\)|\[ ?{_N}(?: ?[,+ ] ?{_N})* ?\])"
_TYPE = r"\[(?:[^\[\]]*?[^\W\d][^\[\]]*)?\]"
_SIGN = r" ?[-+*/x×] ?(?:[-+] ?)?"
_ITEM = rf"\(*(?:{_FACES}|{_DECIMAL}(?: ?, ?\d{{1,9}})*)(?: ?{_TYPE}|\))*"
_PIECE = rf"{_DECIMAL}(?![\d.]*d\d)|{_TYPE}|[-+*/x×(){{}} ]"
_PIECE_OF_A_SET = r"[,%]|[<>]=?|[=!]=|(?<=[)}])(?:[kp][hl<>]?\d+)+"
_BETWEEN = r"(?:[ ,:;=⇒→➔\]]|[-=]>|\b(?:rolls?|results?|total|with rolls of)\b)*"
_WORKING_AND_TOTAL = pattern(
    rf"""{_BETWEEN}(?P<working>-?{_ITEM}(?:(?:{_SIGN}|,? ?(?=[\[(])){_ITEM})*)?"""
    rf"""(?:(?![-+]){_BETWEEN}(?<![\d(\[])(?P<total>{_N})(?:\.\d+)?)?(?:[^\d]*|[ ,.]*(?:reason:|#).*)"""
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

    shows_its_total: bool = True

    @property
    def counts_successes(self) -> bool:
        return any(pool.test for pool in self.expression.root.pools())


@lru_cache(maxsize=256)
def read_post(text: str) -> Post:
    """Raises InputError for a line that could be misread."""
    if len(text) > LONGEST:
        raise LimitError(f"a pasted line is limited to {LONGEST:,} characters")
    line = " ".join(fold(_MARKUP().sub("", text)).split())
    line = re.sub("~~(.*?)~~", lambda struck: _marked_as_struck(struck[1]), line)
    cause = "it has no dice such as 1d20"
    for first in list(re.finditer(_DICE, line))[:3]:
        try:
            return _likeliest_post(line, first.start())
        except LimitError:
            raise
        except InputError as error:
            cause = str(error)
        # Dice may stand in the label, but a second roll must not be taken for the first.
        if not re.match(r"[^\d=]*" + _DICE, line[first.end() :]):
            break
    if not re.search(_DICE, line) and (sum_ := re.fullmatch(rf"(?:.*: )?(.+) = ({_N})", line.replace(_STRUCK, ""))):
        with suppress(InputError):
            return _checked(sum_[1], parse_expression(sum_[1], "avrae"), [], int(sum_[2]), False)
    raise InputError(
        f'"{shorten(text)}" cannot be read as a roll: {cause}; report its faces with dice=, or its result with total='
    )


def _marked_as_struck(text: str) -> str:
    """Of a whole term that is struck out, no one value is."""
    return re.sub(r"\d+", rf"\g<0>{_STRUCK}", text) if re.fullmatch(r"[-\d,!> ]+", text) else text


def _likeliest_post(line: str, first_die: int) -> Post:
    """A label may end in a number or a dash, so the formula starts at the earliest place that bears out the total."""
    label = line[:first_die]
    usual = re.search(r"[({]*(?:(?<![\w.])\d+ ?[+*x×] ?){0,9}$", label)
    lead = re.search(rf"(?:{_PIECE}|{_PIECE_OF_A_SET}|{_STRUCK})*+$", label[-_LONGEST_LEAD:])
    assert usual is not None and lead is not None
    earliest = len(label) - len(lead[0])
    for start in (each for each in range(earliest, usual.start()) if not each or line[each - 1] in " :"):
        with suppress(InputError):
            if (post := _post(line, start, first_die)).worked_out == post.total and post.shows_its_total:
                return post
    return _post(line, usual.start(), first_die)


def _post(line: str, start: int, first_die: int) -> Post:
    label, is_inline = line[:start], bool(re.match(rf"{_DICE} ?{_FACES}", line[first_die:]))
    is_roll20 = "rolling" in label or bool(re.search(r"\dc[sf][<>\d]", line))
    dialect: Dialect = "roll20" if is_roll20 else "avrae" if is_inline else ""
    end, expression = _formula_in(line, start, first_die, is_inline, dialect)
    written, rest = line[start:end], line[end:]
    if not (tail := _WORKING_AND_TOTAL().fullmatch(rest)):
        raise InputError(f'"{shorten(rest.strip())}" is not its working and its total')
    working, total = tail["working"] or "", tail["total"]
    if early := _TOTAL_FIRST.search(label):
        total = early[1]
    elif total is None and re.fullmatch(rf"{_N}(?:\.\d+)?", working):
        working, total = "", working.partition(".")[0]
    shown = re.findall(rf"{_DICE} ?({_FACES})", written) or re.findall(_FACES, working)
    groups = [values for each in shown if (values := _values(each))]
    if not groups and total and isinstance(expression.root.terms[0], Pool) and expression.root.signs == ("+",):
        working = working or total
    faces = _faces(expression, groups or _bare_groups(expression, working, "rolls of" in rest))
    formula = _without_faces(written).replace(FACES_WERE_HERE, "")
    return _checked(formula, expression, faces, None if total is None else int(total), "request" in label)


def _formula_in(line: str, start: int, first_die: int, is_inline: bool, dialect: Dialect) -> tuple[int, Expression]:
    """Where the longest formula ends, and what it is."""
    pool = rf"{_DICE}(?: ?{_FACES})?" if is_inline else _DICE
    has_sets = is_inline or "{" in line[start:first_die]
    pieces, ends = re.compile("|".join((pool, _PIECE, _STRUCK, *[_PIECE_OF_A_SET] * has_sets))), [first_die]
    while piece := pieces.match(line, ends[-1]):
        ends.append(piece.end())
    faults = []
    for end in reversed(ends[1:]):
        if line[end - 1] != " ":
            try:
                return end, parse_expression(_without_faces(line[start:end]), dialect)
            except LimitError:
                raise
            except InputError as error:
                faults.append(error)
    raise faults[0]


def _without_faces(written: str) -> str:
    return " ".join(re.sub(rf"({_DICE}) ?{_FACES}", rf"\1{FACES_WERE_HERE}", written).replace(_STRUCK, "").split())


def _values(text: str) -> list[Shown]:
    values = ([*map(int, re.findall(_N, each)), _STRUCK in each] for each in re.findall(_VALUE, text))
    return [Shown(each[0], each[-2], bool(each[-1])) for each in values]


def _bare_groups(expression: Expression, working: str, only_faces: bool) -> list[list[Shown]]:
    items = [_values(item) for item in re.findall(r"\d+(?:\.\d+| ?, ?\d+)*", working)]
    terms = expression.root.terms
    if only_faces:
        return items
    if len(items) != len(terms) or any(pool.marked == "fudge" for pool in expression.root.pools()):
        return []
    # Foundry shows what each term comes to, which is a face only if nothing was done to it.
    pools = [(item, term) for item, term in zip(items, terms, strict=True) if isinstance(term, Pool)]
    return [] if any(term.operations and not item[1:] for item, term in pools) else [item for item, _ in pools]


def _faces(expression: Expression, groups: list[list[Shown]]) -> list[_Die]:
    """Nothing, if some dice are shown only as their sum."""
    pools = list(expression.root.pools())
    if len(groups) == 1 < len(pools) and len(groups[0]) == expression.dice:
        values = iter(groups[0])
        groups = [[next(values) for _ in range(pool.count)] for pool in pools]
    if len(groups) != len(pools):
        return []
    dice: list[_Die] = []
    for pool, shown in zip(pools, groups, strict=True):
        has_exploded = any(each.kind == "explode" and each.picks(pool.sides) for each in pool.operations[:1])
        if len(shown) == 1 and (pool.count > 1 or pool.test or (has_exploded and shown[0].value >= pool.sides)):
            return []
        dice += [_Die(face, pool.sides, n >= pool.count) for n, face in enumerate(faces_as_thrown(pool, shown))]
    return dice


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
    return Post(
        formula,
        expression,
        shown,
        posted,
        None if disputed else worked_out,
        sorts and descending,
        at_once,
        total is not None,
    )
