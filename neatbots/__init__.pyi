from .api.old import evaluate as evaluate
from .api.old import load_bot as load_bot
from .api.old import load_match as load_match
from .api.old import train as train

__version__: str
