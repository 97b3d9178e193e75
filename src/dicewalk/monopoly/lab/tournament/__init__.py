"""`monopoly tournament`: strategies against each other."""
