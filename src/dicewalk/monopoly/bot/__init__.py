"""The player behind every built-in strategy: it turns a strategy's numbers into choices."""
