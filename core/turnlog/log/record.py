"""A record as it is read back, with or without its plugin, by the GM or by one player."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import attrs

from turnlog.caching import cached
from turnlog.dice.sources import SOURCES, Faces
from turnlog.errors import DamagedLogError
from turnlog.kernel.refusal import Refusal, to_json
from turnlog.log.lines import write_line
from turnlog.log.schema import EventEntry, Schema, VerbEntry
from turnlog.log.telling import as_told_to
from turnlog.log.wire import MALFORMED, unpack
from turnlog.schema import sentences
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.kinds import Kind
from turnlog.schema.names import script_name
from turnlog.schema.shape import shape_of
from turnlog.visibility.audience import Audience, Viewer, includes, is_decoy, may_see, parts_for

ASK_THE_GM = Refusal("", "ask the GM", {})
WITHHELD = "(something you did not see)"

_PLAIN = Kind()


class Stored(NamedTuple):
    """A record's payload."""

    verb: int
    values: tuple[Any, ...]
    extras: dict[str, Any] | None
    rolls: tuple[tuple[Any, ...], ...]
    events: tuple[tuple[int, int, Audience, tuple[Any, ...]], ...]
    refusal: tuple[int, str | None, dict[str, Any], Audience] | None
    audience: Audience
    id: int | None
    remarks: Audience = None


class StoredRoll(NamedTuple):
    """A `Throw`, with its audience."""

    name: str
    roller: str
    sides: int
    faces: Faces
    source: int
    events_before: int
    occurrence: int
    owner: int
    audience: Audience


@attrs.frozen(slots=False)
class Roll:
    name: str
    by: str
    sides: int
    faces: tuple[int, ...]
    source: str
    """rolled, reported, carried or hypothetical."""
    result: tuple[str, int] | None
    """("total", N) or ("successes", N) for a roll that was reported without faces."""
    occurrence: int
    owner: int
    """The id of the action that it belongs to, which may be an earlier record's."""
    before_event: int

    def to_json(self) -> dict[str, Any]:
        entry = {"name": self.name, "faces": list(self.faces), "source": self.source}
        return entry | ({self.result[0]: self.result[1]} if self.result else {})


@attrs.frozen(slots=False)
class Fact:
    """One event of a record. `fact["total"]` is one of its fields."""

    name: str
    rule: str
    fields: Mapping[str, Any]
    text: str
    _working: tuple[str, ...] | Callable[[], tuple[str, ...]] = attrs.field(eq=False, repr=False)
    place: int = attrs.field(eq=False, repr=False)
    ruleset: str = attrs.field(default="", eq=False, repr=False)

    @property
    def working(self) -> tuple[str, ...]:
        """The lines of arithmetic, which are worded only when they are read."""
        return self._working() if callable(self._working) else self._working

    def __getitem__(self, field: str) -> Any:
        return self.fields[field.replace("_", "-")]

    def to_json(self) -> dict[str, Any]:
        return {"event": self.name, "rule": self.rule, **to_json(self.fields)}


