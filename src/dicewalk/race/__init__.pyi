from .analysis import Analysis as Analysis
from .analysis import analyze as analyze
from .board import Board as Board
from .loading import boards as boards
from .loading import load as load
