"""Lines to actions and back; `ask` and `expect`."""
