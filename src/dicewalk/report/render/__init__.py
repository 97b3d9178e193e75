"""Turns a document into text, a page or figures."""
