"""A dice bot's line while its action is decided: its faces are handed out, and its total is held against the ruling."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from turnlog.dice.pasted import read_post
from turnlog.dice.sources import Faces
from turnlog.kernel.look import Refused
from turnlog.kernel.vocabulary import DICE, rules
from turnlog.schema.data import Event
from turnlog.schema.markers import Name, Unlisted

PASTE = rules.rule(
    "paste",
    """A pasted line supplies the faces of its dice, and the ruling adds what the sheet says. A line that shows no faces
    is taken as a reported total.""",
    source="turnlog",
    waivable=False,
)


@rules.event(
    "paste-differs",
    "The post gives {posted} for the {roll=roll?|{roll} }roll{adds?, adding {adds:+} to its dice}"
    "{spare?, with {spare} that nothing on the sheet explains}. "
    "By the sheet and the rules, the {spare?other|same} dice give {ruled}, and that stands.",
    audited=True,
    private="",
)
class PasteDiffers(Event):
    actor: Name | None
    roll: str
    posted: int
    ruled: int
    adds: Unlisted[int]
    spare: Unlisted[str] = ""


@rules.event(
    "paste-miscounted",
    "The post's own sum is wrong: {formula} with the faces that it shows comes to {sum}, and it says {posted}.",
    audited=True,
    private="",
)
class PasteMiscounted(Event):
    actor: Name | None
    formula: str
    posted: int
    sum: int


@rules.event(
    "paste-unchecked",
    "{faces?The ruling uses the post's faces, and has no total to hold against its {posted}."
    "|The post shows no faces, so its total of {posted} stands as reported. It adds {adds:+}"
    "{sheet=none?, which was not checked against the sheet|, but the sheet adds {sheet:+}}.}",
    audited=True,
    private="",
)
class PasteUnchecked(Event):
    actor: Name | None
    posted: int
    adds: int
    sheet: int | None
    faces: Unlisted[bool]


@rules.event(
    "paste-sorted",
    "This dice bot sorts its faces unless it is told not to, and their order can matter in the {roll} roll. "
    "They are taken as posted: {faces}. If they were sorted, roll again unsorted.",
    audited=True,
    private="",
)
class PasteSorted(Event):
    actor: Name | None
    roll: str
    faces: tuple[int, ...]


class Paste:
    def __init__(self, roll: str, text: str, is_main: bool) -> None:
        self.roll, self.text, self.post, self._is_main = roll, text, read_post(text), is_main
        self.used = self.order_matters = False
        self.events_before = 0
        """How many events the record had when the post's faces were last taken."""
        self.ruled: dict[str, int] = {}
        """The `total` or the `successes` that the ruleset says its faces came to."""
        self._waiting = list(self.post.dice)
        self._needed: list[int] = []
        self._roller: str | None = None
        self._repeats = False
        self._sheet_adds: int | None = None

    @property
    def faces_left(self) -> Faces:
        return tuple(face for face, _ in self._waiting)

    @property
    def is_idle_total(self) -> bool:
        return not (self.post.dice or self.used)

    def require_sides(self, sides: int | None) -> None:
        """Where a roll's dice are known beforehand, a wrong post is refused at once, though the roll may come later."""
        if sides and all(pool.sides != sides for pool in self.post.expression.root.pools()):
            raise self._wrong_dice(f"d{sides}")

    def take(self, roller: str, count: int, sides: int, repeats: bool, non_strict: bool) -> Faces:
        """Dice are matched by their sides, so a post may list them in another order than the sheet."""
        if count == self.post.expression.dice and len(self._waiting) == len(self.post.dice):
            self._waiting = list(self.post.all_at_once)
        taken = [die for die in self._waiting if die[1] == sides][:count]
        self._needed += [sides] * count
        self._repeats |= repeats
        if len(taken) < count and not (non_strict or (repeats and taken)):
            raise self._wrong_dice(_dice(self._needed))
        for die in taken:
            self._waiting.remove(die)
        self.used, self._roller = self.used or bool(taken), roller or None
        return tuple(face for face, _ in taken)

    def lend(self, count: int, sides: int) -> Faces:
        """Its last dice of a size, if it has so many, for another roll that is a part of this one."""
        places = [place for place, die in enumerate(self._waiting) if die[1] == sides][-count:]
        faces = tuple(self._waiting[place][0] for place in places)
        if len(faces) < count:
            return ()
        self._waiting = [die for place, die in enumerate(self._waiting) if place not in places]
        return faces

    def stands_as(self, field: str) -> bool:
        return self.is_idle_total and (field == "successes") == self.post.counts_successes

    def take_total(self, roller: str, adds: int | None) -> int:
        self.used, self._roller, self._sheet_adds = True, roller or None, adds
        return self.post.total

    def findings(self, events: Sequence[Event]) -> Iterator[Event]:
        """What there is to say about the post, given the record's events."""
        post, actor, adds = self.post, self._roller, self.post.expression.modifier
        if not post.dice:
            if self._sheet_adds != adds:
                yield PasteUnchecked(actor, post.total, adds, self._sheet_adds, False)
            return
        if post.may_be_sorted and self.order_matters:
            yield PasteSorted(actor, self.roll, tuple(face for face, _ in post.dice))
        if post.worked_out not in (None, post.total):
            yield PasteMiscounted(actor, post.formula, post.total, post.worked_out or 0)
        field = "successes" if post.counts_successes else "total"
        later = events[self.events_before :] if self._is_main else ()
        ruled = self.ruled.get(field) if self.ruled else _first_shown(field, later)
        spare = "" if self._repeats else _dice(sides for _, sides in self._waiting)
        if ruled is None and adds:
            yield PasteUnchecked(actor, post.total, adds, None, True)
        elif ruled is not None and (spare or ruled != post.total):
            self._waiting = self._waiting if self._repeats else []
            yield PasteDiffers(actor, self.roll, post.total, ruled, adds, spare)

    def _wrong_dice(self, needed: str) -> Refused:
        pools = self.post.expression.root.pools()
        given = _dice([sides for _, sides in self.post.dice] or [p.sides for p in pools for _ in range(p.count)])
        template = "the {roll=roll?|{roll} }roll needs {needed}, and the post has {given}"
        return Refused(DICE, template, {"roll": self.roll, "needed": needed, "given": given})


def _first_shown(field: str, events: Iterable[Event]) -> int | None:
    """For a ruleset that does not say what its main roll came to, the next event with such a field does."""
    return next((value for event in events if type(value := getattr(event, field, None)) is int), None)


def _dice(sides: Iterable[int]) -> str:
    return " + ".join(f"{count}d{each}" for each, count in Counter(sides).items())
