"""The site's own configuration, tried on a small manual. `.ci/run` builds the real one."""

import subprocess
import sys

import pytest

from docgen.page import DOCS, ROOT

pytestmark = pytest.mark.slow

FILES = {
    "CHANGELOG.md": "# Changes\n\n## Upgrading\n\n[Steps](docs/how-to/guide.md#the_steps), [NOTICE](NOTICE).\n",
    "CONTRIBUTING.md": "# Contributing\n",
    "NOTICE": "Credit is due.\n",
    "examples/bot.py": "FENCE = '```'\n",
    "docs/navigation.yaml": "Guides:\n  - how-to/guide.md: [how-to/more.md]\n",
    "docs/index.md": "# Home\n",
    "docs/how-to/more.md": "# More\n",
    "docs/how-to/guide.md": (
        "# Guide\n\n## `the_steps`\n\n[`examples/`](../../examples), [changes](../../CHANGELOG.md#upgrading).\n\n"
        "```text\n[not a link](../../NOTICE)\n```\n"
    ),
}


def build(root, changes):
    for name, text in (FILES | changes).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    command = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", DOCS, root / "docs", root / "site"]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


def test_the_site_has_the_sidebar_and_a_page_for_each_linked_file_outside_the_manual(tmp_path):
    done = build(tmp_path, {})
    assert done.returncode == 0, done.stderr
    guide = (tmp_path / "site/how-to/guide.html").read_text("utf-8")
    assert ">Guides<" in guide and 'href="more.html"' in guide
    assert 'href="../repository/CHANGELOG-md.html#upgrading"' in guide and "[not a link](../../NOTICE)" in guide
    copies = tmp_path / "site/repository"
    assert 'href="../how-to/guide.html#the-steps"' in (copies / "CHANGELOG-md.html").read_text("utf-8")
    assert 'href="examples/bot-py.html"' in (copies / "examples.html").read_text("utf-8")
    assert "FENCE" in (copies / "examples/bot-py.html").read_text("utf-8")
    assert "Credit is due." in (copies / "NOTICE.html").read_text("utf-8")
    assert not (tmp_path / "docs/repository").exists()


def test_a_broken_link_anchor_or_image_or_an_unlisted_page_fails_the_build(tmp_path):
    faults = {
        "[a](gone.md)": "gone.md",
        "[a](how-to/guide.md#no-such-step)": "no-such-step",
        "[a](#not-here)": "not-here",
        "[a](../examples/gone.py)": "gone.py",
        "[a](../CHANGELOG.md#no-such-release)": "no-such-release",
        "![a](images/gone.png)": "gone.png",
    }
    done = build(tmp_path, {"docs/index.md": "\n\n".join(["# Home", *faults]), "docs/stray.md": "# Stray\n"})
    assert done.returncode != 0
    assert [name for name in [*faults.values(), "stray.md"] if name not in done.stderr] == []
