"""Putting a group at Close range of one another."""

from turnlog import Event, GmAction, InputError, Name, Turn
from turnlog_wish.book import rules, wish
from turnlog_wish.positions import put_after, space

CLOSE = rules.rule(
    "close",
    """All the members of a group can be at Close range of one another, and each is then one maneuver from engaging any
    other. (reading) The first one named stays put and the rest stand round them, so the way to anyone outside the group
    leads past the first. Under the tape no more than 6 fit.""",
    source=wish("Close and Engaged"),
    waivable=False,
)


@rules.action("gather", positional=("actors",))
class Gather(GmAction):
    """Put two or more actors at Close range of one another, round the first."""

    actors: tuple[Name, ...]


@rules.event("gathered", "{actors:list} are at Close range of one another.")
class Gathered(Event):
    actors: tuple[Name, ...]


@rules.decide
def gather(turn: Turn, action: Gather) -> None:
    actors, table = tuple(dict.fromkeys(action.actors)), space(turn)
    if len(actors) < 2:
        raise InputError("gather needs at least two different actors, as in: gather Ann Bob Cy")
    middle = table.spot_of(actors[0])
    for place, actor in enumerate(actors[1:]):
        trip = table.around(middle, place)
        if trip is None:
            template = "by the tape, only {most} can be within 10 feet of one another with none Engaged"
            turn.refuse(CLOSE, template, most=place + 1)
        put_after(turn, actor, trip)
    turn.emit(Gathered(actors), CLOSE)
