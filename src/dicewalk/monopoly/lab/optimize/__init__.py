"""`monopoly optimize`: a search for a strategy's best settings."""
