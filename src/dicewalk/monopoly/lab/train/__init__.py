"""`monopoly train`: learns a player by temporal differences, in a league."""
