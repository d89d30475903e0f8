"""The reducer and what it works on. It knows no game and does no I/O."""
