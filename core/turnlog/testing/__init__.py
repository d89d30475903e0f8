"""Help for testing a ruleset."""
