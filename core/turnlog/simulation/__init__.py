"""Bots, batches and statistics."""

from turnlog.simulation.batch import simulate
from turnlog.simulation.scenario import Scenario
from turnlog.simulation.study import Study

__all__ = ["Scenario", "Study", "simulate"]
