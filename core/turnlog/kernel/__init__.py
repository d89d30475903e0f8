"""Deciding an action into events, and applying them to the world."""
