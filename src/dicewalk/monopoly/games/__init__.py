"""Whole games: simulating many, and tracing one."""
