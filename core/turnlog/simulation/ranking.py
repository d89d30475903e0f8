"""What one more point of each stat is worth."""

import attrs

from turnlog.errors import InputError
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.naming import actors_named
from turnlog.registry.stack import Stack
from turnlog.simulation.answers import Ranking, Worth
from turnlog.simulation.batch import Batch
from turnlog.simulation.prepared import Prepared
from turnlog.simulation.scenario import Scenario
from turnlog.simulation.study import Study
from turnlog.simulation.variants import More, entries, meant
from turnlog.state.rows import Standing, whereabouts


def ranked(batch: Batch, scenario: Scenario, name: str) -> Study:
    variants, stats, left_out = batch.prepare([scenario]), [], {}
    side = _side_of(variants[0], name)
    for stat in _numbers(variants[0].stack):
        try:
            variants += batch.prepare(
                [attrs.evolve(scenario, changes=(*scenario.changes, (f"{name}.{stat}", More(1))))]
            )
            stats.append(stat)
        except InputError as error:
            left_out[stat] = str(error)
    if not stats:
        raise InputError(f"{name} has no stat that can be raised by one")
    study = batch.play(variants)
    # An expect was written for the stats as they are, so only the first variant is held to it.
    study.findings = Study(variants[:1]).findings
    worths = [Worth(stat, study.contrasts[place].win_rate(side), place + 1) for place, stat in enumerate(stats)]
    study.ranking = Ranking(name, side, tuple(sorted(worths, key=lambda worth: -worth.change.value)), left_out)
    return study


def _side_of(base: Prepared, name: str) -> str:
    """Whose wins count: the expedition that the actors travel with, or else their side."""
    look = Look(base.stack, base.world)
    try:
        actor = actors_named(look, name)[0]
    except Refused:
        script = base.scenario.script() if not base.scenario.log else None
        if script is None:
            raise InputError(f'there is no actor or side named "{name}" to rank the stats of') from None
        return meant(script, entries(script), name)[0].side or name
    party = next((each for each in base.parties if actor in look.at(None).members_of(each)), None)
    return party or whereabouts(base.world, actor).get(Standing, actor).side


def _numbers(stack: Stack) -> list[str]:
    """The stats that are whole numbers, and health."""
    healths = {
        (game.health.owner, game.health.field)
        for game in stack.games.values()
        if game.health and not game.health.wounds
    }
    lines = (
        (f"{line.owner}.{line.name}" if len(stack.games) > 1 else name, line)
        for name, line in stack.sheet("actor").items()
    )
    return [name for name, line in lines if line.is_numeric and (line.is_stat or (line.owner, line.name) in healths)]
