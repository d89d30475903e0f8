"""The d616 roll, with its Edges and Troubles, and the plain checks made with it."""

from operator import concat
from typing import Annotated, Literal, NamedTuple, Protocol

from turnlog import Checked, Count, Event, Fields, Look, Matters, Name, Turn, Unlisted
from turnlog.toolkit import Skills
from turnlog_d616.book import BASE, Profile, rules

ROLL = rules.rule(
    "roll",
    """(base) Add an ability to three d6, and succeed on the target number or more. A 1 on the middle die is worth 6,
    outranks every other face and makes the roll Fantastic. 6-1-6 cannot fail and suffers no Trouble. An Edge cancels a
    Trouble. For each Trouble that remains the best die is thrown again and the worse face kept. For each Edge, the die
    that the player names, or else the worst, is thrown again and the better face kept. Of equal dice, the leftmost is
    taken (reading). A reported total already includes the ability and any rerolls. With edges=after, an attacker who
    has named no die chooses each one after seeing the dice.""",
    source=BASE,
    options=("edges",),
    waivable=False,
)

MARVEL = 1
rules.face("M", MARVEL, die=2, of=3)
ULTIMATE = (6, MARVEL, 6)
ABILITIES = ("melee", "agility", "resilience", "vigilance", "ego", "logic")
SKILLS = Skills(rules, ROLL, ABILITIES, "adds no ability")
USUAL_TN = 10
REROLLS = {"trouble": 6, "edge": 6}

Edges = Annotated[Count, "Edges on the roll"]
Troubles = Annotated[Count, "Troubles on the roll, beside those that the rules work out"]
EdgeDie = Annotated[tuple[Literal[1, 2, 3], ...], "the die that Edges reroll, or one for each; by default, the worst"]
Fantastic = Annotated[bool, "with total=: the middle die showed its 1"]


class Declaration(Protocol):
    @property
    def edge(self) -> int: ...
    @property
    def trouble(self) -> int: ...
    @property
    def edge_die(self) -> tuple[int, ...]: ...
    @property
    def fantastic(self) -> bool: ...


@rules.extend_checks
class Circumstances(Fields):
    edge: Edges = 0
    trouble: Troubles = 0
    edge_die: EdgeDie = ()
    fantastic: Fantastic = False


class Result(NamedTuple):
    """The dice are at their worth, or 0 when only a total was reported."""

    left: int
    middle: int
    right: int
    total: int
    fantastic: bool
    ultimate: bool

    def meets(self, tn: int) -> bool:
        return self.ultimate or self.total >= tn


class RollEvent(Event):
    """What every event about a d616 roll begins with: the ability, and then a Result."""

    ability: int
    left: int
    middle: int
    right: int
    total: int
    fantastic: bool
    ultimate: bool


def arithmetic(ability: str) -> str:
    """The working of a RollEvent."""
    return (
        "Roll: {left?{left} + {middle}{fantastic? (the middle die's 1)} + {right} + "
        + ability
        + " {ability} = {total}|{total}, as reported}{ultimate?; 6-1-6 succeeds whatever the target number}"
    )


@rules.event(
    "cancelled",
    "{edges:Edge/Edges} and {troubles} Trouble cancel one for one, "
    "leaving {edge?{edge:Edge/Edges}|{trouble?{trouble} Trouble|neither}}.",
)
class Cancelled(Event):
    edges: int
    troubles: int
    edge: int
    trouble: int


_OLD, _NEW = "{die=2?{old=1?Fantastic }}{old}", "{die=2?{new=1?Fantastic }}{new}"


@rules.event(
    "rerolled",
    "{edge?An Edge|Trouble} rerolls the {die=1?first|{die=2?middle|last}} die: "
    f"{{changed?the {_OLD} becomes a {_NEW}|a {_NEW} comes up, and the {_OLD} stands}}.",
    working="{edge?The better|The worse} of {old} and {new} is kept{die=2?; on this die, 1 is the best face}",
    private="",
)
class Rerolled(Event):
    edge: bool
    die: int
    old: int
    new: int
    changed: Unlisted[bool]


@rules.calculation("ability", ROLL)
def ability_score(look: Look, actor: str, ability: str) -> int:
    """What an actor adds to a roll of melee, agility, resilience, vigilance, ego or logic."""
    score: int = getattr(look.world.get(Profile, actor), ability)
    return score


