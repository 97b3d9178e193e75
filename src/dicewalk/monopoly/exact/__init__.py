"""Exact answers about one token: the turn table, routes, landing odds and returns."""
