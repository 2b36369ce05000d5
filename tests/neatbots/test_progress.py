import sys
import types

import pytest

from neatbots import progress


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress, "time", types.SimpleNamespace(monotonic=lambda: now[0]))
    return now


def count_to(total, clock, seconds_each, shown=True):
    with progress.progress_meter("match", total, shown) as meter:
        for _ in range(total):
            clock[0] += seconds_each
            meter.advance()


def test_units_that_were_saved_earlier_do_not_shorten_the_time_left(clock):
    meter = progress.Meter("match", 5, lambda meter: None)
    meter.advance()
    clock[0] += 60
    meter.advance()
    assert meter.time_left() == "0:03:00 left"


def test_a_long_call_prints_a_line_now_and_then_with_the_time_left(clock, capsys):
    count_to(10, clock, 1.0)
    assert capsys.readouterr().err.splitlines() == [
        "match 2/10  0:00:08 left",
        "match 7/10  0:00:03 left",
        "match 10/10",
    ]


@pytest.mark.parametrize(("seconds_each", "shown"), [(0.01, True), (1.0, False)])
def test_a_short_call_and_a_quiet_one_print_nothing(clock, capsys, seconds_each, shown):
    count_to(10, clock, seconds_each, shown)
    assert capsys.readouterr().err == ""


def test_a_notebook_gets_one_line_that_changes(clock, capsys, monkeypatch):
    calls = []

    class DisplayHandle:
        def display(self, data, raw):
            calls.append("new")

        def update(self, data, raw):
            calls.append(data["text/plain"])

    monkeypatch.setitem(sys.modules, "ipykernel", types.SimpleNamespace())
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(DisplayHandle=DisplayHandle))
    count_to(2, clock, 1.0)
    assert calls == ["new", "match 1/2  0:00:01 left", "match 2/2"]
    assert capsys.readouterr().err == ""
