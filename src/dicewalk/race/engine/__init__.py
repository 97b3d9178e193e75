"""Several tokens on one board, compiled. One set of rules is both listed and played. Not public."""
