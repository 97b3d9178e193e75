"""The `dicewalk monopoly` commands, a module each."""
