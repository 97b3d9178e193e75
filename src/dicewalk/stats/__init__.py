"""Intervals and tests for what simulations count. Knows no game."""
