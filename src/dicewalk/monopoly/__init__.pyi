from .edition import Edition as Edition
from .edition import editions as editions
from .edition import load_edition as load_edition
