"""Many games at once, in which learning agents choose numbered actions and see arrays."""
