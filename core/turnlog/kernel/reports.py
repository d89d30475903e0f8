"""What one action reported, adjusted and waived, and how much of it has been used."""

from fractions import Fraction
from typing import NamedTuple

from turnlog.dice.expressions import Expression, bare
from turnlog.dice.sources import Faces
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Refused
from turnlog.kernel.pasting import Paste
from turnlog.registry.specs import Rule
from turnlog.schema.data import Event
from turnlog.schema.extras import Extras

Key = tuple[str, str]
"""A roll's name, and its roller or "" for anyone."""


class PartOf(NamedTuple):
    """With `adds_up`, the ruleset does not itself count the part into what the whole came to."""

    roll: str
    adds_up: bool


class Reports:
    def __init__(self, extras: Extras, main_roll: str, non_strict: bool, used: tuple[str, ...] = ()) -> None:
        self.extras, self.non_strict = extras, non_strict or extras.non_strict
        self.choose_main_roll(main_roll)
        self.adjust = dict(extras.adjust)
        self.used = set(used)
        """The adjustments that were applied, and the waived rules that were consulted."""
        self._taken: dict[Key, tuple[int, int]] = {}
        self._repeating: set[Key] = set()

    def choose_main_roll(self, main_roll: str) -> None:
        extras, self.main_roll = self.extras, main_roll
        self.queues = {(name or main_roll, roller): list(faces) for name, roller, faces in extras.dice}
        self.totals = {(name, roller): total for name, roller, total in extras.totals}
        self.totals |= {} if extras.total is None else {(main_roll, ""): extras.total}
        self.successes = extras.successes
        self.pastes = {
            (name or main_roll, by): Paste(name or main_roll, text, name in ("", main_roll))
            for name, by, text in extras.pastes
        }
        self.latest_paste: dict[str, Paste] = {}
        """For each roll's name, the post that its latest throw came from."""

    def take(self, name: str, roller: str, count: int, sides: int, repeats: bool) -> Faces:
        """Up to `count` reported faces for a roll."""
        pasted: Faces = ()
        self.latest_paste.pop(name, None)
        if self.pastes and (paste := self._paste(name, roller)) and paste.faces_left:
            pasted = paste.take(roller, count, sides, repeats, self.non_strict or bool(self._queue(name, roller)[1]))
            self.latest_paste |= {name: paste} if pasted else {}
        return pasted + self._take_typed(name, roller, count - len(pasted), sides, repeats)

    def borrow(self, name: str, roller: str, count: int, sides: int, whole: PartOf) -> Faces:
        """Faces from the post of the roll that this one is a part of."""
        paste = self._paste(whole.roll, roller)
        faces = paste.lend(count, sides) if paste and (paste.used or len(paste.faces_left) > count) else ()
        if paste and faces and whole.adds_up:
            self.latest_paste[name] = paste
        return faces

    def formula_of(self, name: str, roller: str, text: str) -> Expression | None:
        """If the post for a roll has this very formula, it means what it meant to the bot that threw it."""
        paste = self._paste(name, roller)
        return paste.post.expression if paste and bare(paste.post.formula) == bare(text) else None

    def _take_typed(self, name: str, roller: str, count: int, sides: int, repeats: bool) -> Faces:
        key, queue = self._queue(name, roller)
        if repeats:
            self._repeating |= {(name, roller), (name, "")}
        if not queue or not count:
            return ()
        faces = tuple(queue[:count])
        if impossible := [face for face in faces if not 1 <= face <= sides]:
            if self.non_strict:
                return ()
            raise impossible_face(name, impossible[0], sides)
        taken = self._taken.get(key, (0, 0))[0]
        if len(faces) < count and not (self.non_strict or repeats):
            raise _wrong_count(name, taken + count, sides, taken + len(faces))
        del queue[:count]
        self._taken[key] = (taken + len(faces), sides)
        return faces

    def take_result(self, field: str, name: str, roller: str, adds: int | None) -> int | None:
        """The `total` or `successes` that stands in place of a roll, once. `adds` is the sheet's modifier, if known."""
        if self.pastes and (paste := self._paste(name, roller)) and paste.stands_as(field):
            return paste.take_total(roller, adds)
        if field == "total":
            return self.totals.pop((name, roller) if (name, roller) in self.totals else (name, ""), None)
        result, self.successes = (self.successes, None) if name == self.main_roll else (None, self.successes)
        return result

    def has_total(self, name: str) -> bool:
        pasted = (key for key, paste in self.pastes.items() if paste.is_idle_total)
        return any(roll == name for roll, _ in (*self.totals, *pasted))

    def all_faces(self, name: str) -> Faces:
        """Those that were reported for a roll, used or not."""
        pasted = (face for (roll, _), paste in self.pastes.items() if roll == name for face, _ in paste.post.dice)
        typed = (faces for roll, _, faces in self.extras.dice if (roll or self.main_roll) == name)
        return (*pasted, *next(typed, ()))

    def refuse_surplus(self) -> None:
        """A roll that cannot repeat was given more faces than it has dice."""
        for key, (taken, sides) in self._taken.items():
            if self.queues[key] and key not in self._repeating and not self.non_strict:
                raise _wrong_count(key[0], taken, sides, taken + len(self.queues[key]))

    def remainder(self) -> Extras:
        """What a later record will need."""
        main = (self.main_roll, "")
        return self.extras.but(
            dice=tuple((name, roller, tuple(faces)) for (name, roller), faces in self.queues.items() if faces),
            total=self.totals.get(main),
            totals=tuple((*key, total) for key, total in self.totals.items() if key != main),
            successes=self.successes,
            pastes=tuple((*key, paste.text) for key, paste in self.pastes.items() if not paste.used),
            reason=self.extras.reason if self.adjust else "",
            note="",
            explicit=(),
            non_strict=False,
            scene=None,
            ruleset="",
            bot="",
            replays=None,
            seat="",
            by_player=False,
            posted="",
            post="",
            queued=False,
            continues=False,
        )

    def unused(self) -> list[tuple[Event, Rule, str]]:
        """Each with the name of the roll that it is about, if any."""
        left = {key: tuple(faces) for key, faces in self.queues.items()}
        left |= {key: paste.faces_left + left.get(key, ()) for key, paste in self.pastes.items()}
        totals = self.totals | {key: each.post.total for key, each in self.pastes.items() if each.is_idle_total}
        about: list[tuple[Event, str]] = [
            (core.DiceUnused(name or "dice", faces), name) for (name, _), faces in left.items() if faces
        ]
        about += [
            (core.DiceUnused("total" if name == self.main_roll else f"total.{name}", (), total), name)
            for (name, _), total in totals.items()
        ]
        if self.successes is not None:
            about.append((core.DiceUnused("successes", (), self.successes), self.main_roll))
        idle = (core.AdjustUnused(name, Fraction(by)) for name, by in self.adjust.items() if name not in self.used)
        return [*((event, core.DICE, name) for event, name in about), *((event, core.ADJUST, "") for event in idle)]

    def _queue(self, name: str, roller: str) -> tuple[Key, list[int]]:
        key = (name, roller) if self.queues.get((name, roller)) else (name, "")
        return key, self.queues.get(key, [])

    def _paste(self, name: str, roller: str) -> Paste | None:
        return self.pastes.get((name, roller)) or self.pastes.get((name, ""))


def impossible_face(name: str, face: int, sides: int) -> Refused:
    template = "the {roll=roll?|{roll} }roll needs faces from 1 to {sides}, and {face} was reported"
    return Refused(core.DICE, template, {"roll": name or "main", "face": face, "sides": sides})


def _wrong_count(name: str, needed: int, sides: int, given: int) -> Refused:
    return Refused(core.DICE, None, {"roll": name, "needed": needed, "sides": sides, "given": given})
