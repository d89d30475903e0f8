"""What the add-on offers an actor, and when a sensible one leaves the fighting for it."""

from collections.abc import Iterator, Sequence
from random import Random

from turnlog import Action, Event, Legal, Look, View
from turnlog_objectives.goals import Goal, attempters, open_to, rivals_attempting
from turnlog_objectives.mission import tally
from turnlog_objectives.rounds import Attempt, Interrupt, rules

# Below 1, so that a hopeless objective or an even tug-of-war still leaves some fighting to end the game.
ZEAL = 0.8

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


@rules.bot
def bot(view: View, legal: Legal, random: Random) -> Action | None:
    """Stops a rival's attempt, or takes on an objective that no one has in hand. Otherwise it plays the base game."""
    actor, goals = view.actor, view.world.all(Goal)
    unclaimed = [name for name in open_to(view, actor) if not attempters(view, name)]
    wanted: list[Action] = [Interrupt(actor, rival) for rival in rivals_attempting(view, actor)]
    wanted += [Attempt(actor, name) for name in sorted(unclaimed, key=lambda name: not goals[name].critical)]
    if wanted and random.random() < ZEAL and (action := next((each for each in wanted if each in legal), None)):
        return action
    fallback: Action | None = view.base_bot(rules)(view, legal, random)
    return fallback


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int]:
    return tally(events)
