"""What is read off the end of a trial: the fields that were asked about, or else what a player would ask."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.schema.literals import unquote, write
from turnlog.schema.names import fold, keyword, unknown
from turnlog.script.words import one_line
from turnlog.state.rows import whereabouts

Happening = tuple[str, Mapping[str, Any]]
"""An event's name and its fields."""

_DOERS = ("attacker", "actor")
_CHANCES = ("hit", "success")


class Measure(NamedTuple):
    """`name` is how `--of` would ask for it, and `about` narrows that to some actors."""

    name: str
    about: tuple[tuple[str, str], ...] = ()
    title: str = ""
    otherwise: bool | None = None
    """Its value in a trial that has none."""

    @property
    def explicit(self) -> str:
        return " ".join([self.name, *(f"{field}={write(value)}" for field, value in self.about)])


class Asked:
    """`of` holds EVENT.FIELD, EVENT or ACTOR.FIELD, the first two with any FIELD=VALUE after them."""

    def __init__(self, look: Look, of: Sequence[str], actors: Iterable[str]) -> None:
        self.before, self.actors = look, {fold(actor) for actor in actors}
        self.measures = {typed: _read(look, typed) for typed in of}
        self.repeated: set[str] = set()
        """The events that some trial had more than one of."""

    def __contains__(self, shown: object) -> bool:
        """Whether an EVENT or an EVENT.FIELD bears on the answer."""
        for measure in self.measures.values():
            event = measure.name.partition(".")[0]
            if shown in (event, measure.name, *(f"{event}.{field}" for field, _ in measure.about)):
                return True
        return False

    def read(self, happened: Sequence[Happening], after: Look, totals: bool = True) -> dict[Measure, Any]:
        """With `totals`, those stand in when nothing was asked for and there is no hit, check or harm."""
        if not self.measures:
            return _usual(self.before, happened, after) or (_totals(happened) if totals else {})
        values: dict[Measure, Any] = {}
        for measure in self.measures.values():
            if measure.title:
                actor, _, field = measure.name.rpartition(".")
                values[measure] = _where(after, actor).sheet(actor).get(field)
            else:
                values |= self._of_event(measure, happened)
        return values

    def _of_event(self, measure: Measure, happened: Sequence[Happening]) -> dict[Measure, Any]:
        """The first such event, and under a title of its own the first that is the doing of a line's actor."""
        event, _, field = measure.name.partition(".")
        alike = [fields for name, fields in happened if name == event and _matches(fields, measure.about)]
        own = [each for each in alike if any(fold(str(each.get(role))) in self.actors for role in _DOERS)]
        self.repeated |= {event} if len(own or alike) > 1 else set()
        found = {measure: alike, own_of(measure): own}
        return {key: events[0].get(field) if field else True for key, events in found.items() if events}


def own_of(measure: Measure) -> Measure:
    return measure._replace(title="own")


def _read(look: Look, typed: str) -> Measure:
    owner, _, last = typed.strip().rpartition(".")
    words = one_line(typed)
    name, _, field = keyword(words.verb).partition(".")
    specs = [spec for spec in look.stack.event_of.values() if spec.name == name and not spec.quiet]
    if not specs and (actor := look.world.home.named(unquote(owner)) or look.world.named(unquote(owner))):
        if keyword(last) not in (sheet := _where(look, actor).sheet(actor)):
            raise InputError(f"{actor} has an {unknown('field', last, sheet)}")
        return Measure(f"{actor}.{keyword(last)}", title=f"{actor}'s {keyword(last)} afterwards")
    if not specs or words.values or words.actor:
        known = (spec.name for spec in look.stack.event_of.values() if not spec.quiet)
        raise InputError(f"--of takes EVENT.FIELD, and has an {unknown('event', name if not specs else typed, known)}")
    fields = {each.name for spec in specs for each in spec.shape.fields if not (look.viewer and each.secret)}
    about = tuple((keyword(each), unquote(raw)) for each, raw in words.fields)
    for each in filter(None, (field, *dict(about))):
        if each not in fields:
            raise InputError(f"{name} has an {unknown('field', each, fields)}")
    return Measure(f"{name}.{field}" if field else name, about, otherwise=None if field else False)


def _matches(fields: Mapping[str, Any], wanted: tuple[tuple[str, str], ...]) -> bool:
    return all(fold(unquote(write(fields.get(field)))) == fold(value) for field, value in wanted)


def _usual(before: Look, happened: Sequence[Happening], after: Look) -> dict[Measure, Any]:
    """Who hits or succeeds, how much each target is hurt, and who falls."""
    values: dict[Measure, Any] = {}
    for name, fields in happened:
        for field in _CHANCES:
            if type(fields.get(field)) is bool:
                about = _parties(fields)
                who = [actor for _, actor in about]
                title = (
                    " hits ".join(who)
                    if field == "hit" and who[1:]
                    else f"{''.join(who[:1]) or 'It'} succeeds ({name})"
                )
                values.setdefault(Measure(f"{name}.{field}", about, title), fields[field])
    concerned = (actor for _, fields in happened for _, actor in _parties(fields))
    for actor in dict.fromkeys(each for each in concerned if _where(before, each).world.kind_of(each) == "actor"):
        was, now = _where(before, actor), _where(after, actor)
        if harm := _harm(was, now, actor, happened):
            values |= harm
        if _stands(was, actor) and not was.is_private(actor) and (harm or not _stands(now, actor)):
            values[Measure(f"{actor}.falls", title=f"{actor} falls", otherwise=False)] = not _stands(now, actor)
    return values


def _totals(happened: Sequence[Happening]) -> dict[Measure, int]:
    values: dict[Measure, int] = {}
    for name, fields in happened:
        for field in ("total", "successes"):
            if type(fields.get(field)) is int:
                values.setdefault(Measure(f"{name}.{field}", _parties(fields), f"The {field} ({name})"), fields[field])
    return values


def _harm(was: Look, now: Look, actor: str, happened: Sequence[Happening]) -> dict[Measure, int]:
    """`damaged.damage` is the whole blow. Other events' `damage` may be before armour, so lost health comes next."""
    blows = [
        (name, fields["damage"])
        for name, fields in happened
        if fields.get("target") == actor and type(fields.get("damage")) is int
        if name == "damaged" or not was.stack.health
    ]
    if blows:
        dealt = sum(damage for name, damage in blows if name == blows[-1][0])
        return {Measure(f"{blows[-1][0]}.damage", (("target", actor),), f"Damage to {actor}"): dealt}
    old, new = (each.health(actor) if each.world.kind_of(actor) else None for each in (was, now))
    lost = old[0] - new[0] if old and new else 0
    return {Measure(f"{actor}.damage", title=f"Damage to {actor}, as health lost"): lost} if lost > 0 else {}


def _parties(fields: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    return tuple((role, fields[role]) for role in (*_DOERS, "target") if isinstance(fields.get(role), str))


def _stands(look: Look, actor: str) -> bool:
    return look.in_play(actor) and not look.is_down(actor)


def _where(look: Look, actor: str) -> Look:
    return look.at(whereabouts(look.world, actor).scene) if look.world.shared.scenes else look
