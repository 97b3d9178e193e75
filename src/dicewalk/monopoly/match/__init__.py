"""Seats players at the engine. The only code above `engine` and `bot` that touches the records."""
