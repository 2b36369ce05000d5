"""Finds the other packages that a level uses, in the game's folder."""

from pathlib import Path

from gamebots_sim.errors import MapError
from gamebots_sim.maps.game_folder import files_in
from gamebots_sim.maps.level_files import classes
from gamebots_sim.maps.level_files.binary import EntryBudget
from gamebots_sim.maps.level_files.packages import MAX_NESTING, NOTHING, Package
from gamebots_sim.maps.level_files.shapes import Mesh, read_mesh

PACKAGE_FOLDERS = ("StaticMeshes", "System", "Textures", "Animations")
PACKAGE_ENDINGS = (".usx", ".u", ".utx", ".ukx")
MAX_PACKAGE_BYTES = 768 * 2**20  # Of all the packages that are open at once.


def package_files(level: Path, games: list[Path]) -> dict[str, Path]:
    """Return the packages in the game's folders and beside a level's file, by their names in lower case."""
    found = [file for game in games for folder in PACKAGE_FOLDERS for file in files_in(game, folder)]
    found += files_in(level.parent)
    return {file.stem.lower(): file for file in reversed(found) if file.suffix.lower() in PACKAGE_ENDINGS}


class Library:
    """A level's own package, and the others that it imports from, each of which is opened when it is first needed.

    A name from a file is only ever compared with the folders' listings, so it cannot lead anywhere else.

    Args:
        file: The level's file.
        games: The folders in which the game may be, in the order in which to search them. Packages that lie beside the
            level are found too.

    Attributes:
        level: The level's package.
    """

    def __init__(self, file: Path, games: list[Path]) -> None:
        self._budget = EntryBudget()
        self._files = package_files(file, games)
        self.level = Package(file, self._budget)
        self._opened: dict[str, Package] = {}
        self._meshes: dict[int, Mesh | None] = {}
        self._known_classes: dict[int, str | None] = {}

    def has_package(self, name: str) -> bool:
        """Return whether there is a package's file of this name."""
        return name.lower() in self._files

    def _follow(self, package: Package, reference: int) -> tuple[Package, int]:
        """Return the package that holds an object, and the reference to it there. That is NOTHING if it is missing."""
        if reference >= NOTHING:
            return package, reference
        name, *path = package.path_of(reference)
        if not (path and self.has_package(name)):
            return package, NOTHING
        if name.lower() not in self._opened:
            self._opened[name.lower()] = Package(self._files[name.lower()], self._budget)
            if sum(one.size for one in self._opened.values()) > MAX_PACKAGE_BYTES:
                raise MapError(
                    f"{self.level.path} uses over {MAX_PACKAGE_BYTES >> 20} MB of packages, which is the limit"
                )
        other = self._opened[name.lower()]
        return other, other.find(package.class_name(reference), path)

    def mesh(self, reference: int) -> Mesh | None:
        """Return the static mesh that the level refers to, or None if its package is missing or lacks it."""
        if reference not in self._meshes:
            package, found = self._follow(self.level, reference)
            self._meshes[reference] = None if found == NOTHING else read_mesh(package, found)
        return self._meshes[reference]

    def known_class(self, reference: int) -> str | None:
        """Return the nearest class that we know among one that the level refers to and its ancestors, or None."""
        if reference not in self._known_classes:
            self._known_classes[reference] = self._trace_class(self.level, reference)
        return self._known_classes[reference]

    def _trace_class(self, package: Package, reference: int) -> str | None:
        for _ in range(MAX_NESTING):
            if reference == NOTHING:
                break
            if classes.is_known(name := package.entry(reference).name):
                return name
            package, reference = self._follow(package, reference)
            if reference != NOTHING:
                reference = package.export(reference).parent
        return None
