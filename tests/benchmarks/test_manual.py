"""The manual's tables and quoted figures are held to the stored results."""

import pytest

from benchmarks.harness.catalogue import Benchmark
from benchmarks.harness.manual import Manual
from benchmarks.harness.stored import StoredResult
from benchmarks.harness.tables import Table
from neatbots.errors import BadInput

BENCHMARKS = {
    "pace": Benchmark(
        summary="How fast it goes.",
        measure=lambda setup: {},
        tables=lambda figures: {"main": Table(["Level", "Times"], [["DM-Box", f"{figures['ratio']['median']:.1f}"]])},
    )
}
START = "<!-- benchmark: pace.main -->\n"
END = "<!-- end of benchmark -->\n"
STALE = "docs/pace.md has a table that differs from its stored result; `python -m benchmarks docs` rewrites it"


def store(root, ratio, name="pace", commit="abc1234"):
    StoredResult.of({"ratio": {"median": ratio}}, commit).write(name, root / "benchmarks" / "results")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def differences(root):
    return Manual(BENCHMARKS, root).differences()


@pytest.fixture
def root(tmp_path):
    """A checkout whose one table and one quote agree with its one stored result."""
    store(tmp_path, 12.34)
    (tmp_path / "benchmarks" / "quotes.yaml").write_text('README.md: {pace: ["{ratio[median]:.0f} times as fast"]}')
    (tmp_path / "README.md").write_text("It is 12 times\nas fast.\n")
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "pace.md").write_text(f"Before.\n\n{START}{END}\nAfter.\n")
    Manual(BENCHMARKS, tmp_path).write_tables()
    return tmp_path


def test_a_table_is_written_between_its_comments_with_its_command_and_commit(root):
    text = (root / "docs" / "pace.md").read_text()
    assert text.startswith(f"Before.\n\n{START}\n| Level | Times |\n|---|--:|\n| DM-Box | 12.3 |\n\n")
    assert "*Measured by `python -m benchmarks run pace` at commit abc1234 (" in text
    assert text.endswith(f"{END}\nAfter.\n")


def test_a_manual_that_agrees_with_the_results_passes(root):
    assert differences(root) == []


def test_a_changed_stored_figure_fails_the_check(root):
    store(root, 12.44)
    assert differences(root) == [STALE]


def test_a_table_that_was_edited_by_hand_fails_the_check(root):
    edit(root / "docs" / "pace.md", "12.3", "13.3")
    assert differences(root) == [STALE]


@pytest.mark.parametrize("copies", [0, 2])
def test_a_table_that_is_missing_or_repeated_fails_the_check(root, copies):
    page = root / "docs" / "pace.md"
    page.write_text(page.read_text() * copies)
    assert differences(root) == [f"the table pace.main should be in the manual once, and is there {copies} times"]


@pytest.mark.parametrize("wrong", ["13", "112", "1.12"])
def test_a_wrong_quote_fails_the_check_even_if_it_ends_in_the_right_digits(root, wrong):
    edit(root / "README.md", "12", wrong)
    assert differences(root) == ["README.md should say '12 times as fast', by the result of 'pace'"]


def test_a_quote_of_a_figure_that_is_not_stored_fails_the_check(root):
    edit(root / "benchmarks" / "quotes.yaml", "median", "mean")
    (difference,) = differences(root)
    assert "names a figure that the result of 'pace' does not have" in difference


def test_a_result_of_uncommitted_code_fails_the_check(root):
    store(root, 12.34, commit="abc1234+changes")
    Manual(BENCHMARKS, root).write_tables()
    (difference,) = differences(root)
    assert "'pace' was measured with uncommitted changes" in difference


def test_a_result_of_no_benchmark_fails_the_check(root):
    store(root, 1.0, name="gone")
    assert differences(root) == ["benchmarks/results/gone.json belongs to no benchmark; delete it"]


def test_a_benchmark_with_no_result_fails_the_check_but_does_not_stop_the_other_tables(root):
    (root / "docs" / "later.md").write_text(f"<!-- benchmark: later.main -->\n{END}")
    store(root, 12.44)
    manual = Manual(BENCHMARKS | {"later": BENCHMARKS["pace"]}, root)
    assert manual.write_tables() == [root / "docs" / "pace.md"]
    assert manual.differences() == ["no result of 'later' is stored; `python -m benchmarks run later` makes it"]


def test_a_forgotten_end_does_not_cost_the_text_up_to_the_next_table(root):
    page = root / "docs" / "pace.md"
    page.write_text(f"{START}\nKeep this.\n\n{START}{END}")
    Manual(BENCHMARKS, root).write_tables()
    assert "Keep this." in page.read_text()


@pytest.mark.parametrize(("wrong", "message"), [("pace.mian", "has only main"), ("paec.main", "is no benchmark")])
def test_a_misspelt_table_is_refused(root, wrong, message):
    edit(root / "docs" / "pace.md", "pace.main", wrong)
    with pytest.raises(BadInput, match=message):
        differences(root)
