"""What to do now: moves are forced on a position, and experts play on from each."""
