"""`monopoly compare`: the same games under several rule sets."""
