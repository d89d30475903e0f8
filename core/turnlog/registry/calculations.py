"""Named calculations: the numbers that a table might house-rule, adjust or shift."""

import inspect
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, Generic, ParamSpec, TypeVar

from turnlog.registry.specs import Rule, Sum

P = ParamSpec("P")
R = TypeVar("R")


class Calculation(Generic[P, R]):
    """Called like the function it wraps. House rules amend its result, and `adjust.NAME=` and effects shift it.

    If it is `summed`, the function gives labelled terms, and the result is their sum.
    """

    def __init__(
        self,
        owner: str,
        name: str,
        rule: Rule,
        compute: Callable[..., Any],
        secret: bool,
        summed: bool = False,
    ) -> None:
        self.id, self.name, self.rule, self.compute, self.secret = f"{owner}.{name}", name, rule, compute, secret
        self.help = inspect.getdoc(compute) or ""
        self.returns = int if summed else inspect.get_annotations(compute, eval_str=True).get("return")
        self.adjustable = self.returns in (int, Fraction)
        self._summed = summed
        self._arity = len(inspect.signature(compute).parameters)

    def __call__(self, look: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        value = self.compute(look, *args, **kwargs) if kwargs else self.compute(look, *args)
        if self._summed:
            value = sum([number for _, number in value])
        if look.revises:
            value = look.revise(self, value, self._arguments(look, args, kwargs), None)
        return value  # type: ignore[no-any-return]

    def worked(self, look: Any, /, *args: P.args, **kwargs: P.kwargs) -> Sum:
        """The result with its terms, and a term by name for each house rule, adjustment and effect that bore on it."""
        value = self.compute(look, *args, **kwargs)
        terms = list(value) if self._summed else [("", value)]
        if self._summed:
            value = sum([number for _, number in terms])
        if look.revises:
            value = look.revise(self, value, self._arguments(look, args, kwargs), terms)
        return Sum(value, tuple(terms))

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.compute).parameters)[1:]

    def _arguments(self, look: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> tuple[Any, ...]:
        """An amendment is always handed every parameter, in order, however the calculation was called."""
        if len(args) + 1 == self._arity:
            return args
        bound = inspect.signature(self.compute).bind(look, *args, **kwargs)
        bound.apply_defaults()
        return bound.args[1:]
