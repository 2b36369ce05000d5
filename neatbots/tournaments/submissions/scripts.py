"""What can be told about a student's script by reading it. Nothing is run."""

import ast
import hashlib
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from gamebots_client.documents.text import decode
from neatbots.tournaments.submissions import notebooks
from neatbots.tournaments.submissions.file_tree import Entry

SCRIPT_NAME = "bot.py"
# Windows hides endings, so a script that is saved from Notepad may have two.
SCRIPT_ENDING = r"\.py(?:-\d+)?\.txt|\.py\.py|\.pyw?|\.ipynb"
MOST_PARSED_BYTES = 1 << 20
MOST_NOTEBOOK_BYTES = 50 << 20  # A notebook also holds its pictures.


def is_script(name: str) -> bool:
    """Return whether a file's name is a Python script's or a notebook's."""
    return re.search(rf"(?:{SCRIPT_ENDING})$", name, re.IGNORECASE) is not None


def without_script_ending(name: str) -> str:
    """Return the name without an ending such as `.py`, `.py.txt` or `.ipynb`."""
    return re.sub(rf"(?:{SCRIPT_ENDING})$", "", name, flags=re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """The text of a script, or the code of a notebook."""

    text: str

    @cached_property
    def _tree(self) -> ast.Module | None:
        """The script's syntax tree with its docstrings emptied, or None if it cannot be parsed."""
        with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            return _without_docstrings(ast.parse(self.text))
        return None

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(self._tree)) if self._tree else []

    @cached_property
    def bot_classes(self) -> set[str]:
        """The names of its classes that extend ScriptedBot, or that extend anything and have a `think`."""
        if "ScriptedBot" not in self.text and "think" not in self.text:
            return set()
        classes = [node for node in self._nodes if isinstance(node, ast.ClassDef) and node.bases]
        return {node.name for node in classes if "ScriptedBot" in _base_names(node) or _think_of(node)}

    @property
    def defines_bot(self) -> bool:
        """Whether the script defines a bot.

        A script with a syntax error is judged by its text, so that it is chosen and forfeits with that error.
        """
        return bool(self.bot_classes) or ("ScriptedBot" in self.text and self._tree is None)

    def extends(self, class_names: set[str]) -> bool:
        """Return whether the script defines a subclass of any of these classes."""
        if not any(name in self.text for name in class_names):
            return False
        return any(isinstance(node, ast.ClassDef) and _base_names(node) & class_names for node in self._nodes)

    @cached_property
    def imported_modules(self) -> set[str]:
        """The dotted names of all that it imports. In `from ai import aim`, both ai and ai.aim may be modules."""
        modules: set[str] = set()
        for node in self._nodes:
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                modules.add(node.module)
                modules.update(f"{node.module}.{alias.name}" for alias in node.names)
        return modules

    @cached_property
    def does_nothing(self) -> bool:
        """Whether its only `think` is left to be filled in, as in many a starter."""
        classes = [node for node in self._nodes if isinstance(node, ast.ClassDef)]
        methods = list(filter(None, map(_think_of, classes)))
        return len(methods) == 1 and all(_is_placeholder(statement) for statement in methods[0].body)

    @property
    def seems_a_starter(self) -> bool:
        """Whether the script is our own starter, or has an empty `think` as a teacher's starter would."""
        return self.does_nothing or self.fingerprint == our_starter().fingerprint

    @property
    def length(self) -> tuple[int, int]:
        """A sort key for how much was written: the number of syntax nodes, and then the length of the text."""
        return len(self._nodes), len(self.text)

    @cached_property
    def fingerprint(self) -> str:
        """A hash that is the same for two copies of a script, whatever their comments, docstrings and encodings."""
        code = self.text
        if self._tree:
            with suppress(RecursionError):
                code = ast.dump(self._tree)
        return hashlib.sha256(code.encode(errors="replace")).hexdigest()


def _without_docstrings(tree: ast.Module) -> ast.Module:
    """Empty every docstring in the tree, so that rewording one does not make a starter pass for a student's work."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            node.value.value = ""
    return tree


def _base_names(node: ast.ClassDef) -> set[str]:
    names = {base.id for base in node.bases if isinstance(base, ast.Name)}
    return names | {base.attr for base in node.bases if isinstance(base, ast.Attribute)}


def _think_of(node: ast.ClassDef) -> ast.FunctionDef | None:
    return next((one for one in node.body if isinstance(one, ast.FunctionDef) and one.name == "think"), None)


def _is_placeholder(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)  # A docstring, or `...`.
    return isinstance(statement, ast.Pass | ast.Raise)


def read_source(file: Entry) -> Source:
    """Read a script or a notebook's code. A damaged notebook is read as text, so that it forfeits when it is run."""
    if not notebooks.is_notebook(file.name):
        return Source(decode(file.read(MOST_PARSED_BYTES)).replace("\r\n", "\n"))
    data = file.read(MOST_NOTEBOOK_BYTES)
    try:
        return Source("\n".join(notebooks.code_cells(data).values())[:MOST_PARSED_BYTES])
    except ValueError:
        return Source(decode(data[:MOST_PARSED_BYTES]))


def starter_bytes() -> bytes:
    """Return the script with which a student starts."""
    return files("neatbots.tournaments.submissions").joinpath("starter.py.txt").read_bytes()


@cache
def our_starter() -> Source:
    """Return the source of the starter script that `init_bot` writes."""
    return Source(starter_bytes().decode())
