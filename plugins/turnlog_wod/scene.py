"""The plane as the viewer draws it: paths, cover, and where each shot caught its target."""

from collections.abc import Iterator, Sequence

from turnlog import Drawing, Event, Line, Look, Mark, Token
from turnlog_wod.arrival import Away
from turnlog_wod.attack import Attacked
from turnlog_wod.book import rules
from turnlog_wod.head_start import ShotTimed
from turnlog_wod.health import Body
from turnlog_wod.initiative import Rank
from turnlog_wod.movement import Moved, Place, position
from turnlog_wod.plans import Plan


@rules.scene
def scene(look: Look, events: Sequence[Event]) -> Iterator[Drawing]:
    places = look.world.all(Place)
    yield from (Mark(place.at, "cover" if place.cover else "dot", name) for name, place in places.items())
    for actor, plan in look.world.all(Plan).items():
        goals = [
            leg.to if not isinstance(leg.to, str) else places[leg.to].at if leg.to in places else position(look, leg.to)
            for leg in plan.legs
        ]
        if goals:
            yield Line((position(look, actor), *goals), "believed", "declared")
    for event in events:
        if isinstance(event, Moved) and event.yards:
            yield Line((event.from_, event.to), "path")
        elif isinstance(event, Attacked):
            yield Line((event.from_, event.at), "hit" if event.hit else "miss", "hit" if event.hit else "miss")
        elif isinstance(event, ShotTimed) and event.exposed and event.at != position(look, event.target):
            yield Mark(event.at, "cross", f"{event.attacker}'s shot")
        elif isinstance(event, ShotTimed) and not event.exposed:
            yield Line((position(look, event.attacker), event.at), "blocked", "in cover")
    for actor in look.world.names("actor"):
        health, away, rank = (
            look.world.get(Body, actor).health,
            look.world.get(Away, actor).away,
            look.world.get(Rank, actor).initiative,
        )
        notes = (
            [f"initiative {rank}"] * (rank is not None)
            + [health] * (health != "healthy")
            + [f"{away} away"] * bool(away)
        )
        yield Token(
            position(look, actor),
            actor,
            look.side(actor),
            ", ".join(notes),
            "ghost" if away else "plain" if look.in_play(actor) else "out",
        )
