"""What each player may read, worked out from what was decided."""
