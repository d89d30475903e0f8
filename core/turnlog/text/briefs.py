"""How things stand, in the few lines that a player would read."""

from collections.abc import Iterable, Iterator

from turnlog.kernel.look import Look
from turnlog.kernel.vitals import health_line
from turnlog.log.record import Record
from turnlog.text.prose import BLANK, Line
from turnlog.text.state_report import status_line

_MOST_LINES = 12


def brief_state(look: Look, n: int, latest: Iterable[Record]) -> Iterator[Line]:
    """Who is up, who is hurt, and what the latest records changed."""
    yield Line(f"After record {n}" if n else "Before any record", "heading")
    places = [look.at(scene) for scene in (None, *look.scenes())]
    yield from (Line(status) for place in places[1:] or places if (status := status_line(place)))
    conditions = [
        f"{actor}: {told}"
        for place in places
        for actor in place.world.names("actor")
        if place.scene_of(actor) == place.scene and (told := condition(place, actor))
    ]
    yield from (
        (BLANK, Line("Hurt or hindered", "heading"), *_few(conditions)) if conditions else [Line("No one is hurt.")]
    )
    if news := [fact.text for record in latest for fact in record.events if fact.text]:
        yield from (BLANK, Line("What changed", "heading"), *_few(news))


def condition(look: Look, actor: str, always: bool = False) -> str:
    """Nothing for someone who is well, unless their health is `always` wanted."""
    if not (look.stack.health or look.scene):
        # On the road, wounds are those of the game that fights are played under.
        game = next((game for game in look.stack.games.values() if game.health), look.stack)
        look = Look(game, look.world, look.viewer)
    health, words = look.health(actor), look.health_in_words(actor)
    is_hurt = health[0] < health[1] if health else words not in ("", "unhurt")
    told = [_health(look, actor, words)] if words and (is_hurt or always) else []
    told += ["down"] if look.is_down(actor) else [] if look.in_play(actor) else ["out"]
    return ", ".join([*told, *dict.fromkeys(effect.name for effect in look.effects(actor))])


def _health(look: Look, actor: str, words: str) -> str:
    """In the game's own terms: a level such as "bruised", wounds taken, or what is left."""
    spec, health = look.stack.health, look.health(actor)
    if spec is None or health is None:
        return words
    line = health_line(look.stack, spec)
    if line.component and isinstance(
        level := getattr(look.world.get(line.component, actor), line.field.attribute), str
    ):
        return level
    return f"{spec.field} {health[1] - health[0]} of {health[1]}" if spec.wounds else f"{spec.field} {words}"


def _few(texts: list[str]) -> Iterator[Line]:
    yield from (Line(text, depth=1) for text in texts[:_MOST_LINES])
    yield from [Line(f"and {len(texts) - _MOST_LINES} more", depth=1)] * (len(texts) > _MOST_LINES)
