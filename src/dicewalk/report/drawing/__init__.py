"""Boards as flat shapes, which are then written as SVG or painted by Matplotlib."""
