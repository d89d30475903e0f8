"""The tallies of a simulation's variants, which its reports are drawn from."""

from collections.abc import Sequence

from turnlog.analysis.estimates import Estimate
from turnlog.simulation.answers import Ranking, Solved
from turnlog.simulation.prepared import Prepared
from turnlog.simulation.scenario import change_told
from turnlog.simulation.tally import Contrast, Tally


class Results:
    def __init__(self, variants: Sequence[Prepared]) -> None:
        self._variants = variants
        self.seed, self.source = variants[0].seed, variants[0].scenario.name
        self.labels = [each.scenario.label for each in variants]
        if len(set(self.labels)) < len(self.labels):
            self.labels = [f"{label} ({number})" for number, label in enumerate(self.labels, 1)]
        self.tallies = [Tally() for _ in variants]
        self.contrasts = [Contrast() for _ in variants[1:]]
        self.interrupted = False
        self.solved: Solved | None = None
        self.ranking: Ranking | None = None
        self.asked = variants[0].scenario.chances
        """The events whose chances were asked."""
        self.not_automated = {name: what for each in variants for name, what in each.not_automated.items()}
        """What the bots and the rules left out, by creature."""

    @property
    def runs(self) -> int:
        return self.tallies[0].runs

    @property
    def sides(self) -> list[str]:
        parties = {party for each in self._variants for party in each.parties}
        winners = sorted({side for tally in self.tallies for side in tally.wins}, key=lambda x: (x not in parties, x))
        acting = {kind for each in self._variants for kind in each.stack.acting_kinds}
        winners += [name for tally in self.tallies for name, kind in tally.kinds.items() if kind in acting]
        return list(dict.fromkeys([*(side for each in self._variants for side in each.sides), *winners]))

    def sides_at_stake(self, variant: int = 0) -> list[str]:
        """There are none unless it is a single fight."""
        return self._variants[variant].sides if self._variants[variant].stakes and self.tallies[variant].lengths else []

    def rating(self, variant: int = 0) -> dict[str, int | str]:
        """What the game's own books make of the fight."""
        return stakes.rating if (stakes := self._variants[variant].stakes) else {}

    def uses(self, variant: int = 0) -> dict[str, dict[str, int]]:
        """By actor and ability, in how many runs it was used. A spare weapon is left out."""
        stakes, found = self._variants[variant].stakes, dict[str, dict[str, int]]()
        for (actor, name), kind in stakes.abilities.items() if stakes and self.tallies[variant].lengths else ():
            if (runs := self.tallies[variant].used[actor, name]) or kind != "weapon":
                found.setdefault(actor, {})[name] = runs
        return found

    @property
    def never_used(self) -> dict[str, list[str]]:
        """By actor, the abilities that no run of any variant used."""
        every = [self.uses(variant) for variant in range(len(self.tallies))]
        idle = {
            actor: [name for name in own if not any(each.get(actor, {}).get(name) for each in every)]
            for uses in every
            for actor, own in uses.items()
        }
        return {actor: names for actor, names in idle.items() if names}

    @property
    def short_labels(self) -> list[str]:
        """Without the script's name, where they all have the same."""
        scenarios = [each.scenario for each in self._variants]
        labels = [" ".join(change_told(*change) for change in each.changes) or "as it is" for each in scenarios]
        return (
            labels if len({each.name for each in scenarios}) == 1 and len(set(labels)) == len(labels) else self.labels
        )

    @property
    def leading_side(self) -> str | None:
        """The one whose wins rank the variants."""
        asked = self.solved or self.ranking
        return asked.side if asked else next(iter(self.sides), None)

    def best_first(self) -> list[int]:
        """The variants by their place, from the most wins for the leading side."""
        rates = [tally.win_rate(self.leading_side).value if tally.lengths else -1 for tally in self.tallies]
        return sorted(range(len(rates)), key=lambda place: -rates[place])


def notable_runs(tally: Tally) -> dict[str, int]:
    """Runs worth keeping and watching."""
    if not tally.lengths:
        return {}
    runs = {"shortest": tally.first_with[min(tally.lengths)], "longest": tally.first_with[max(tally.lengths)]}
    runs |= {f"first win for {side}": tally.first_with[side] for side in sorted(tally.wins)}
    return runs | ({"first stalemate": tally.first_with[None]} if tally.stalemates else {})


def costs_of(tally: Tally, side: str) -> dict[str, Estimate]:
    means = {name: moments.mean for (whose, name), moments in tally.costs.items() if whose == side and moments.squares}
    return {name: each._replace(low=max(each.low, 0)) if each.value > 0 else each for name, each in means.items()}
