"""Bots, batches and statistics."""

from turnlog.simulation.batch import simulate
from turnlog.simulation.scenario import Run, Scenario
from turnlog.simulation.study import Study

__all__ = ["Run", "Scenario", "Study", "simulate"]
