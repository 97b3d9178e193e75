"""Experiments on common random numbers: rules compared, tournaments, and strategy search."""
