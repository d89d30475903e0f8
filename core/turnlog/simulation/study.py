"""The result of a simulation."""

from collections.abc import Sequence
from math import isnan
from typing import Any

from turnlog.analysis.estimates import Estimate
from turnlog.encounter import Encounter
from turnlog.errors import InputError
from turnlog.schema.names import fold, unknown
from turnlog.simulation.prepared import Prepared
from turnlog.simulation.report import study_lines
from turnlog.simulation.results import Results, costs_of, notable_runs
from turnlog.simulation.runs import Run
from turnlog.simulation.stakes import RISKS
from turnlog.simulation.tally import SceneTally, Tally
from turnlog.text.prose import as_text


class Study(Results):
    """One tally for each variant, and a contrast with the first for each of the rest. Printing it gives the report.

    `runs`, `wins`, `stalemates` and `errors` are those of the first variant.
    """

    def __init__(self, variants: Sequence[Prepared]) -> None:
        super().__init__(variants)
        self.findings = list(dict.fromkeys(str(finding) for each in variants for finding in each.findings))
        """Failed expectations and unexpected refusals in the scripts themselves."""
        self.setup_refused = any(finding.refusal for each in variants for finding in each.findings)

    @property
    def warnings(self) -> list[str]:
        """What makes the rates those of another game than the one that was meant."""
        refusals = {str(finding): None for each in self._variants for finding in each.findings if finding.refusal}
        told = [f"{refusal}; the rates leave that line out" for refusal in refusals]
        for variant, tally in zip(self._variants, self.tallies, strict=True):
            if set(tally.lengths) == {0} and not variant.rest:
                told.append(f"{variant.scenario.name}: the bots had nothing to play; the game may be already over")
            always = (line for line, runs in tally.refusals.items() if runs == tally.runs - tally.errors)
            told += [
                f"{variant.scenario.name}:{line}: refused in every run: {tally.first_reasons[line]}"
                for line in always
                if all(line != finding.line for finding in variant.findings)
            ]
        return list(dict.fromkeys(told))

    @property
    def chances(self) -> dict[str, Estimate]:
        """The share of runs with each event that was asked about."""
        return {text: self.tallies[0].chance(text) for text in self.asked}

    @property
    def wins(self) -> dict[str, int]:
        return {side: self.tallies[0].wins[side] for side in self.sides}

    @property
    def stalemates(self) -> int:
        return self.tallies[0].stalemates

    @property
    def errors(self) -> int:
        return self.tallies[0].errors

    @property
    def scenes(self) -> dict[str, dict[str, Any]]:
        """The wins and attrition of each scene, shaped as in the JSON."""
        return {name: _scene_json(scene) for name, scene in self.tallies[0].scenes.items()}

    def win_rate(self, side: str, variant: int = 0) -> Estimate:
        """`(value, low, high)`: the rate and its 95% interval. If every run failed, `value` is NaN."""
        return self.tallies[self._checked(variant)].win_rate(self._side(side))

    def difference(self, side: str, variant: int = 1) -> Estimate:
        """How much more often a side wins in a variant than in the first."""
        if not 1 <= variant < len(self.tallies):
            raise InputError("a difference needs a second variant, from vary= or against=")
        return self.contrasts[variant - 1].win_rate(self._side(side))

    def keep(self, run: int, variant: int = 0) -> Encounter:
        """Plays one run again, counted from 1, as an ordinary encounter with a log."""
        return self._variants[self._checked(variant, run)].keep(run)

    def run(self, run: int, variant: int = 0) -> Run:
        """Plays one run again, for its outcome and figures."""
        return self._variants[self._checked(variant, run)].run(run)

    def to_json(self) -> dict[str, Any]:
        variants = [
            {"label": label, **self._tally_json(self.tallies[place]), **self._stakes_json(place)}
            for place, label in enumerate(self.labels)
        ]
        differences = [
            {
                "label": label,
                "against": self.labels[0],
                "pairs": contrast.pairs,
                "win_rates": {side: _json(contrast.win_rate(side)) for side in self.sides},
                "figures": {name: _json(moments.mean) for name, moments in contrast.figures.items()},
                "chances": {text: _json(contrast.chance(text)) for text in self.asked},
            }
            for label, contrast in zip(self.labels[1:], self.contrasts, strict=True)
        ]
        whole = {"seed": self.seed, "interrupted": self.interrupted, **variants[0]}
        whole |= {"not_automated": {name: list(what) for name, what in self.not_automated.items()}}
        whole |= {"never_used": self.never_used}
        whole |= {"findings": self.findings, "warnings": self.warnings}
        if solved := self.solved:
            whole["solved"] = solved._asdict() | {"win_rate": _json(solved.win_rate), "notes": list(solved.notes)}
        if ranking := self.ranking:
            worths = [{"stat": each.stat, **(_json(each.change) or {})} for each in ranking.stats]
            whole["ranking"] = ranking._asdict() | {"stats": worths}
        return whole | ({"variants": variants, "differences": differences} if differences else {})

    def __str__(self) -> str:
        return as_text(study_lines(self))

    def _checked(self, variant: int, run: int = 1) -> int:
        if run < 1:
            raise InputError(f"there is no run {run}: they count from 1")
        if not 0 <= variant < len(self._variants):
            raise InputError(f"there is no variant {variant} among {len(self._variants)}: they count from 0")
        return variant

    def _side(self, typed: str) -> str:
        sides = {
            fold(side): side for side in (*(name for each in self._variants for name in each.parties), *self.sides)
        }
        if fold(typed) not in sides:
            raise InputError(unknown("side", typed, sides.values()))
        return sides[fold(typed)]

    def _stakes_json(self, variant: int) -> dict[str, Any]:
        tally, sides = self.tallies[variant], self.sides_at_stake(variant)
        return {
            "risks": {side: {what: _json(tally.risk(side, what)) for what in RISKS} for side in sides},
            "costs": {side: {name: _json(each) for name, each in costs_of(tally, side).items()} for side in sides},
            "rounds": _json(tally.rounds.mean) if tally.rounds.total else None,
            "rating": self.rating(variant),
            "uses": self.uses(variant),
        }

    def _tally_json(self, tally: Tally) -> dict[str, Any]:
        actors: dict[str, dict[str, Any]] = {}
        for (actor, name), moments in tally.actors.items():
            actors.setdefault(actor, {})[name] = _json(moments.mean)
        shares = {"least": 0, "p5": 0.05, "median": 0.5, "p95": 0.95, "most": 1}
        return {
            "runs": tally.runs,
            "wins": {side: tally.wins[side] for side in self.sides},
            "stalemates": tally.stalemates,
            "errors": tally.errors,
            "win_rates": {side: _json(tally.win_rate(side)) for side in self.sides},
            "lengths": {name: tally.length_at(share) for name, share in shares.items()},
            "histogram": [{"from": low, "to": high, "runs": count} for low, high, count in tally.histogram()],
            "figures": {name: _json(moments.mean) for name, moments in tally.figures.items()},
            "actors": actors,
            "kinds": {name: kind for name, kind in tally.kinds.items() if name in actors},
            "chances": {text: _json(tally.chance(text)) for text in self.asked},
            "notable_runs": notable_runs(tally),
            "first_errors": [{"run": run, "error": error} for run, error in tally.first_errors],
            "scenes": {name: _scene_json(scene) for name, scene in tally.scenes.items()},
            "refused_lines": [
                {"line": line, "runs": runs, "reason": tally.first_reasons[line]}
                for line, runs in sorted(tally.refusals.items())
            ],
        }


def _scene_json(scene: SceneTally) -> dict[str, Any]:
    attrition: dict[str, dict[str, Any]] = {}
    for (side, name), moments in scene.attrition.items():
        if moments.squares or name == "out":
            attrition.setdefault(side, {})[name] = _json(moments.mean)
    return {
        "played": scene.played,
        "wins": {side: scene.wins[side] for side in scene.sides},
        "stalemates": scene.wins[None],
        "win_rates": {side: _json(scene.win_rate(side)) for side in scene.sides},
        "attrition": attrition,
        "figures": {name: _json(moments.mean) for name, moments in scene.figures.items()},
    }


def _json(estimate: Estimate) -> dict[str, float] | None:
    return None if isnan(estimate.value) else {name: round(value, 6) for name, value in estimate._asdict().items()}
