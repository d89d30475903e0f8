"""Records and state, in words."""
