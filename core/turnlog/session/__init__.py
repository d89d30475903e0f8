"""A game in progress: its log, its lines, and who may post them."""