class Record:
    """One declared action, with its rolls and its events or refusal. It is decoded when first looked at."""

    def __init__(self, n: int, payload: bytes, schema: Schema, viewer: Viewer | None = None) -> None:
        self.n, self.payload, self.schema, self.viewer = n, payload, schema, viewer and viewer.at(n)

    @cached
    def stored(self) -> Stored:
        with self.decoding():
            stored = Stored(*unpack(self.payload))
            well_formed = (
                len(stored.values) == len(self.schema.verbs[stored.verb].fields) and type(stored.id or 0) is int
            )
            if not well_formed or not _PLAIN.valid((stored.values, stored.events, stored.rolls, stored.refusal)):
                raise ValueError
            return stored

    @property
    def id(self) -> int:
        """What its dice are keyed on: its number when it was first declared."""
        return self.stored.id or self.n

    @cached
    def verb(self) -> VerbEntry:
        return self.schema.verbs[self.stored.verb]

    @property
    def action(self) -> str | None:
        return self.verb.name if self.declaration_seen else None

    @property
    def actor(self) -> str | None:
        return str(self.stored.values[0]) if self.declaration_seen and self.verb.styles[:1] == ("actor",) else None

    @cached
    def declaration_seen(self) -> bool:
        return self._is_in_its_scene and self._sees(self.stored.audience)

    @cached
    def fields(self) -> dict[str, Any]:
        """The action's own fields."""
        fields = dict(zip(self.verb.fields, self.stored.values, strict=True)) if self.declaration_seen else {}
        if self.viewer is None:
            return fields
        for name, style in self.verb.style_of.items():
            if style == "fields" and name in fields:
                fields[name] = self._without(fields[name], self.verb.secrets)
        return self._without(fields, self.verb.secrets)

    @cached
    def _is_in_its_scene(self) -> bool:
        """Whether the viewer is in the scene that the record happens in, opens or ends, if there is one."""
        scene = self.viewer and self._scene_named_by("in-scene", "scene-opened", "scene-closed")
        return not (self.viewer and scene) or self.viewer.was_in(scene, self.n)

    @cached
    def extras(self) -> Extras:
        if not self.stored.extras or not self.declaration_seen:
            return NO_EXTRAS
        with self.decoding():
            extras, fields = Extras.restored(self.stored.extras), shape_of(Extras, False).by_name
            if not all(fields[script_name(name)].kind.valid(value) for name, value in extras.given().items()):
                raise ValueError
        if self.viewer is None:
            return extras
        if not extras.by_player and not self._sees(self.stored.remarks):
            extras = extras.but(reason="", note="")
        secret_rolls = self.schema.secret_rolls
        if len(self.rolls) < len(self.stored.rolls) or self.verb.main_roll in secret_rolls:
            extras = extras.without_dice()
        reports = {
            kind: tuple(report for report in getattr(extras, kind) if report[0] not in secret_rolls)
            for kind in ("dice", "totals", "pastes")
        }
        waived = tuple(each for each in extras.waive if not ((rule := self.schema.rule(each)) and rule.secret))
        return extras.but(**reports, waive=waived, added=self._without(dict(extras.added), self.verb.secrets))

    @cached
    def line(self) -> str:
        """The action as a line of a script."""
        with self.decoding():
            return write_line(self.verb, self.fields, self.extras) if self.declaration_seen else WITHHELD

    @cached
    def events(self) -> tuple[Fact, ...]:
        """What happened, without the engine's bookkeeping."""
        with self.decoding():
            entries, rules, facts = self.schema.events, self.schema.rules, []
            is_there = self._is_in_its_scene
            for place, (index, rule, audience, values) in enumerate(self.stored.events):
                if self.viewer and (entries[index].ruleset, entries[index].name) == ("core", "in-scene"):
                    is_there = self.viewer.was_in(values[0], self.n) if values[0] else self._is_in_its_scene
                elif is_there and not entries[index].quiet and (audience is None or self._sees(audience)):
                    facts.append(self._fact(place, entries[index], rules[rule].id, values, audience))
            return tuple(facts)

    @cached
    def thrown(self) -> tuple[StoredRoll, ...]:
        """Every roll as it is stored, whoever the viewer is."""
        with self.decoding():
            return tuple(StoredRoll(*stored) for stored in self.stored.rolls)

    @cached
    def rolls(self) -> tuple[Roll, ...]:
        if not self.stored.rolls:
            return ()
        with self.decoding():
            return tuple(self._roll(thrown) for thrown in self.thrown if self._sees_roll(thrown))

    @cached
    def refused(self) -> Refusal | None:
        if self.stored.refusal is None or not self.declaration_seen:
            return None
        with self.decoding():
            index, template, details, audience = self.stored.refusal
            rule = self.schema.rules[index]
            if self.viewer and (rule.secret or not self._sees(audience)):
                return ASK_THE_GM
            return Refusal.worded(rule.id, template or rule.refusal, dict(details))

    @property
    def is_public(self) -> bool:
        """Whether every player reads it alike."""
        stored = self.stored
        told = (audience for index, _, audience, _ in stored.events if not self.schema.events[index].quiet)
        audiences = (
            stored.audience,
            stored.remarks,
            stored.refusal and stored.refusal[-1],
            *told,
            *(roll[-1] for roll in stored.rolls),
        )
        return not any(audiences) and not self._scene_named_by("in-scene", "scene-opened", "scene-closed")

    @property
    def seen(self) -> bool:
        """Whether the viewer sees anything of it."""
        return self.declaration_seen or bool(self.events)

    @cached
    def scene(self) -> str | None:
        """The scene that it happened in or opened."""
        return self._scene_named_by("in-scene", "scene-opened") if self._is_in_its_scene else None

    def _scene_named_by(self, *events: str) -> str | None:
        with self.decoding():
            for index, _, _, values in self.stored.events:
                entry = self.schema.events[index]
                if entry.name in events and entry.ruleset == "core":
                    return str(values[0]) or None
        return None

    @property
    def resumes(self) -> tuple[int, ...]:
        """The ids of the earlier actions that this record plays out."""
        with self.decoding():
            found = [
                values[0] for index, _, _, values in self.stored.events if self.schema.events[index].name == "resumed"
            ]
            return tuple(int(ticket) for tickets in found for ticket in tickets)

    def sees_whole(self, audience: Audience) -> bool:
        """Whether the viewer gets more than the sentence of an event that has this audience."""
        return self._sees(audience) and (not self.viewer or includes(parts_for(audience).arithmetic, self.viewer))

    def event(self, name: str, /, **fields: Any) -> Fact | None:
        """The first event of this name with these fields."""
        named = (fact for fact in self.events if fact.name == name)
        return next((fact for fact in named if all(fact[field] == value for field, value in fields.items())), None)

    def to_json(self) -> dict[str, Any]:
        return {
            "n": self.n,
            "line": self.line,
            "actor": self.actor,
            "action": self.action,
            "refused": self.refused.to_json() if self.refused else None,
            "rolls": [
                roll.to_json() | ({"by": roll.by} if roll.by not in ("", self.actor) else {}) for roll in self.rolls
            ],
            "events": [fact.to_json() for fact in self.events],
            **({"scene": self.scene} if self.scene else {}),
            **({"seat": self.extras.seat, "posted": self.extras.posted} if self.extras.seat else {}),
            **({"replays": self.extras.replays} if self.extras.replays else {}),
            **({"bot": self.extras.bot} if self.extras.bot else {}),
        }

    def decoding(self) -> "Record":
        """As a context, a record turns whatever made-up contents raise into a DamagedLogError."""
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is not None and isinstance(error, MALFORMED):
            raise DamagedLogError(f"record {self.n} is damaged: its contents are malformed") from error

    def __repr__(self) -> str:
        return f"<Record {self.n}: {self.line}>"

    def _sees(self, audience: Audience) -> bool:
        if audience is None:
            return True
        with self.decoding():
            return may_see(audience, self.viewer) if self.viewer else not is_decoy(audience)

    def _sees_roll(self, thrown: StoredRoll) -> bool:
        """A roll is withheld with the event that it led to."""
        if self.viewer is None:
            return True
        if thrown.name in self.schema.secret_rolls or not self._is_in_its_scene or not self._sees(thrown.audience):
            return False
        for index, _, audience, _ in self.stored.events[thrown.events_before :]:
            entry = self.schema.events[index]
            if (
                not entry.quiet
                and entry.name not in ("amended", "adjusted", "shifted", "modified")
                and not is_decoy(audience)
            ):
                return self.sees_whole(audience) and not entry.secrets
        return self.declaration_seen and self.refused is not ASK_THE_GM

    def _roll(self, thrown: StoredRoll) -> Roll:
        name, by, sides, faces, source, before, occurrence, owner, _ = thrown
        if not {int}.issuperset(map(type, (sides, *faces, before, occurrence, owner))):
            raise ValueError
        result = None if sides else ("successes" if occurrence else "total", faces[0])
        return Roll(
            str(name),
            str(by),
            sides,
            faces if sides else (),
            SOURCES[source],
            result,
            occurrence,
            owner or self.id,
            before,
        )

    def _fact(self, place: int, entry: EventEntry, rule: str, values: tuple[Any, ...], audience: Audience) -> Fact:
        fields = self._without(dict(zip(entry.fields, values, strict=True)), entry.secrets)
        text, working = entry.text, entry.working
        if entry.remarks and not self._sees(self.stored.remarks):
            fields |= dict.fromkeys(entry.remarks, "")
            entry = attrs.evolve(entry, text=entry.public or text)
        if self.viewer:
            text, working, fields = as_told_to(self.viewer, entry, parts_for(audience), fields)
        steps = partial(self._worded, working, fields) if working else ()
        listed = (
            {name: value for name, value in fields.items() if name not in entry.unlisted} if entry.unlisted else fields
        )
        return Fact(entry.name, rule, listed, sentences.render(text, fields), steps, place, entry.ruleset)

    def _worded(self, lines: tuple[str, ...], fields: Mapping[str, Any]) -> tuple[str, ...]:
        with self.decoding():
            return tuple(filter(None, (sentences.render(line, fields) for line in lines)))

    def _without(self, fields: dict[str, Any], secrets: tuple[str, ...]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name not in secrets} if self.viewer else fields
