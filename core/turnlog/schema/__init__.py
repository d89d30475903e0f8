"""Typed values: how they are declared, checked, typed in a script and put into sentences."""
