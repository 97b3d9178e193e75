from .boards import svg as svg
from .figures import figure as figure
from .pages import html as html
from .saving import save as save
