"""The fork server imports this, so that each entrant's process begins with its kernels loaded, in milliseconds."""

from gamebots_client.documents.text import decode
from neatbots.tournaments.processes import script_child

script_child.compile_kernels()
decode("é".encode())  # This loads the library that decodes scripts.