def roll_d616(turn: Turn, name: str, actor: str, ability: int, trouble: int, declared: Declaration) -> Result:
    """`trouble` is net of Edges, so it is below 0 when Edges remain."""
    total = turn.reported_total(name, adds=ability)
    if total is not None:
        return Result(0, 0, 0, total, declared.fantastic, declared.fantastic and total - ability == 18)
    faces = throw(turn, name, actor, ability, trouble, declared)
    if trouble < 0 or (trouble and faces != ULTIMATE):
        faces = rerolled(turn, actor, faces, trouble, declared.edge_die)
    if declared.fantastic and not (faces[1] == MARVEL and turn.reported_faces(name)):
        turn.refuse(ROLL, "fantastic=yes goes with total=; otherwise the middle die says whether a roll is Fantastic")
    return result_of(faces, ability)


def throw(turn: Turn, name: str, actor: str, ability: int, trouble: int, declared: Declaration) -> tuple[int, ...]:
    """The three dice, before any reroll."""
    if declared.edge and trouble + declared.edge > 0:
        turn.emit(Cancelled(declared.edge, trouble + declared.edge, max(-trouble, 0), max(trouble, 0)), ROLL)
    faces = turn.roll(name, 3, 6, by=actor)
    turn.came_to(name, result_of(faces, ability).total)
    return faces


def result_of(faces: tuple[int, ...], ability: int) -> Result:
    left, middle, right = faces
    worth = 6 if middle == MARVEL else middle
    return Result(left, worth, right, left + worth + right + ability, middle == MARVEL, faces == ULTIMATE)


def rerolled(turn: Turn, actor: str, faces: tuple[int, ...], trouble: int, picks: tuple[int, ...]) -> tuple[int, ...]:
    edge = trouble < 0
    name, count = "edge" if edge else "trouble", abs(trouble)
    # Too few faces are refused, but spare ones are only noted: the player may not have known what would cancel.
    spare = len(turn.reported_faces(name) or ()) > count
    matters = Matters(lambda face: (face,), concat, lambda new: _reroll(faces, new, edge, picks)[0], ("rerolled",))
    kept, rerolls = _reroll(faces, turn.roll(name, count, 6, by=actor, repeats=spare, matters=matters), edge, picks)
    for reroll in rerolls:
        turn.emit(Rerolled(edge, *reroll), ROLL)
    return kept


def _reroll(
    faces: tuple[int, ...], thrown: tuple[int, ...], edge: bool, picks: tuple[int, ...]
) -> tuple[tuple[int, ...], list[tuple[int, int, int, bool]]]:
    """The faces that are kept, and for each reroll its die, the old face, the new, and whether that is kept."""
    kept, rerolls = list(faces), []
    for number, new in enumerate(thrown):
        merits = [kept[0], _merit(1, kept[1]), kept[2]]
        if edge and picks:
            die = picks[min(number, len(picks) - 1)] - 1
        else:
            die = merits.index(min(merits) if edge else max(merits))
        changed = _merit(die, new) > merits[die] if edge else _merit(die, new) < merits[die]
        rerolls.append((die + 1, kept[die], new, changed))
        if changed:
            kept[die] = new
    return tuple(kept), rerolls


def _merit(die: int, face: int) -> int:
    return 7 if die == 1 and face == MARVEL else face


@rules.event(
    "checked",
    "{actor} rolls {total} for {skill} against TN {tn}: {fantastic?a Fantastic|a} {success?success|failure}"
    "{ultimate?, as 6-1-6 cannot fail}.",
    working=arithmetic("{skill=a check?ability|{skill}}"),
    private="{actor} rolls {total} for {skill}: {fantastic?a Fantastic|a} {success?success|failure}.",
)
class CheckMade(RollEvent):
    actor: Name
    skill: str
    tn: int
    success: bool


@rules.makes_check
def make_check(turn: Turn, actor: str, skill: str | None, difficulty: int | None, roll: str) -> Checked:
    """A skill that is none of the six abilities adds nothing."""
    named = SKILLS.named(turn, skill)
    ability = int(ability_score(turn, actor, named)) if named else 0
    tn = USUAL_TN if difficulty is None else difficulty
    declared = turn.fields(Circumstances) if turn.actor == actor else Circumstances()
    result = roll_d616(turn, roll, actor, ability, declared.trouble - declared.edge, declared)
    turn.emit(CheckMade(ability, *result, actor, skill or "a check", tn, result.meets(tn)), ROLL)
    return Checked(result.total, result.meets(tn))
