"""Making up lines from the kinds of their fields."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from turnlog.kernel.look import Look
from turnlog.kernel.play import who_is_next
from turnlog.registry.specs import ActionSpec, QuestionSpec
from turnlog.schema import compound, kinds
from turnlog.schema.literals import write
from turnlog.schema.markers import OtherFields
from turnlog.schema.shape import Field
from turnlog.state.rows import Template
from turnlog.state.world import Entity

_NUMBERS = (0, 1, 1, 2, 2, 3, 5, 10, 20, -1)
_LARGEST_BOUND = 100
"""A bound past this is not tried, since a verb may take as long as its number is large."""
_MOST_REMEMBERED = 20


class Inventor:
    """Free text is hard to guess, so it also draws on the values that fields of the same name have had."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self._seen: dict[str, list[Any]] = {}

    def remember(self, fields: Mapping[str, Any]) -> None:
        for name, value in fields.items():
            seen = self._seen.setdefault(name, [])
            if value and len(seen) < _MOST_REMEMBERED and value not in seen:
                seen.append(value)

    def line(self, look: Look, spec: ActionSpec | QuestionSpec, added: Iterable[Field] = ()) -> str:
        """`added` are the fields that rulesets add to the verb."""
        by = spec.by if isinstance(spec, ActionSpec) else None
        fields = [each for each in (*spec.shape.fields, *added) if not (by and each.name == "actor")]
        share = self.random.choice((0.5, 1.5, 3)) / (len(fields) + 1)
        chosen = [each for each in fields if each.required or self.random.random() < share]
        words = [f"{each.name}={self._value(look, each)}" for each in chosen if not each.marker(OtherFields)]
        opening = "ask " if isinstance(spec, QuestionSpec) else f"{self._declarer(look, by)}: " if by else ""
        is_bare = isinstance(spec, QuestionSpec) or look.stack.verbs.get(spec.name) is spec
        return " ".join([opening + (spec.name if is_bare else f"{spec.owner}.{spec.name}"), *words])

    def _declarer(self, look: Look, kind: str) -> str:
        upcoming = who_is_next(look)
        ready = [name for name in (upcoming.actors if upcoming else ()) if look.world.kind_of(name) == kind]
        return write(self.random.choice(ready)) if ready and self.random.random() < 0.8 else self._name(look, (kind,))

    def _name(self, look: Look, wanted: tuple[str, ...]) -> str:
        names = [name for name, entity in look.world.all(Entity).items() if not wanted or entity.kind in wanted]
        names += [each.name for each in look.world.home.all(Template).values() if "template" in wanted]
        return write(self.random.choice(names or ["Nobody"]))

    def _value(self, look: Look, field: Field) -> str:
        seen = [] if field.kind.refers else [each for each in self._seen.get(field.name, ()) if field.kind.valid(each)]
        if seen and not field.kind.nests and self.random.random() < 0.5:
            return write(self.random.choice(seen))
        return self._text(look, field.kind)

    def _text(self, look: Look, kind: kinds.Kind) -> str:
        choose = self.random.choice
        match kind:
            case kinds.Custom():
                return choose((self._text(look, kind.inner), self._text(look, kind.inner), "1d6", "2"))
            case compound.Either():
                return self._text(look, choose(kind.present))
            case compound.Fixed():
                return ",".join(self._text(look, member) for member in kind.members)
            case compound.Several():
                return kind.separator.join(self._text(look, kind.item) for _ in range(choose((1, 1, 2, 3))))
            case compound.Pairs():
                return f"{self._text(look, kind.key)}:{self._text(look, kind.item)}"
            case kinds.Reference():
                return self._name(look, kind.kinds)
            case kinds.GivenName():
                return f"New{self.random.randrange(3)}"
            case kinds.Whole():
                return choose(_numbers(kind, _NUMBERS))
        words = (*look.stack.sheet("actor"), *map(look.side, look.world.names("actor")), "1")
        return write(choose(kind.choices)) if kind.choices else write(choose(words))


def option_values(field: Field) -> list[str]:
    """Each choice; of a number, the default, its neighbours and any near bounds."""
    members = field.kind.members if isinstance(field.kind, compound.Either) else (field.kind,)
    near = field.default if type(field.default) is int else 1
    values = [write(field.default)]
    for kind in members:
        values += _numbers(kind, (near - 1, near + 1)) if isinstance(kind, kinds.Whole) else map(_bare, kind.choices)
    return list(dict.fromkeys(values))


def _bare(choice: str) -> str:
    return write(choice) if " " in choice else choice


def _numbers(kind: kinds.Whole, wanted: Iterable[int]) -> list[str]:
    bounds = [each for each in (kind.low, kind.high) if each is not None]
    near = [each for each in bounds if -_LARGEST_BOUND <= each <= _LARGEST_BOUND]
    return [write(each) for each in [*filter(kind.valid, wanted), *near] or bounds[:1]]
