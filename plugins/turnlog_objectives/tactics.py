"""What the add-on offers an actor, and when a sensible one leaves the fighting for it."""

from collections.abc import Iterator, Sequence
from random import Random

from turnlog import Action, Event, Legal, Look, View, wishes_of
from turnlog_objectives.events import Attempted, Interrupted
from turnlog_objectives.goals import Goal, attempters, open_to, rivals_attempting
from turnlog_objectives.mission import tally
from turnlog_objectives.rounds import Attempt, Interrupt, rules

# Below 1, so that a hopeless objective or an even tug-of-war still leaves some fighting to end the game.
ZEAL, ZEAL_WITHOUT_HOPE = 0.98, 0.8
TRIALS = 4

CAST = """
add Saboteur side=raiders
add Lookout side=raiders
add Guard side=garrison
objective gate side=raiders toggle=yes
objective winch side=raiders skill=athletics
objective beacon side=garrison skill=wits one-chance=yes
"""
rules.setup(f"use wod\nuse objectives\n{CAST}")
rules.setup(f"use wish\nuse objectives\n{CAST}")
rules.setup(f"use woa\nuse objectives\n{CAST}")
rules.setup(f"use d616\nuse objectives failed-interrupt=stands after-objective=fight-on\n{CAST}")


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    """Only the base game knows whether the actor has an action left, so the engine tries each of these first."""
    yield from (Interrupt(actor, rival) for rival in rivals_attempting(look, actor))
    yield from (Attempt(actor, objective) for objective in open_to(look, actor))


@rules.wishes
def wishes(view: View, legal: Legal, random: Random) -> Iterator[Action]:
    """Stops a rival's attempt, or takes on an objective that needs a hand. Otherwise it plays the base game."""
    if not view.open_window_row():
        mood = random.random()
        yield from (each for each in _for_the_mission(view) if _is_keen(view, each, mood, random))
    yield from wishes_of(view.base_bot(rules), view, legal, random)


def _for_the_mission(view: View) -> Iterator[Action]:
    actor = view.actor
    yield from (Interrupt(actor, rival) for rival in rivals_attempting(view, actor))
    hands = {name: attempters(view, name) for name in open_to(view, actor)}
    critical = [name for name in hands if view.world.get(Goal, name).critical]
    yield from (Attempt(actor, name) for name in dict.fromkeys((*critical, *hands)) if not hands[name])
    # An interruption stops one attempt, so a second keeps a critical objective alive.
    yield from (Attempt(actor, name) for name in critical if len(hands[name]) == 1 and actor not in hands[name])


def _is_keen(view: View, action: Action, mood: float, random: Random) -> bool:
    """Only the base game knows the odds, so a bot in doubt tries the action with dice of its own."""
    if mood < ZEAL_WITHOUT_HOPE:
        return True
    trials = (view.after(action, seed=random.getrandbits(32)).events for _ in range(TRIALS))
    return mood < ZEAL and any(_went_well(event) for events in trials for event in events)


def _went_well(event: Event) -> bool:
    return (isinstance(event, Attempted) and event.success) or (isinstance(event, Interrupted) and event.stopped)


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int]:
    return tally(events)
