"""What a ruleset imports to write a chat's posts as its own lines."""

from turnlog.chat.scribe import STAND_IN, Attempt, Scribe, attacks_in, dice_of, line_for, named_within, pasted
from turnlog.schema.literals import write

__all__ = ["STAND_IN", "Attempt", "Scribe", "attacks_in", "dice_of", "line_for", "named_within", "pasted", "write"]
