"""The world, and the rows that every game keeps in it."""
