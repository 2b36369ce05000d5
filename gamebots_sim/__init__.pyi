from .errors import MapError as MapError
from .level import Level as Level
from .maps.loading import builtin_maps as builtin_maps
from .maps.loading import load_level as load_level
from .mock_server.server import MockServer as MockServer
from .mock_server.settings import MockSettings as MockSettings
from .session import SimSession as SimSession
