"""Who can be a viewer of a log, and which side and scene each was in at each record. It needs no plugin."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnlog.log.record import Record, Stored
from turnlog.log.wire import unpack
from turnlog.schema.names import fold
from turnlog.visibility.audience import Viewer

_TELLING = {"actor-added", "corrected", "hidden", "scene-joined", "sheet-brought-back"}
_TELLING |= {"in-scene", "sheet-taken-in", "sheet-filled", "scene-opened", "scene-struck"}


class Cast:
    def __init__(self) -> None:
        self.viewers: dict[str, Viewer] = {}
        self.public: set[str] = set()
        self._lent: dict[str, tuple[str | None, str]] = {}
        """Each actor's own side, and the one that they are on for a scene."""
        self.stays: dict[str, list[tuple[str, int, int | None]]] = {}
        """For each viewer, the scenes that they have been in."""
        self._scene = ""
        self.read = 0
        """How many records it has taken in."""

    def stored(self) -> tuple[Any, ...]:
        viewers = [(name, side, changes) for name, side, changes, _ in self.viewers.values()]
        return self.read, viewers, sorted(self.public), self._lent, self.stays

    @classmethod
    def restored(cls, stored: Sequence[Any]) -> "Cast":
        cast = cls()
        cast.read, viewers, public, lent, stays = stored
        cast.viewers = {fold(viewer[0]): Viewer(*viewer) for viewer in viewers}
        cast.public, cast._lent = set(public), dict(lent)
        cast.stays = {name: list(each) for name, each in stays.items()}
        return cast

    def note(self, record: Record, rewound_to: int | None) -> None:
        """Takes in the next record."""
        with record.decoding():
            self._note(record, Stored(*unpack(record.payload)), rewound_to)
        self.read = record.n

    def _note(self, record: Record, stored: Stored, rewound_to: int | None) -> None:
        if rewound_to:
            for viewer in list(self.viewers.values()):
                self._put(viewer.name, record.n, viewer.at(rewound_to - 1).side)
            self._rewind_stays(record.n, rewound_to)
        self._scene = ""
        for index, _, _, values in stored.events:
            if (entry := record.schema.events[index]).name in _TELLING and entry.ruleset == "core":
                fields = dict(zip(entry.fields, values, strict=True))
                self._note_event(record.n, entry.name, fields)
                self._note_stay(record, entry.name, fields)
        verb = record.schema.verbs[stored.verb]
        if stored.refusal is None and verb.ruleset != "core" and verb.name not in ("add", "set"):
            # Whatever else is named or acts in the open, such as an expedition, is on no side.
            field = "actor" if verb.styles[:1] == ("actor",) else "name" if stored.audience is None else ""
            name = stored.values[verb.fields.index(field)] if field in verb.fields else None
            if isinstance(name, str) and fold(name) not in self.viewers:
                self.viewers[fold(name)] = Viewer(name, None)

    def _note_event(self, n: int, event: str, fields: Mapping[str, Any]) -> None:
        if event == "actor-added":
            self.public |= set() if fields["hidden"] else {fields["actor"]}
            self._put(fields["actor"], n, fields["side"])
        elif event == "hidden":
            self._put(fields["name"], n, fields["side"])
        elif event == "corrected" and "side" in fields["values"]:
            if (viewer := self.viewers.get(fold(fields["name"]))) and viewer.changes:
                self._put(viewer.name, n, fields["values"]["side"])
        elif event == "scene-joined" and fields["side"]:
            for actor in fields["actors"]:
                self._lent[actor] = (self.viewers[fold(actor)].side, fields["side"])
                self._put(actor, n, fields["side"])
        elif event == "sheet-brought-back" and fields["actor"] in self._lent:
            own, lent = self._lent.pop(fields["actor"])
            if self.viewers[fold(fields["actor"])].side == lent:
                self._put(fields["actor"], n, own)

    def _note_stay(self, record: Record, event: str, fields: Mapping[str, Any]) -> None:
        if event == "in-scene":
            self._scene = fields["scene"]
        elif event in ("sheet-taken-in", "sheet-filled") and self._scene:
            self.stays.setdefault(fold(fields["actor"]), []).append((self._scene, record.n, None))
        elif event == "scene-opened" and record.actor:
            # An expedition is in the fight that it begins.
            self.stays.setdefault(fold(record.actor), []).append((fields["name"], record.n, None))
        elif event == "scene-struck":
            for stays in self.stays.values():
                if stays[-1][0] == fields["name"] and stays[-1][2] is None:
                    stays[-1] = (*stays[-1][:2], record.n)

    def _rewind_stays(self, n: int, to: int) -> None:
        for stays in self.stays.values():
            then = [scene for scene, first, last in stays if first < to <= (last or to)]
            if stays[-1][2] is None:
                stays[-1] = (*stays[-1][:2], n)
            stays += [(scene, n, None) for scene in then[-1:]]

    def _put(self, name: str, n: int, side: str | None) -> None:
        known = self.viewers.get(fold(name), Viewer(name, None))
        if side != known.side or name != known.name:
            self.viewers[fold(name)] = Viewer(name, side, (*known.changes, (n, side)))
