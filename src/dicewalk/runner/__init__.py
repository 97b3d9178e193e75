"""Plays a job's games in seeded chunks, with progress and checkpoints. Knows no game."""
