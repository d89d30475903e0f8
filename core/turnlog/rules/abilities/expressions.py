"""The small language of abilities: numbers, dice, names, comparisons and the game's words. It has no loops."""

import ast
import inspect
import operator
import re
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from turnlog import limits
from turnlog.dice.expressions import parse_expression
from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.schema.names import fold, shorten, unknown

LONGEST = 600
Values = Mapping[str, Any]
Evaluate = Callable[[Look, Values], Any]


@attrs.frozen
class Dice:
    """Dice that are yet to be rolled."""

    text: str


class Names(NamedTuple):
    """What an expression may mention."""

    variables: Collection[str]
    words: Mapping[str, Callable[..., Any]]
    of_actors: Mapping[str, Callable[[Look, str], Any]]


class Expression:
    """Called with a look and the variables' values. `where` names its ability and key, for a message."""

    def __init__(self, written: object, names: Names, where: str) -> None:
        self.written, self._where = written, where
        self.reads = frozenset[str]()
        """The names in it."""
        if isinstance(written, bool | int):
            self._evaluate: Evaluate = lambda look, values: written
        elif isinstance(written, str):
            self._evaluate = _Compiler(names).compile(_parsed(written))
            self.reads = frozenset(re.findall(r"[a-z_]+", _QUOTED.sub("", written)))
        else:
            raise InputError("it should be a whole number, true or false, or an expression in quotes")

    def __call__(self, look: Look, values: Values) -> Any:
        try:
            return self._evaluate(look, values)
        except (TypeError, ValueError, ArithmeticError, LookupError, AttributeError) as error:
            cause = str(error) if isinstance(error, InputError) else "its parts are not of kinds that go together"
            raise self.fault(f"cannot be worked out: {cause}") from None

    def whole(self, look: Look, values: Values) -> int:
        if not isinstance(value := self(look, values), int | Fraction):
            raise self.fault("should come to a number")
        return int(value)

    def amount(self, look: Look, values: Values) -> int | Dice:
        value = self(look, values)
        return value if isinstance(value, Dice) else self.whole(look, values)

    def fault(self, problem: str) -> InputError:
        return InputError(f'{self._where}: "{shorten(str(self.written))}" {problem}')


_QUOTED = re.compile(r"""('[^']*'|"[^"]*")""")
_DICE = (
    (re.compile(r"(?<![\w)])(\d*d\d+(?:[a-z]+\d*|!)*)"), r"dice('\1')"),
    (re.compile(r"(?<=\))\s*d(?=[\d(])|(?<=\d)d(?=\()"), " @ "),
)


def _parsed(text: str) -> ast.expr:
    """Python's grammar reads it, once its dice are spelt as Python. None of it is ever run as Python."""
    if len(text) > LONGEST:
        raise InputError(f"an expression is limited to {LONGEST} characters")
    parts = _QUOTED.split(" ".join(text.translate(str.maketrans("‘’“”−–×", "''\"\"--*")).split()))
    for pattern, spelling in _DICE:
        parts[::2] = [pattern.sub(spelling, part) for part in parts[::2]]
    try:
        return ast.parse("".join(parts).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = "; a comparison is written ==" if re.search(r"(?<![=<>!])=(?!=)", text) else ""
        hint = "; write the number without its unit" if re.fullmatch(r"\d+ ?[a-z.]+", text) else hint
        raise InputError(f'"{shorten(text)}" cannot be read as an expression{hint}') from None


class _Compiler:
    def __init__(self, names: Names) -> None:
        self.names = names

    def compile(self, node: ast.expr) -> Evaluate:
        match node:
            case ast.Constant(value=int() | str() as value):
                return lambda look, values: value
            case ast.Name(id=name):
                return self._name(name)
            case ast.Attribute(value=owner, attr=name):
                return self._of_actor(self.compile(owner), name)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, arguments)
            case ast.Tuple(elts=items) | ast.List(elts=items):
                parts = list(map(self.compile, items))
                return lambda look, values: tuple([part(look, values) for part in parts])
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self.compile(operand)
                return lambda look, values: not inner(look, values)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return self._binary(_minus if isinstance(sign, ast.USub) else _plus, ast.Constant(0), operand)
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _ARITHMETIC:
                return self._binary(_ARITHMETIC[type(sign)], left, right)
            case ast.Compare(left=left, ops=[sign], comparators=[right]) if type(sign) in _COMPARISONS:
                _require_no_dice([left, right], "a comparison takes")
                return self._binary(_COMPARISONS[type(sign)], left, right)
            case ast.Compare(left=left, ops=[sign, *signs], comparators=[middle, *rest]) if signs:
                halves: list[ast.expr] = [ast.Compare(left, [sign], [middle]), ast.Compare(middle, signs, rest)]
                return self.compile(ast.BoolOp(ast.And(), halves))
            case ast.BoolOp(op=sign, values=[first, *rest]):
                one, other = self.compile(first), self.compile(ast.BoolOp(sign, rest) if rest[1:] else rest[0])
                if isinstance(sign, ast.And):
                    return lambda look, values: one(look, values) and other(look, values)
                return lambda look, values: one(look, values) or other(look, values)
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                holds, then, or_else = map(self.compile, (test, body, otherwise))
                return lambda look, values: (then if holds(look, values) else or_else)(look, values)
        raise InputError(f'"{shorten(ast.unparse(node))}" is not part of the language of abilities')

    def _binary(self, work: Callable[[Any, Any], Any], left: ast.expr, right: ast.expr) -> Evaluate:
        first, second = self.compile(left), self.compile(right)
        return lambda look, values: work(first(look, values), second(look, values))

    def _name(self, name: str) -> Evaluate:
        variables, words, of_actors = self.names
        if name in variables and name in of_actors:
            read = of_actors[name]
            return lambda look, values: _as_it_was(values[name]) if name in values else read(look, values["self"])
        if name in variables:
            return lambda look, values: _as_it_was(values.get(name, 0))
        if name in _CONSTANTS:
            return lambda look, values: _CONSTANTS[name]
        if name in of_actors:
            return self._of_actor(self._name("self"), name)
        if name in words:
            return self._call(name, [])
        raise InputError(unknown("name", name, [*variables, *of_actors, *words]))

    def _of_actor(self, owner: Evaluate, name: str) -> Evaluate:
        if name not in self.names.of_actors:
            raise InputError(unknown("stat", name, self.names.of_actors))
        read = self.names.of_actors[name]
        return lambda look, values: read(look, owner(look, values) or "")

    def _call(self, name: str, arguments: list[ast.expr]) -> Evaluate:
        parts, word = list(map(self.compile, arguments)), self.names.words.get(name)
        if name == "dice" and arguments and isinstance(written := getattr(arguments[0], "value", None), str):
            parse_expression(written)
        if name in ("min", "max"):
            _require_no_dice(arguments, f"{name} takes")
        if name in _FUNCTIONS:
            return lambda look, values: _FUNCTIONS[name](*[part(look, values) for part in parts])
        if word is None:
            raise InputError(unknown("function", name, [*self.names.words, *_FUNCTIONS]))
        signature = inspect.signature(word)
        try:
            signature.bind(None, *parts)
        except TypeError:
            raise InputError(f"{name} takes ({', '.join(list(signature.parameters)[1:])})") from None
        return lambda look, values: word(look, *[part(look, values) for part in parts])


