"""A GameBots2004 client: the role that Pogamut fills in Java. Import what you need from the subpackages."""

__all__: list[str] = []
