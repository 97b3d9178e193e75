"""Players written in Python, who sit at the same engine as the built-in strategies."""
