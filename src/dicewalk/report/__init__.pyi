from .boards import svg as svg
from .render.figures import figure as figure
from .render.html import html as html
from .saving import plot as plot
from .saving import save as save
