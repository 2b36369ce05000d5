"""Keeps a path of release 0.1.0 working. The code is in `gamebots_client.level.navgraph`."""

from gamebots_client.level.navgraph import Nav, NavGraph, NavItem, NavPoint, PointKind
from gamebots_client.level.navgraph import NavLink as Link

__all__ = ["Link", "Nav", "NavGraph", "NavItem", "NavPoint", "PointKind"]
