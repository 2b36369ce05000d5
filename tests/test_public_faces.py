import importlib
import subprocess
import sys

import pytest

LAZY = ["evolution", "gamebots_client", "gamebots_sim", "neatbots"]


@pytest.mark.parametrize("name", [*LAZY, "motors", "sensors"])
def test_a_package_offers_every_name_that_it_lists(name):
    package = importlib.import_module(name)
    assert package.__all__
    assert all(hasattr(package, public) for public in package.__all__)


def test_importing_a_package_loads_nothing_slow():
    code = f"import sys, {', '.join(LAZY)}; print(sorted({{'numba', 'numpy', 'twisted', 'neat'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[]"
