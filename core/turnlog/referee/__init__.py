"""Keeping a game, and settling disputes about it: explain, audit, what-if and the views of players."""
