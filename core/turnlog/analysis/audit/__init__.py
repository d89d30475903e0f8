"""Checking that a log is the game that its rules and dice give."""
