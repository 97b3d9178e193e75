"""Boards, figures and pages. Reads results, and computes nothing. See __init__.pyi."""

import lazy_loader

# Each name is imported on first use, so that only a picture waits for Matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
