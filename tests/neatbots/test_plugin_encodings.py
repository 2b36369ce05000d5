import pytest

from neatbots import plugins
from neatbots.errors import BadInput


@pytest.mark.parametrize(
    ("first_line", "name", "encoding"),
    [
        ("", "Zoë", "utf-8-sig"),
        ("", "Zoë", "cp1252"),
        ("", "Zoë", "utf-16"),
        ("# -*- coding: utf-8 -*-", "Zoë", "utf-16"),
        ("# -*- coding: cp1251 -*-", "Зоя", "cp1251"),
    ],
)
def test_a_plugin_runs_as_it_was_typed_whatever_its_editor_saved(tmp_path, monkeypatch, first_line, name, encoding):
    monkeypatch.setattr(plugins, "digests", {})
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "mine.py").write_text(f"{first_line}\nraise ValueError('{name}')\n", encoding, newline="\r\n")
    with pytest.raises(BadInput, match=f"line 2 failed: ValueError: {name}$"):
        plugins.load_plugins([tmp_path / "mine.py"])
