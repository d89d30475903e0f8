"""The scene as the viewer draws it: the table of markers, or the plane under the tape."""

from collections.abc import Callable, Iterator, Sequence

from turnlog import Backdrop, Drawing, Event, Label, Line, Look, Mark, Token
from turnlog_wish.attack import Attacked, Body, downfall
from turnlog_wish.book import Choices, rules
from turnlog_wish.chart import At, chart
from turnlog_wish.positions import MarkerPut, space
from turnlog_wish.spots import Place, Position, Spot
from turnlog_wish.turns import Exertion, order
from turnlog_wish.velocity import Momentum

# Every place and link changes the whole layout, which for a large scene would be redone hundreds of times.
_DRAWN_WHILE_SETTING_OUT = 30


@rules.scene
def scene(look: Look, events: Sequence[Event]) -> Iterator[Drawing | Backdrop]:
    table = space(look)
    spots = {actor: table.spot_of(actor) for actor in look.world.names("actor")}
    trips = [event.spots for event in events if isinstance(event, MarkerPut) and len(event.spots) > 1]
    point: Callable[[Spot], At]
    if look.options(Choices).tracking == "tape":
        point = _in_feet
        yield from (
            Mark(point(table.spot_of(name)), "star" if place.access == "air" else "flag", name)
            for name, place in look.world.all(Place).items()
        )
    elif not spots and look.world.count(Place) > _DRAWN_WHILE_SETTING_OUT:
        yield Label((0, 0), "The places are drawn once someone is added.", "faint")
        return
    else:
        drawn = chart(look)
        point = drawn.point
        yield drawn.plan.backdrop
        yield from drawn.trails_to([*spots.values(), *(spot for trip in trips for spot in trip)])
    yield from (Line(tuple(map(point, trip)), "path") for trip in trips)
    for event in events:
        if isinstance(event, Attacked) and event.actor in spots and event.target in spots:
            ends = point(spots[event.actor]), point(spots[event.target])
            yield Line(ends, "hit" if event.hit else "miss", "hit" if event.hit else "miss")
    yield from (_token(look, actor, point(spot)) for actor, spot in spots.items())


def _in_feet(spot: Spot) -> At:
    return float(spot.feet[0]), float(spot.feet[1])


def _token(look: Look, actor: str, at: At) -> Token:
    world, side = look.world, look.side(actor)
    if not look.in_play(actor):
        return (
            Token(at, actor, side, "", "out")
            if downfall.has_fallen(look, actor)
            else Token(at, actor, side, "gone", "ghost")
        )
    figures = {
        "up": world.get(Position, actor).aloft,
        "wounds": world.get(Body, actor).wounds,
        "fatigue": world.get(Exertion, actor).fatigue,
        "velocity": world.get(Momentum, actor).velocity,
    }
    note = ", ".join(f"{name} {number}" for name, number in figures.items() if number)
    return Token(at, actor, side, note, "active" if order.current(look) == actor else "plain")
