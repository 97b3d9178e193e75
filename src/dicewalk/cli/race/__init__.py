"""The `dicewalk race` commands, a module each."""