def _require_no_dice(operands: list[ast.expr], what: str) -> None:
    for operand in operands:
        match operand:
            case ast.Call(func=ast.Name(id="dice")) | ast.BinOp(op=ast.MatMult()):
                raise InputError(f'{what} numbers, not dice; roll them first in a step such as let.rolled = "1d6"')
            case ast.BinOp(left=left, right=right):
                _require_no_dice([left, right], what)


def _as_it_was(value: Any) -> Any:
    """An effect remembers dice as a table."""
    return Dice(value["dice"]) if type(value) is dict and "dice" in value else value


def _number(value: Any) -> Any:
    if not isinstance(value, int | Fraction):
        raise TypeError
    if not -limits.NUMBER <= value <= limits.NUMBER:
        raise InputError(f"a number is past the limit of {limits.NUMBER:,}")
    return value


def _text(value: Any, is_factor: bool = False) -> str:
    text = value.text if isinstance(value, Dice) else str(int(_number(value)))
    if len(text) > LONGEST:
        raise InputError("the dice are too many to write")
    return f"({text})" if is_factor and re.search("[-+]", text) else text


def _plus(first: Any, second: Any) -> Any:
    if not isinstance(first, Dice) and not isinstance(second, Dice):
        return _number(_number(first) + _number(second))
    return Dice("+".join(_text(each) for each in (first, second) if each != 0).replace("+-", "-"))


def _minus(first: Any, second: Any) -> Any:
    return _plus(first, Dice(f"-{_text(second, True)}") if isinstance(second, Dice) else -_number(second))


def _times(first: Any, second: Any) -> Any:
    if isinstance(first, Dice) or isinstance(second, Dice):
        return Dice(f"{_text(first, True)}*{_text(second, True)}")
    return _number(_number(first) * _number(second))


def _divided(first: Any, second: Any) -> Any:
    """Rounded down, as games do."""
    if not _number(second):
        raise InputError("it divides by zero")
    return Dice(f"{_text(first, True)}/{_text(second, True)}") if isinstance(first, Dice) else _number(first) // second


def _pool(count: Any, sides: Any) -> Dice | int:
    return Dice(f"{_text(_number(count))}d{_text(_number(sides))}") if count > 0 else 0


def _same(first: Any, second: Any) -> bool:
    """A list, such as a creature's types, is the same as any name in it."""
    if (type(first), type(second)) in ((tuple, str), (str, tuple)):
        return _among(first, second) if type(first) is str else _among(second, first)
    return fold(first) == fold(second) if type(first) is type(second) is str else bool(first == second)


def _among(item: Any, items: Any) -> bool:
    """A list of one may be written without its comma."""
    return any(_same(item, each) for each in (items if isinstance(items, tuple) else (items,)))


def _by_level(level: Any, first: Any, *steps: Any) -> Any:
    """`by(level, 2, 9, 3, 16, 4)` is 2, then 3 from level 9, and 4 from level 16."""
    reached = [value for start, value in zip(steps[::2], steps[1::2], strict=True) if level >= start]
    return reached[-1] if reached else first


_CONSTANTS = {"true": True, "false": False, "yes": True, "no": False, "none": None}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "count": len, "by": _by_level, "dice": Dice}
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: _plus,
    ast.Sub: _minus,
    ast.Mult: _times,
    ast.Div: _divided,
    ast.Mod: lambda first, second: _number(first) % _number(second),
    ast.MatMult: _pool,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: _same,
    ast.NotEq: lambda first, second: not _same(first, second),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: _among,
    ast.NotIn: lambda item, items: not _among(item, items),
}
