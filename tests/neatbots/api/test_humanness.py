"""`neatbots.humanness`, as a user calls it."""

import json

import pytest

import neatbots
from neatbots.errors import BadInput
from neatbots.recordings.humanness.features import MOVING


@pytest.mark.slow
def test_it_gives_an_estimate_and_a_row_for_each_feature_and_writes_nothing_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = neatbots.humanness("hunter", difficulty=0.9)
    assert 0.95 < result.accuracy.low <= result.accuracy.mean <= result.accuracy.high <= 1
    assert sorted(row["feature"] for row in result.rows) == sorted(MOVING)
    assert result.rows[0]["feature"] == json.loads(json.dumps(result.as_data()))["tells"][0]["feature"]
    assert repr(result).startswith("<HumannessResult of hunter (difficulty 0.9) on DM-Foundry")
    assert (result.fighting, result.page, list(tmp_path.iterdir())) == (None, None, [])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"figure_format": "svg"}, "`figure_format=` is for the charts"),
        ({"report": "nowhere/page.html"}, "there is no folder nowhere"),
        ({"people": "nobody"}, "there is no file or folder nobody"),
    ],
)
def test_a_wrong_option_is_refused(options, said):
    with pytest.raises(BadInput, match=said):
        neatbots.humanness("hunter", **options)
