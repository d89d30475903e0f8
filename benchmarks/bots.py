"""How far to trust a win rate: whether looking ahead finds better play than the default bots', as it does a worse's."""

from random import Random

from measuring import REPLAYS, heading

from turnlog import Action, Legal, Lookahead, View, default_bot, random_bot, simulate

# Each setup, with the side whose bot is changed, and the runs that there is time for.
SIDES = {
    "wod/ambush.turns": ("hunters", 100),
    "fengshui/launch-pad.turns": ("heroes", 100),
    "d616/skirmish.turns": ("heroes", 100),
    "wish/ambush.turns": ("watch", 60),
    "woa/skirmish.turns": ("blue", 100),
    "objectives/ritual.turns": ("hunters", 100),
    "srd5/deadly.turns": ("heroes", 40),
}


def careless_bot(view: View, legal: Legal, random: Random) -> Action | None:
    """The default bot, with one choice in three made at random."""
    return (random_bot if random.randrange(3) == 0 else default_bot)(view, legal, random)


def compare(quick: bool) -> None:
    heading(
        "How well the bots play",
        "Setup",
        "Side",
        "Runs",
        "Default wins",
        "Look-ahead",
        "Careless",
        "Look-ahead on that",
    )
    budget = 12 if quick else Lookahead().budget
    for setup, (side, most) in SIDES.items():
        runs, cells = 1 if quick else most, []
        for base in (default_bot, careless_bot):
            study = simulate(REPLAYS / setup, runs, vary={f"{side}.bot": [base, Lookahead(budget, base)]}, cap=300)
            assert not any(tally.errors for tally in study.tallies), [each.first_errors for each in study.tallies]
            usual, gain = study.win_rate(side), study.difference(side)
            cells += [
                f"{usual.value:.0%}",
                f"{gain.value * 100:+.0f} ({gain.low * 100:+.0f} to {gain.high * 100:+.0f})",
            ]
        print(f"| `{setup}` | {side} | {runs} | {' | '.join(cells)} |", flush=True)
