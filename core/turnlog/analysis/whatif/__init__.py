"""Replaying a game with changes, on the same dice."""
