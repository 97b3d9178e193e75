from . import monopoly as monopoly
from . import race as race
from . import report as report
from . import solitaire as solitaire
from .core.errors import InputError as InputError
from .merging import merge as merge
from .reproduction import reproduce as reproduce

__version__: str
