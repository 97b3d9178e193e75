"""Playing whole games on the engine: setting them up, simulating many and tracing one."""
