"""Questions about a game that was played: audits, what-ifs and odds."""
