"""`serve`, `launch` and `play` refuse a flag that would do nothing."""

import pytest
from typer.testing import CliRunner

from neatbots.cli.app import app
from neatbots.cli.flags import with_flags
from neatbots.errors import BadInput


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("serve --port 0 --friendly-fire 0.5", "--friendly-fire is for --mode team"),
        ("serve --port 0 --page-port 8000", "--page-port is for --page"),
        ("serve --port 0 --stock --max-players 4", "--max-players does not go with --stock"),
        ("launch game --friendly-fire 0.5", "--friendly-fire is for --mode team"),
        ("serve --port 0 --weapon-stay --no-weapon-stay", "--weapon-stay or --no-weapon-stay, not both"),
        ("launch game --network", "--network is for --no-password"),
        ("play hunter --server mock --seconds 1 --mode deathmatch --team blue", "--team is for --mode team"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused_by_name(command, cause):
    with pytest.raises(BadInput) as refusal:
        CliRunner().invoke(app, command, catch_exceptions=False)
    assert cause in with_flags(str(refusal.value))
