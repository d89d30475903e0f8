"""Abilities as data: what they modify, what they do at a moment, and what using them does."""
