"""The git checkout that is being measured: where it is, which commit it is at, and the code of its other commits."""

import io
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from neatbots.errors import BadInput

ROOT = Path(__file__).resolve().parents[2]
UNCOMMITTED = "+changes"  # Follows the commit of a checkout whose code has been edited.
NOT_CODE = ("docs", "*.md", "benchmarks/results", "benchmarks/quotes.yaml")


def current_commit(root: Path = ROOT) -> str:
    """Return the checkout's commit, marked if the code differs from it. The manual and the results do not count."""
    commit = _git(root, "rev-parse", "--short=7", "HEAD").decode().strip()
    left_out = [f":!{path}" for path in NOT_CODE]
    edited = _git(root, "status", "--porcelain", "--untracked-files=no", "--", *left_out)
    added = _git(root, "ls-files", "--others", "--exclude-standard", "--", "benchmarks", *left_out)
    return commit + UNCOMMITTED if edited or added else commit


@contextmanager
def code_of(commit: str, root: Path = ROOT) -> Iterator[Path]:
    """Unpack a commit's files into a temporary folder, which lasts as long as the block."""
    archive = _git(root, "archive", "--end-of-options", commit)
    with TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def _git(root: Path, *words: str) -> bytes:
    done = subprocess.run(["git", *words], cwd=root, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()
        raise BadInput(f"`git {words[0]}` failed in {root}, which should be a clone of the repository: {cause}")
    return done.stdout
