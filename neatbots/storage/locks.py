"""The lock on a folder or file that only one neatbots may write at a time. The client's password notes share it."""

from gamebots_client.documents.locks import locked
from gamebots_client.errors import Locked

__all__ = ["Locked", "locked"]
