"""The ruleset under every other: what all games share."""
