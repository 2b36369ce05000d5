"""What the source of compiled code may not contain."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[3]
PACKAGES = ("evolution", "gamebots_client", "gamebots_sim", "motors", "neatbots", "sensors")


def asserting_kernels(source):
    return [
        function.name
        for function in ast.walk(ast.parse(source))
        if isinstance(function, ast.FunctionDef)
        and {"kernel", "inner"} & {ast.unparse(decorator) for decorator in function.decorator_list}
        and any(isinstance(node, ast.Assert) for node in ast.walk(function))
    ]


def test_an_assert_is_found_only_in_compiled_code():
    body = "(x):\n    if x:\n        assert x > 0\n"
    assert asserting_kernels(f"@kernel\ndef a{body}@inner\ndef b{body}def c{body}") == ["a", "b"]


def test_no_kernel_has_an_assert():
    """Pytest rewrites the asserts of an installed package that has a plugin, into code that Numba cannot compile."""
    sources = {file: file.read_text("utf-8") for package in PACKAGES for file in (ROOT / package).rglob("*.py")}
    assert any("@kernel" in source for source in sources.values())
    found = {file: asserting_kernels(source) for file, source in sources.items() if "assert " in source}
    assert {file: names for file, names in found.items() if names} == {}
