"""What rulesets declare, and how several are merged into one game."""
