"""Named spaces, which give cover to those next to them."""

from typing import Annotated

from turnlog import Component, GmAction, Index, NewName
from turnlog.toolkit import named_places
from turnlog.toolkit.squares import Square
from turnlog_d616.book import marvel, rules

COVER = rules.rule(
    "cover",
    """An attack on a target who is seen but partly hidden has Trouble. A target is partly hidden when the sight line
    runs through a cover place that adjoins them, when it clips a corner of an adjoining character who could block it
    (reading of hiding behind someone), when a wall or closed door within a space of them hides a corner of their space
    (reading of hiding round a corner), or when the Narrator says so.""",
    source=marvel("Line of Sight"),
)


@rules.state(of="place")
class Place(Component):
    at: Square = (0, 0)
    cover: bool = True


COVER_PLACES = Index(Place, lambda place: (place.at,) if place.cover else ())


@named_places(rules, COVER, Place, "The space {at} is named {name}{cover?, and gives cover}.", anytime=True)
class AddPlace(GmAction):
    """Name a space, such as a parked car. It stops neither sight nor movement."""

    name: NewName
    at: Square
    cover: Annotated[bool, "whether it covers those next to it"] = True


rules.rename("place-added", "placed", since=4)
rules.upgrade("placed", since=4)(lambda old: {**old, "name": old["place"]})
