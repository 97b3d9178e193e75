"""What a user's files describe: editions, rule sets, strategies and positions."""
