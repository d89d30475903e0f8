"""Turning the saved chat of a game that was played elsewhere into a script."""
